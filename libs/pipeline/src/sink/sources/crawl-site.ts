import { DEFAULTS, type SourceOptions } from '@pagemill/core';
import { createScope, hostOf, type Scope } from '@pagemill/sources';
import type { List, Scratch, Table } from '@pagemill/tables';

/** Pages that fail don't count toward the limit, but a site may not hand out failures for ever. */
const TRIES_PER_PAGE = 10;
const SPARE_TRIES = 1000;

/** One site of a crawl: which links are in scope, and when each may be fetched. */
export class CrawlSite {
  readonly limit: number;
  /** Where its first URLs ended up. */
  host = '';
  /** Some first URL is https, so an http link must not get the site's headers. */
  isSecure = false;
  readonly #roots = new Set<string>();
  /** By host; there are several where a first URL redirected. */
  readonly #scopes = new Map<string, Scope>();
  /** Found and not yet admitted, in order, from `#next` on. */
  readonly #reserve: List<{ url: string; depth: number }>;
  readonly #found: Table<true>;
  #next = 0;
  #overflowed = false;
  #pending = 0;
  #succeeded = 0;
  #level = 0;

  constructor(
    root: string,
    private readonly options: SourceOptions,
    scratch: Scratch,
  ) {
    this.#reserve = scratch.list();
    this.#found = scratch.table();
    this.limit = options.limit ?? DEFAULTS.limit;
    this.addRoot(root);
  }

  /** Links remain that the limit keeps out. */
  get reachedLimit(): boolean {
    return this.#pending === 0 && (this.#overflowed || this.#next < this.#reserve.length);
  }

  addRoot(root: string): void {
    this.#roots.add(root);
    this.host = hostOf(root);
    this.isSecure ||= root.startsWith('https:');
    if (!this.#scopes.has(this.host)) this.#scopes.set(this.host, createScope({ ...this.options, root }));
  }

  /** Whether a page may be stored as part of this site. */
  covers(url: string, depth = 0): boolean {
    return this.#roots.has(url) || this.#scopes.get(hostOf(url))?.admits(url, depth) === true;
  }

  wants(url: string, depth: number): boolean {
    if (this.#found.has(url) || !this.covers(url, depth)) return false;
    this.#overflowed ||= this.#reserve.length >= this.limit * TRIES_PER_PAGE + SPARE_TRIES;
    return !this.#overflowed;
  }

  offer(url: string, depth: number): void {
    this.#found.set(url, true);
    this.#reserve.push({ url, depth });
  }

  /** The next URL that may be fetched now. */
  take(): { url: string; depth: number } | undefined {
    const next = this.#reserve.at(this.#next);
    if (!next || this.#pending + this.#succeeded >= this.limit) return undefined;
    // Under a depth limit a level ends before the next begins, or a slow page would push its links a level too deep.
    if (this.options.depth !== undefined && this.#pending > 0 && next.depth > this.#level) return undefined;
    this.#level = next.depth;
    this.#next++;
    return next;
  }

  countAdmitted(): void {
    this.#pending++;
  }

  countSettled(succeeded: boolean): void {
    this.#pending--;
    if (succeeded) this.#succeeded++;
  }
}
