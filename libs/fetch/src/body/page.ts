import { DEFAULTS, unreadableType } from '@pagemill/core';
import { addCookies } from '../cookies.js';
import type { StartExchange } from '../exchange.js';
import { type Body, type Compressed, type Fetched, overLimit, type PageResponse } from '../fetched.js';
import type { FetchOptions } from '../options.js';
import {
  contentTypeOf,
  header,
  type ResponseHeaders,
  refreshOf,
  robotsTag,
  statusOutcome,
  validatorsOf,
} from '../response-head.js';
import type { BodyBudget } from './budget.js';
import { codingsOf, decompressionFailure, decompressStream, decompressWhole } from './decompress.js';
import { metered } from './metered.js';
import { ReadAhead } from './read-ahead.js';

type Ending = 'complete' | Exclude<Fetched, PageResponse>;

/** Up to this size, a stream would cost more time than it saves memory. */
const WHOLE_BYTES = 2 ** 20;
/** The same for bodies that are left compressed, of which a thread holds only one at a time at its full size. */
const WHOLE_IN_TURN_BYTES = 8 * 2 ** 20;
/** What any response may hold outside the budget. Most pages arrive in less, and so never wait. */
const READ_AHEAD_BYTES = 128 * 1024;

/** Resolves when a small body has arrived, or as soon as the body is known to be large. */
export function receivePage(
  url: URL,
  options: FetchOptions,
  budget: BodyBudget,
  start: StartExchange,
): Promise<Fetched> {
  const { maxBytes = DEFAULTS.maxInputBytes, userAgent = DEFAULTS.userAgent } = options;
  return new Promise((resolve) => {
    let status = 0;
    let headers: ResponseHeaders = {};
    let size = 0;
    let isStreaming = false;
    const share = budget.open();

    function deliver(body: Body, release: () => void, compressed?: Compressed): void {
      resolve({
        kind: 'page',
        status,
        body,
        compressed,
        release,
        contentType: contentTypeOf(headers),
        contentLanguage: header(headers, 'content-language'),
        refresh: refreshOf(headers),
        cookies: addCookies(options.cookies, url, headers['set-cookie']),
        validators: validatorsOf(headers),
        ...robotsTag(headers, userAgent),
      });
    }

    function refuse(answer: Fetched): void {
      share.release();
      resolve(answer);
    }

    function waitForRoom(bytes: number): void {
      const turn = share.take(bytes);
      if (!turn) return;
      exchange.pause();
      turn.then(() => exchange.resume());
    }

    function deliverStream(compressed?: Compressed): void {
      isStreaming = true;
      arrived.lowerLimit(READ_AHEAD_BYTES);
      const { body, release } = metered(decompressStream(arrived.read(), headers, maxBytes), share);
      const hangUp = (): void => {
        exchange.cancel();
        release();
      };
      deliver(body, hangUp, compressed);
    }

    function deliverArrived(): void {
      try {
        const [bytes, codings] = [arrived.peek(), codingsOf(headers)];
        if (options.leaveCompressed && codings.length > 0) {
          deliverStream({ bytes, codings, maxBytes: Math.min(maxBytes, WHOLE_IN_TURN_BYTES) });
          return;
        }
        const body = decompressWhole(bytes, codings, Math.min(maxBytes, WHOLE_BYTES));
        if (body) deliver(body, share.release);
        else deliverStream();
      } catch (error) {
        refuse(decompressionFailure(error));
      }
    }

    const exchange = start<Ending>({
      head(...head): Ending | undefined {
        [status, headers] = head;
        const refused = withoutPage(status, headers, url, options);
        if (!refused && Number(headers['content-length']) > WHOLE_BYTES) deliverStream();
        return refused;
      },
      data(chunk): Ending | undefined {
        size += chunk.length;
        if (size > maxBytes) return overLimit(maxBytes);
        arrived.push(chunk);
        if (isStreaming) return undefined;
        if (size > WHOLE_BYTES) deliverStream();
        else if (size > READ_AHEAD_BYTES) waitForRoom(chunk.length);
        return undefined;
      },
      end: () => 'complete',
    });
    const arrived = new ReadAhead(exchange, WHOLE_BYTES);
    exchange.result.then((ending) => {
      if (ending === 'complete' || 'reason' in ending) arrived.end(ending);
      if (isStreaming) return;
      if (ending === 'complete') deliverArrived();
      else refuse('reason' in ending ? share.excuse(ending) : ending);
    });
  });
}

/** The answer, where the status and headers show that the body is not wanted. */
function withoutPage(status: number, headers: ResponseHeaders, url: URL, options: FetchOptions): Ending | undefined {
  const { validators, maxBytes = DEFAULTS.maxInputBytes } = options;
  if (status === 304 && (validators?.etag || validators?.lastModified)) return { kind: 'not-modified' };
  const outcome = statusOutcome(status, headers, url, options.cookies);
  if (outcome) return outcome;
  const type = unreadableType(contentTypeOf(headers), url.pathname);
  if (type) return { kind: 'unsupported', message: `${type} can't be turned into Markdown` };
  return Number(headers['content-length']) > maxBytes ? overLimit(maxBytes) : undefined;
}
