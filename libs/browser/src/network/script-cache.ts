import type { Failure, Relayed } from '@pagemill/fetch';
import { LRUCache } from 'lru-cache';

const MAX_BYTES = 64 * 2 ** 20;
/** A long run sees a site's new release after this long. */
const KEPT_MS = 10 * 60_000;
const ENTRY_BYTES = 1024;

export type Fetch = () => Promise<Relayed | Failure>;
/** Gives a script or style sheet, and calls `fetch` only if no page of the same owner has it or is getting it. */
export type CachedFetch = (url: string, fetch: Fetch) => ReturnType<Fetch>;

export class ScriptCache {
  readonly #kept = new LRUCache<string, Relayed>({
    maxSize: MAX_BYTES,
    ttl: KEPT_MS,
    sizeCalculation: ({ body }) => body.length + ENTRY_BYTES,
  });
  readonly #arriving = new Map<string, ReturnType<Fetch>>();

  of(owner: string): CachedFetch {
    return (url, fetch) => this.#get(`${owner} ${url}`, fetch);
  }

  async #get(key: string, fetch: Fetch): ReturnType<Fetch> {
    // The page that is getting it may end first, and cancel its request.
    while (this.#arriving.has(key)) await this.#arriving.get(key);
    const kept = this.#kept.get(key);
    if (kept) return kept;
    const arriving = fetch().finally(() => this.#arriving.delete(key));
    this.#arriving.set(
      key,
      arriving.then((answer) => {
        if (answer.kind === 'relayed' && answer.refusal?.kind !== 'retry') this.#kept.set(key, withoutCookies(answer));
        return answer;
      }),
    );
    return arriving;
  }
}

function withoutCookies(answer: Relayed): Relayed {
  return { ...answer, headers: { ...answer.headers, 'set-cookie': undefined } };
}
