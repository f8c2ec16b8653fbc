import { REASONS } from '@pagemill/core';
import { FetchError, type FetchReason } from '../fetched.js';
import type { Fetcher } from '../fetcher.js';
import type { OpenOptions } from '../options.js';

/** Plain JSON, so that a fleet can share it. While it is `unavailable`, nothing on the origin may be fetched. */
export type RobotsFile =
  | { kind: 'rules'; text: string }
  | {
      kind: 'unavailable';
      reason: FetchReason;
      message: string;
      /** Whether asking again later may help. */
      retry: boolean;
      host?: 'throttled' | 'unreachable';
      afterMs?: number;
    };

const MAX_ROBOTS_BYTES = 500 * 1024;
/** A file can't be found behind these, which RFC 9309 treats as there being none. */
const LEADS_NOWHERE = new Set<FetchReason>(['too-many-redirects', 'bad-redirect', 'http-error']);

export async function fetchRobots(fetcher: Fetcher, origin: string, options: OpenOptions = {}): Promise<RobotsFile> {
  const { timeoutMs, userAgent, headers, signal, waitForTurn } = options;
  try {
    const url = `${origin.replace(/\/$/, '')}/robots.txt`;
    const accept = 'text/plain, */*;q=0.5';
    const { body } = await fetcher.open(url, {
      timeoutMs,
      userAgent,
      headers,
      signal,
      waitForTurn,
      accept,
      retries: 0,
    });
    return { kind: 'rules', text: ruleLines(await firstLines(body)) };
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    const { failure } = error;
    const { reason, status = 0 } = failure;
    const absent = status >= 400 && status < 500 && status !== 429 && reason !== 'proxy';
    if (absent || LEADS_NOWHERE.has(reason)) return { kind: 'rules', text: '' };
    const isAboutHost = REASONS[reason].ofHost && reason !== 'timeout';
    const message = isAboutHost ? failure.message : `robots.txt could not be read: ${failure.message}`;
    if (failure.kind !== 'retry') return { kind: 'unavailable', reason, message, retry: false };
    return { kind: 'unavailable', reason, message, retry: true, host: failure.host, afterMs: failure.afterMs };
  }
}

/** The whole lines within the size limit: half a rule would match more than its author meant. */
async function firstLines(body: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_ROBOTS_BYTES) break;
  }
  const bytes = Buffer.concat(chunks);
  if (size <= MAX_ROBOTS_BYTES) return bytes.toString();
  const end = Math.max(bytes.lastIndexOf('\n', MAX_ROBOTS_BYTES), bytes.lastIndexOf('\r', MAX_ROBOTS_BYTES), 0);
  return bytes.toString('utf8', 0, end);
}

/** Many sites answer with their home page. With no rule in it, it isn't worth sharing. */
function ruleLines(text: string): string {
  return /(?:user-agent|sitemap)[ \t]*:/i.test(text) ? text : '';
}
