import type { ManifestEntry } from '../records.js';
import type { ManifestLookups } from '../writer-port.js';

/** From a key to documents' URLs. Most keys have one, which then costs no set. */
class Postings {
  readonly #urls = new Map<string, string | Set<string>>();

  get(key: string): Iterable<string> {
    const urls = this.#urls.get(key) ?? [];
    return typeof urls === 'string' ? [urls] : urls.values();
  }

  move(url: string, from: readonly string[], to: readonly string[]): void {
    const kept = to.length > 0 && from.length > 0 ? new Set(to) : undefined;
    for (const key of from) if (!kept?.has(key)) this.#delete(key, url);
    for (const key of to) this.#add(key, url);
  }

  #add(key: string, url: string): void {
    const urls = this.#urls.get(key) ?? url;
    if (typeof urls !== 'string') urls.add(url);
    else this.#urls.set(key, urls === url ? url : new Set([urls, url]));
  }

  #delete(key: string, url: string): void {
    const urls = this.#urls.get(key);
    if (urls === url || (typeof urls === 'object' && urls.delete(url) && urls.size === 0)) this.#urls.delete(key);
  }
}

function hostIn(url: string): string {
  const start = url.indexOf('//') + 2;
  return url.slice(start, url.indexOf('/', start));
}

const listOf = (key: string | undefined): string[] => (key === undefined ? [] : [key]);

/** Finds documents by something other than their URL. */
export class ManifestIndex implements ManifestLookups {
  readonly #byVia = new Postings();
  readonly #byCopy = new Postings();
  readonly #byText = new Postings();
  readonly #hostSizes = new Map<string, number>();

  reachedVia(url: string): string[] {
    return [...this.#byVia.get(url)].filter((document) => document !== url);
  }

  originalsOf(copy: string): string[] {
    return [...this.#byCopy.get(copy)];
  }

  withText(textHash: string): Iterable<string> {
    return this.#byText.get(textHash);
  }

  countOnHost(host: string): number {
    return this.#hostSizes.get(host) ?? 0;
  }

  update(url: string, before: ManifestEntry | undefined, after: ManifestEntry | undefined): void {
    if (before?.via !== after?.via) this.#byVia.move(url, before?.via ?? [], after?.via ?? []);
    if (before?.copies !== after?.copies) this.#byCopy.move(url, before?.copies ?? [], after?.copies ?? []);
    if (before?.textHash !== after?.textHash) this.#byText.move(url, listOf(before?.textHash), listOf(after?.textHash));
    if (!before !== !after) this.#hostSizes.set(hostIn(url), this.countOnHost(hostIn(url)) + (after ? 1 : -1));
  }
}
