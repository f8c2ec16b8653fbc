import { isHeading, Tag } from './tags.js';

/** The elements that metadata and crawling look for, each in page order. */
export class Landmarks {
  readonly metas: number[] = [];
  readonly links: number[] = [];
  readonly titles: number[] = [];
  readonly bases: number[] = [];
  /** Every script. Its body, if it has one, is the node after it, and is cut short unless it is data. */
  readonly scripts: number[] = [];
  /** JSON-LD and formulas. */
  readonly dataScripts: number[] = [];
  readonly jsonLd: number[] = [];
  readonly times: number[] = [];
  /** `a` and `area` with an `href`. */
  readonly anchors: number[] = [];
  /** `h1` to `h6`. */
  readonly headings: number[] = [];
  /** Elements with an `itemprop`. */
  readonly itemprops: number[] = [];
  readonly templates: number[] = [];
  /** The `html` and `body` elements, or -1. */
  html = -1;
  body = -1;

  /** Notes an element that its tag alone makes a landmark. */
  note(node: number, tag: number): void {
    if (isHeading(tag)) this.headings.push(node);
    else if (tag === Tag.Meta) this.metas.push(node);
    else if (tag === Tag.Link) this.links.push(node);
    else if (tag === Tag.Script) this.scripts.push(node);
    else if (tag === Tag.Time) this.times.push(node);
    else if (tag === Tag.Title) this.titles.push(node);
    else if (tag === Tag.Base) this.bases.push(node);
    else if (tag === Tag.Template) this.templates.push(node);
    else if (tag === Tag.Html) this.html = node;
    else if (tag === Tag.Body) this.body = node;
  }

  /** The same elements in a rearranged table, given each node's new row or 0. */
  renumbered(rows: Int32Array): Landmarks {
    const entries = Object.entries(this as Landmarks).map(([name, nodes]: [string, number | number[]]) => [
      name,
      typeof nodes === 'number' ? rows[nodes] || -1 : nodes.flatMap((node) => rows[node] || []).sort((a, b) => a - b),
    ]);
    return Object.assign(new Landmarks(), Object.fromEntries(entries));
  }
}
