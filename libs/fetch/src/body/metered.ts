import { ABORTED, FetchError } from '../fetched.js';
import type { Share } from './budget.js';

/** A server that is left waiting for this long may hang up. */
const LONG_WAIT_MS = 1000;

/** Counts a body against the budget as it is read, until `release`. */
export function metered(
  chunks: AsyncIterable<Uint8Array>,
  share: Share,
): { body: AsyncIterable<Uint8Array>; release(): void } {
  let isReleased = false;

  async function* read(): AsyncGenerator<Uint8Array> {
    let waitedMs = 0;
    try {
      for await (const chunk of chunks) {
        const turn = share.take(chunk.length);
        if (turn) {
          const from = performance.now();
          await turn;
          waitedMs += performance.now() - from;
        }
        if (isReleased) throw new FetchError(ABORTED);
        yield chunk;
      }
    } catch (error) {
      const cause = error instanceof FetchError ? error.failure : undefined;
      const isOurFault = cause?.kind === 'retry' && cause.reason === 'truncated' && waitedMs > LONG_WAIT_MS;
      throw isOurFault ? new FetchError({ ...cause, blameless: true }) : error;
    }
  }

  return {
    body: read(),
    release(): void {
      isReleased = true;
      share.release();
    },
  };
}
