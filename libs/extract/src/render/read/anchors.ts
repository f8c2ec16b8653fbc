import { isSpelledBy } from '@pagemill/core';
import { Flag, type Page } from '../../scan/page.js';
import { isHeading, Tag } from '../../scan/tags.js';

/** How many nodes are searched inside a heading, and before it. */
const REACH = 24;
const LONGEST_ID = 200;

/** Finds the id by which a page's own links open a section. */
export class Anchors {
  /** A browser goes to the first element with an id, so a second one has no use. */
  private readonly used = new Set<string>();

  constructor(private readonly page: Page) {}

  /** The id may be on a heading or term, inside it, on the section that it opens, or on an empty element before it. */
  of(heading: number): string | undefined {
    const { page } = this;
    const ids: string[] = [];
    let permalink: string | undefined;
    for (let node = heading, end = Math.min(page.end(heading), heading + REACH); node < end; node++) {
      this.collect(node, ids);
      const href = page.tag(node) === Tag.A ? page.attribute(node, 'href') : undefined;
      if (href?.startsWith('#')) permalink = href.slice(1);
    }
    for (let node = heading - 1; node > 0 && node >= heading - REACH; node--) {
      if (isHeading(page.tag(node)) || this.isShownText(node)) break;
      this.collect(node, ids);
    }
    const id = ids.length > 1 ? this.best(ids, permalink, heading) : ids[0];
    for (const each of ids) this.used.add(each);
    return id?.replace(/\s/g, encodeURIComponent);
  }

  private best(ids: string[], permalink: string | undefined, heading: number): string {
    if (permalink && ids.includes(permalink)) return permalink;
    const text = this.page.textOf(heading);
    return ids.find((id) => isSpelledBy(id, text)) ?? ids[0];
  }

  private collect(node: number, ids: string[]): void {
    const { page } = this;
    const tag = page.tag(node);
    if (tag === Tag.Text || page.has(node, Flag.Inert | Flag.Undisplayed | Flag.Noscript)) return;
    const id = page.attribute(node, 'id') ?? (tag === Tag.A ? page.attribute(node, 'name') : undefined);
    if (id && id.length <= LONGEST_ID && !this.used.has(id)) ids.push(id);
  }

  private isShownText(node: number): boolean {
    const { page } = this;
    if (page.tag(node) !== Tag.Text || page.has(node, Flag.Blank) || page.isHidden(node)) return false;
    // A permalink's sign may stand between the id and its heading.
    return /[\p{L}\p{N}]/u.test(page.textOf(node));
  }
}
