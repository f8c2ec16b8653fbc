import type { SourceOptions } from '@pagemill/core';
import { hostOf } from '@pagemill/sources';
import type { List, Scratch } from '@pagemill/tables';
import type { RunUrls } from '../runs/run-urls.js';
import { CrawlSite } from './crawl-site.js';
import { Rows, type RowsView } from './rows.js';

/** A source's state, for those who may only look. */
export interface SourceView {
  readonly size: number;
  /** Some of it could not be read. */
  readonly unreadable: boolean;
  /** A page whose links the crawl missed, so that what it did not reach may still be there. */
  readonly gap: string | undefined;
  readonly isCrawl: boolean;
  /** Its URLs on record have yet to be added. */
  readonly awaitsRevisit: boolean;
  readonly rows: RowsView;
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
  awaitsRevisit = false;
  readonly rows: Rows;
  readonly #found: List<[url: string, depth: number]>;
  /** By host. */
  readonly #sites = new Map<string, CrawlSite>();

  constructor(
    private readonly options: SourceOptions,
    private readonly index: number,
    private readonly runUrls: RunUrls,
    private readonly scratch: Scratch,
  ) {
    this.rows = new Rows(scratch);
    this.#found = scratch.list();
  }

  get size(): number {
    return this.#found.length;
  }

  get isCrawl(): boolean {
    return this.#sites.size > 0;
  }

  depthOf(url: string): number | undefined {
    return this.runUrls.depthIn(this.index, url);
  }

  urls(): Iterable<[string, number]> {
    return this.#found;
  }

  siteOf(url: string): CrawlSite | undefined {
    return this.isCrawl ? this.#sites.get(hostOf(url)) : undefined;
  }

  sitesAtLimit(): CrawlSite[] {
    return [...new Set(this.#sites.values())].filter((site) => site.reachedLimit);
  }

  find(url: string, depth: number, wasRecorded: boolean): void {
    const site = this.options.crawl ? (this.siteOf(url) ?? new CrawlSite(url, this.options, this.scratch)) : undefined;
    if (site) this.#sites.set(hostOf(url), site);
    if (site && depth > 0 && !wasRecorded) {
      site.offer(url, depth);
      this.#admitFrom(site);
    } else {
      this.#add(url, depth, site);
    }
  }

  /** One of a crawl's first URLs redirected. */
  addRoot(url: string, from: string): void {
    const site = this.siteOf(url) ?? this.siteOf(from);
    if (!site) return;
    this.#sites.set(hostOf(url), site);
    site.addRoot(url);
  }

  missLinksOf(url: string): void {
    if (this.isCrawl && this.depthOf(url) !== undefined) this.gap ??= url;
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
    if (this.depthOf(url) !== undefined) return;
    this.#found.push([url, depth]);
    if (this.runUrls.add(url, this.index, depth)) site?.countAdmitted();
    // Another source's job fetches it, and its links go to that source.
    else this.missLinksOf(url);
  }
}
