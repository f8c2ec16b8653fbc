import { commonMeta, type Meta } from '@pagemill/core';
import { hostWithoutWww } from '@pagemill/sources';

/** Each of a crawl's first URLs, with its fields. */
export type Roots = Iterable<[url: string, meta: Meta | undefined]>;

/** `/docs`, `/docs/` and `/docs/index.html` all head `/docs/`. */
const folderOf = (url: string): string => new URL(url).pathname.replace(/\/[^/]*\.[^/]*$|\/?$/, '/');

/**
 * What a crawl's pages inherit: the fields of the first URL whose folder is nearest above them. Where that leaves several,
 * they get only the values that all of those have. It never depends on which link was found first.
 */
export class CrawlMeta {
  /** By site and folder. The folder `''` stands for the whole site. */
  readonly #inherited = new Map<string, Meta | undefined>();
  /** The sites that have a first URL of their own. */
  readonly #listed = new Set<string>();

  /** `destinationsOf` tells where a first URL redirects. */
  constructor(roots: Roots, destinationsOf: (url: string) => string[]) {
    const listed = [...roots];
    for (const [url, meta] of listed) {
      this.#listed.add(hostWithoutWww(url));
      this.#add(url, meta);
    }
    for (const [url, meta] of listed) for (const to of destinationsOf(url)) this.addDestination(to, meta);
  }

  /** A first URL with these fields redirects to `url`. That counts on a site that has no first URL of its own. */
  addDestination(url: string, meta: Meta | undefined): void {
    if (!this.#listed.has(hostWithoutWww(url))) this.#add(url, meta);
  }

  of(url: string): Meta | undefined {
    const site = hostWithoutWww(url);
    for (let folder = folderOf(url); folder; folder = folder.replace(/[^/]*\/$/, '')) {
      if (this.#inherited.has(site + folder)) return this.#inherited.get(site + folder);
    }
    return this.#inherited.get(site);
  }

  #add(url: string, meta: Meta | undefined): void {
    for (const key of [hostWithoutWww(url), hostWithoutWww(url) + folderOf(url)])
      this.#inherited.set(key, this.#inherited.has(key) ? commonMeta([this.#inherited.get(key), meta]) : meta);
  }
}
