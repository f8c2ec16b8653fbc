import { type Meta, type SourceOptions, uniteMeta } from '@pagemill/core';
import { hostOf } from '@pagemill/sources';
import { CrawlSite } from './crawl-site.js';

/** A source's state, for those who may only look. */
export interface SourceView {
  readonly size: number;
  /** Some of it could not be read. */
  readonly unreadable: boolean;
  /** A page whose links the crawl missed, so that what it did not reach may still be there. */
  readonly gap: string | undefined;
  readonly isCrawl: boolean;
  /** Where it has `meta` columns, the fields of the URLs that this run has read from it. */
  readonly rows: ReadonlyMap<string, Meta | undefined>;
  /** The crawl depth of a URL that the source has led to: 0 for a listed one. */
  depthOf(url: string): number | undefined;
  urls(): Iterable<[url: string, depth: number]>;
  siteOf(url: string): Pick<CrawlSite, 'covers' | 'wants' | 'isSecure'> | undefined;
  sitesAtLimit(): Pick<CrawlSite, 'host' | 'limit'>[];
}

/** What one source has led to in a run. */
export class SourceState implements SourceView {
  unreadable = false;
  gap: string | undefined;
  readonly rows = new Map<string, Meta | undefined>();
  /** The URLs whose rows are from before the list was opened again. It may have been edited since. */
  #earlierRows = new Set<string>();
  readonly #depths = new Map<string, number>();
  /** By host. */
  readonly #sites = new Map<string, CrawlSite>();

  /** `admit` gives the run a URL, and says whether it was new there. */
  constructor(
    private readonly options: SourceOptions,
    private readonly admit: (url: string) => boolean,
  ) {}

  get size(): number {
    return this.#depths.size;
  }

  get isCrawl(): boolean {
    return this.#sites.size > 0;
  }

  depthOf(url: string): number | undefined {
    return this.#depths.get(url);
  }

  urls(): Iterable<[string, number]> {
    return this.#depths.entries();
  }

  siteOf(url: string): CrawlSite | undefined {
    return this.isCrawl ? this.#sites.get(hostOf(url)) : undefined;
  }

  sitesAtLimit(): CrawlSite[] {
    return [...new Set(this.#sites.values())].filter((site) => site.reachedLimit);
  }

  find(url: string, depth: number, wasRecorded: boolean): void {
    const site = this.options.crawl ? (this.siteOf(url) ?? new CrawlSite(url, this.options)) : undefined;
    if (site) this.#sites.set(hostOf(url), site);
    if (site && depth > 0 && !wasRecorded) {
      site.offer(url, depth);
      this.#admitFrom(site);
    } else {
      this.#add(url, depth, site);
    }
  }

  addRow(url: string, meta: Meta | undefined, replaces = false): void {
    this.rows.set(url, replaces || this.#earlierRows.delete(url) ? meta : uniteMeta([this.rows.get(url), meta]));
  }

  readAgain(): void {
    this.#earlierRows = new Set(this.rows.keys());
  }

  /** One of a crawl's first URLs redirected. */
  addRoot(url: string, from: string): void {
    const site = this.siteOf(url) ?? this.siteOf(from);
    if (!site) return;
    this.#sites.set(hostOf(url), site);
    site.addRoot(url);
  }

  missLinksOf(url: string): void {
    if (this.isCrawl && this.#depths.has(url)) this.gap ??= url;
  }

  /** A URL that was fetched for this source has its answer, which may make room for another. */
  settle(url: string, isStored: boolean, hidesLinks: boolean): void {
    const site = this.siteOf(url);
    if (!site) return;
    if (!isStored && (hidesLinks || this.depthOf(url) === 0)) this.missLinksOf(url);
    site.countSettled(isStored);
    this.#admitFrom(site);
  }

  #admitFrom(site: CrawlSite): void {
    for (let next = site.take(); next; next = site.take()) this.#add(next.url, next.depth, site);
  }

  #add(url: string, depth: number, site?: CrawlSite): void {
    if (this.#depths.has(url)) return;
    this.#depths.set(url, depth);
    if (this.admit(url)) site?.countAdmitted();
    // Another source's job fetches it, and its links go to that source.
    else this.missLinksOf(url);
  }
}
