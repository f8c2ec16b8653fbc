export type RunErrorCode = 'nothing-to-do' | 'no-sink' | 'no-turn' | 'no-worker' | 'run-lost' | 'unreadable-source';

/** A run could not start, or could not be followed to its end. */
export class RunError extends Error {
  override readonly name = 'RunError';

  constructor(
    readonly code: RunErrorCode,
    message: string,
  ) {
    super(message);
  }
}
