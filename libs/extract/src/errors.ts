import type { ReasonsOf } from '@pagemill/core';

export type ExtractErrorCode = ReasonsOf<
  | 'invalid-limits'
  | 'invalid-content'
  | 'no-content'
  | 'unsupported-content'
  | 'input-limit'
  | 'output-limit'
  | 'unexpected'
>;

/** What a page shows in place of its content. */
export type Wall = ReasonsOf<'bot-challenge' | 'consent-wall' | 'login-wall' | 'soft-404' | 'script-only'>;

/** Why a page gave no document. The message never quotes the page. */
export class ExtractError extends Error {
  override readonly name = 'ExtractError';
  readonly code: ExtractErrorCode;
  /** With `no-content`: what the page showed instead, where that is known. */
  readonly wall?: Wall;

  constructor(code: ExtractErrorCode, message: string, options: { wall?: Wall; cause?: unknown } = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    if (options.wall) this.wall = options.wall;
  }
}

export function asExtractError(error: unknown): ExtractError {
  if (error instanceof ExtractError) return error;
  // The cause's own message may quote the page.
  const kind = error instanceof Error ? error.name : 'error';
  return new ExtractError('unexpected', `Extraction failed with an unexpected ${kind}`, { cause: error });
}
