import { DEFAULTS } from '@pagemill/core';
import type { StartExchange } from '../exchange.js';
import { type Failure, overLimit, type Relayed } from '../fetched.js';
import type { FetchOptions } from '../options.js';
import { type ResponseHeaders, statusOutcome } from '../response-head.js';
import { codingsOf, decompressionFailure, decompressWhole } from './decompress.js';

/** Takes a response whole, whatever its status and type. */
export function receiveRelayed(
  url: URL,
  { maxBytes = DEFAULTS.maxInputBytes }: FetchOptions,
  start: StartExchange,
): Promise<Relayed | Failure> {
  let status = 0;
  let headers: ResponseHeaders = {};
  let size = 0;
  const chunks: Buffer[] = [];
  return start<Relayed | Failure>({
    head(...head): undefined {
      [status, headers] = head;
    },
    data(chunk): Failure | undefined {
      size += chunk.length;
      chunks.push(chunk);
      return size > maxBytes ? overLimit(maxBytes) : undefined;
    },
    end(): Relayed | Failure {
      try {
        const body = decompressWhole(Buffer.concat(chunks), codingsOf(headers), maxBytes);
        const outcome = status >= 400 ? statusOutcome(status, headers, url) : undefined;
        const refusal = outcome?.kind === 'redirect' ? undefined : outcome;
        return body ? { kind: 'relayed', status, headers, body, refusal } : overLimit(maxBytes);
      } catch (error) {
        return decompressionFailure(error);
      }
    },
  }).result;
}
