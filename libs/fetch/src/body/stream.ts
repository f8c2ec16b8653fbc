import type { StartExchange } from '../exchange.js';
import type { Failure, Redirect } from '../fetched.js';
import type { FetchOptions } from '../options.js';
import { contentTypeOf, statusOutcome } from '../response-head.js';
import { decompressStream } from './decompress.js';
import { ReadAhead } from './read-ahead.js';

export type Streamed = { kind: 'stream'; contentType?: string; body: AsyncIterable<Uint8Array> };
type Ending = 'complete' | Redirect | Failure;

/** Read ahead this far, so that a server seldom waits on a slow reader for long enough to hang up. */
const READ_AHEAD_BYTES = 16 * 2 ** 20;
/** This much must arrive within each time-out, which ends a drip-fed body but not a long one. */
const PROGRESS_BYTES = 64 * 1024;

/** Resolves as soon as the headers are in. The body throws a `FetchError` if it does not arrive whole. */
export function receiveStream(
  url: URL,
  { maxBytes = Number.POSITIVE_INFINITY, cookies }: FetchOptions,
  start: StartExchange,
): Promise<Streamed | Redirect | Failure> {
  return new Promise((resolve) => {
    let sinceProgress = 0;
    const exchange = start<Ending>({
      head(status, headers): Ending | undefined {
        const outcome = statusOutcome(status, headers, url, cookies);
        if (outcome) return outcome;
        const body = decompressStream(arrived.read(), headers, maxBytes);
        resolve({ kind: 'stream', contentType: contentTypeOf(headers), body });
        return undefined;
      },
      data(chunk): undefined {
        sinceProgress += chunk.length;
        if (sinceProgress >= PROGRESS_BYTES) {
          sinceProgress = 0;
          exchange.countdown.refill();
        }
        arrived.push(chunk);
      },
      end: () => 'complete',
    });
    const arrived = new ReadAhead(exchange, READ_AHEAD_BYTES);
    exchange.result.then((ending) => {
      if (ending !== 'complete') resolve(ending);
      if (ending === 'complete' || ending.kind !== 'redirect') arrived.end(ending);
    });
  });
}
