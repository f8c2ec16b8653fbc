import { commonMeta, type Meta } from '@pagemill/core';
import { hostOf } from '@pagemill/sources';

/** Each of a crawl's first URLs, with its fields. */
export type Roots = Iterable<[url: string, meta: Meta | undefined]>;

const siteOf = (url: string): string => hostOf(url).replace(/^www\./, '');
/** `/docs`, `/docs/` and `/docs/index.html` all head `/docs/`. */
const folderOf = (url: string): string => new URL(url).pathname.replace(/\/[^/]*\.[^/]*$|\/?$/, '/');

/**
 * What a crawl's pages inherit: the fields of the first URL whose folder is nearest above them. Where that leaves several,
 * they get only the values that all of those have. It never depends on which link was found first.
 */
export class CrawlMeta {
  /** By site and folder. The folder `''` stands for the whole site. */
  readonly #inherited = new Map<string, Meta | undefined>();

  /** `destinationsOf` tells where a first URL redirects. That counts on a site that has no first URL of its own. */
  constructor(roots: Roots, destinationsOf: (url: string) => string[]) {
    const listed = [...roots];
    for (const [url, meta] of listed) this.#add(url, meta);
    const moved = listed.flatMap(([url, meta]) => destinationsOf(url).map((to) => ({ to, meta })));
    for (const { to, meta } of moved.filter(({ to }) => !this.covers(to))) this.#add(to, meta);
  }

  covers(url: string): boolean {
    return this.#inherited.has(siteOf(url));
  }

  of(url: string): Meta | undefined {
    const site = siteOf(url);
    for (let folder = folderOf(url); folder; folder = folder.replace(/[^/]*\/$/, '')) {
      if (this.#inherited.has(site + folder)) return this.#inherited.get(site + folder);
    }
    return this.#inherited.get(site);
  }

  #add(url: string, meta: Meta | undefined): void {
    for (const key of [siteOf(url), siteOf(url) + folderOf(url)])
      this.#inherited.set(key, this.#inherited.has(key) ? commonMeta([this.#inherited.get(key), meta]) : meta);
  }
}
