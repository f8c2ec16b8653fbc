/** An option that can't be used as it was given. */
export class OptionError extends Error {
  override readonly name = 'OptionError';

  constructor(
    message: string,
    readonly code: 'invalid-options' | 'missing-secret' = 'invalid-options',
  ) {
    super(message);
  }
}
