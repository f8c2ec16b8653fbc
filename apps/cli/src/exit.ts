import { CommanderError } from 'commander';
import { say } from './terminal/say.js';

export const Exit = { done: 0, nothingDone: 1, usage: 2, tooManyFailed: 3, interrupted: 130 } as const;

const USAGE_CODES = new Set(['invalid-options', 'invalid-limits', 'invalid-location', 'invalid-argument']);

/** Says in one line why a command failed, and gives its exit code. */
export function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.done : Exit.usage;
  const { name, message, stack, code = '' } = error as NodeJS.ErrnoException;
  if (name === 'AbortError') {
    say('pagemill: stopped');
    return Exit.interrupted;
  }
  say(`pagemill: ${message}`);
  if (process.env.PAGEMILL_DEBUG) process.stderr.write(`${stack}\n`);
  return USAGE_CODES.has(code) ? Exit.usage : Exit.nothingDone;
}
