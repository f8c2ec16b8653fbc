import { ABORTED, FetchError } from '../fetched.js';
import type { Share } from './budget.js';

/** Counts a body against the budget as it is read, until `release`. */
export function metered(
  chunks: AsyncIterable<Uint8Array>,
  share: Share,
): { body: AsyncIterable<Uint8Array>; release(): void } {
  let isReleased = false;

  async function* read(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of chunks) {
        await share.take(chunk.length);
        if (isReleased) throw new FetchError(ABORTED);
        yield chunk;
      }
    } catch (error) {
      throw error instanceof FetchError ? new FetchError(share.excuse(error.failure)) : error;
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
