import type { Exclusions, Freshness, ManifestEntry, Writer } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { withoutPort } from '../options.js';

/** A whole site may redirect to its home page; that page's line in the manifest must stay short. */
const MAX_VIA = 20;

/** The URLs from sources that lead to a document. */
export function requestedUrlsOf(entry: ManifestEntry): string[] {
  return entry.via ?? [entry.url];
}

function freshnessOf({ checked, etag, lastModified, recipe, via }: ManifestEntry): Freshness {
  return { checked, etag, lastModified, recipe, via };
}

/** The corpus's documents, with the URLs that lead to each and the URLs that may never be stored. */
export class Documents {
  /** From a URL that redirects to the documents it has led to. */
  readonly #destinations = new Map<string, string[]>();
  readonly #excludedUrls: Set<string>;
  readonly #excludedHosts: Set<string>;

  constructor(
    private readonly writer: Writer,
    exclusions: Exclusions,
  ) {
    for (const entry of writer.manifest.values()) this.#index(entry.url, [], entry.via);
    this.#excludedUrls = new Set(exclusions.urls);
    this.#excludedHosts = new Set(exclusions.hosts);
  }

  get(url: string): ManifestEntry | undefined {
    return this.writer.manifest.get(url);
  }

  all(): Iterable<ManifestEntry> {
    return this.writer.manifest.values();
  }

  hasRedirected(url: string): boolean {
    return this.#destinations.has(url);
  }

  /** The document at `url`, and those that it has redirected to. */
  reachedBy(url: string): ManifestEntry[] {
    return [url, ...(this.#destinations.get(url) ?? [])].flatMap((each) => this.get(each) ?? []);
  }

  /** The documents that nothing but `url` leads to. */
  ownedBy(url: string): string[] {
    return this.reachedBy(url).flatMap((entry) =>
      requestedUrlsOf(entry).every((requested) => requested === url) ? entry.url : [],
    );
  }

  put(document: Parameters<Writer['put']>[0], requested: string, run: string): void {
    this.writer.put({ ...document, via: this.#viaWith(document.url, requested) }, run);
  }

  /** Notes that `requested` leads to a stored document, and what was learned on the way. */
  touch(entry: ManifestEntry, requested: string, news?: Partial<Freshness>): void {
    this.writer.touch(entry.url, { ...freshnessOf(entry), ...news, via: this.#viaWith(entry.url, requested) });
  }

  /** Notes that `requested` no longer leads to the documents that it shared with other URLs, but for `kept`. */
  unlink(requested: string, kept?: string): void {
    if (kept === requested && !this.hasRedirected(requested)) return;
    for (const entry of this.reachedBy(requested)) {
      const others = requestedUrlsOf(entry).filter((each) => each !== requested);
      if (entry.url === kept || others.length === 0 || !requestedUrlsOf(entry).includes(requested)) continue;
      this.writer.touch(entry.url, { ...freshnessOf(entry), via: this.#index(entry.url, entry.via, others) });
    }
  }

  remove(url: string, run: string): void {
    this.#index(url, this.get(url)?.via, []);
    this.writer.remove(url, run);
  }

  isExcluded(url: string): boolean {
    if (this.#excludedUrls.has(url)) return true;
    if (this.#excludedHosts.size === 0) return false;
    const host = hostOf(url);
    return this.#excludedHosts.has(host) || this.#excludedHosts.has(withoutPort(host));
  }

  setExcluded({ urls, hosts }: Exclusions, excluded: boolean): void {
    const action = excluded ? 'add' : 'delete';
    for (const url of urls) this.#excludedUrls[action](url);
    for (const host of hosts) this.#excludedHosts[action](host);
    this.writer.saveExclusions({ urls: [...this.#excludedUrls], hosts: [...this.#excludedHosts] });
  }

  #viaWith(url: string, requested: string): string[] | undefined {
    const entry = this.get(url);
    const via = entry ? requestedUrlsOf(entry) : [];
    if (via.includes(requested) || (via.length >= MAX_VIA && requested !== url)) return entry?.via;
    return this.#index(url, entry?.via, [...via, requested]);
  }

  /** Moves the index from one set of leads to another, and returns the new ones as the manifest holds them. */
  #index(url: string, before: string[] = [], after: string[] = []): string[] | undefined {
    const [was, is] = [new Set(before), new Set(after)];
    for (const requested of before) {
      if (is.has(requested)) continue;
      const rest = this.#destinations.get(requested)?.filter((each) => each !== url) ?? [];
      if (rest.length > 0) this.#destinations.set(requested, rest);
      else this.#destinations.delete(requested);
    }
    for (const requested of after) {
      if (requested !== url && !was.has(requested))
        this.#destinations.set(requested, [...(this.#destinations.get(requested) ?? []), url]);
    }
    return after.length === 1 && after[0] === url ? undefined : after;
  }
}
