import { isDrawnFormula, isPopupNote, playerSourceOf } from '../embeds.js';
import { Flag, hiddenFlags, type Page } from '../scan/page.js';
import { Tag, tagSet } from '../scan/tags.js';
import type { Choice } from './choice.js';
import { Count, type Outline } from './outline.js';

const mediaTags = tagSet('img hr video audio iframe math script');
const chromeTags = tagSet('nav aside footer button');
const chromeName =
  /(?:^|[^a-z])(?:ads?|advert\w*|avatar|badges?|banner|icons?|logos?|promo|share|sharing|social|sponsor\w*)(?:$|[^a-z])/i;

/** Turns a choice of blocks into the nodes to render. */
export class Marker {
  private readonly kept: Uint8Array;

  constructor(
    private readonly page: Page,
    private readonly flags: Uint8Array,
  ) {
    this.kept = new Uint8Array(page.size);
  }

  /** Keeps what shows among these nodes, and what is content though it has no visible text. */
  keepRange(start: number, stop: number): void {
    const { page, flags, kept } = this;
    for (let node = start; node < stop; node++) {
      if ((flags[node] & hiddenFlags) === 0) kept[node] = 1;
      else if (this.isHiddenContent(node)) {
        kept.fill(1, node, page.end(node));
        node = page.end(node) - 1;
      }
    }
  }

  keepBlocks(choice: Choice): void {
    const { outline, kept: chosen } = choice;
    const { blocks, root } = outline;
    const keptChars = choice.keptChars();
    for (const credit of choice.credits) this.keepMedia(blocks[credit - 1].stop, blocks[credit].stop);
    for (let next = 0; next <= root; next++) {
      const isChosen = next < root && chosen[next] === 1;
      if (isChosen) this.keepRange(blocks[next].start, blocks[next].stop);
      if (isChosen || (next > 0 && chosen[next - 1] === 1)) this.keepMediaBefore(outline, next, keptChars);
    }
  }

  /** The nodes kept, with their ancestors. */
  finish(): Uint8Array {
    const { kept } = this;
    const { parents } = this.page.columns;
    for (let node = kept.length - 1; node > 0; node--) if (kept[node]) kept[parents[node]] = 1;
    return kept;
  }

  /** Images, formulas and rules that stand alone have no text to be judged by. They go with the text closest in the tree. */
  private keepMediaBefore(outline: Outline, next: number, keptChars: Float32Array): void {
    const { page } = this;
    const { blocks, root } = outline;
    const start = next > 0 ? blocks[next - 1].stop : 1;
    const stop = next < root ? blocks[next].start : page.size;
    for (let node = start; node < stop; node++) {
      const tag = page.tag(node);
      const holdsNext = next < root && page.end(node) > stop;
      if (tag === Tag.Text || holdsNext || page.end(node) === node + 1 ? !mediaTags[tag] : !this.holdsMedia(node)) {
        if (!holdsNext) node = page.end(node) - 1;
        continue;
      }
      const parent = page.parent(node);
      const sidesWithPrevious = next > 0 && parent < start;
      const sidesWithNext = next < root && page.end(parent) > stop;
      const box = sidesWithNext ? outline.boxAround(next, sidesWithPrevious ? next - 1 : next) : next - 1;
      const isBetweenKept = next > 0 && keptChars[next - 1] > 0 && next < root && keptChars[next] > 0;
      const isInKeptBox = keptChars[box] * 2 > outline.count(box, Count.Chars);
      if (isBetweenKept || (isInKeptBox && (tag !== Tag.Hr || next === 0))) this.keepMedia(node, page.end(node));
      node = page.end(node) - 1;
    }
  }

  private holdsMedia(root: number): boolean {
    const { page } = this;
    for (let node = root; node < page.end(root); node++) if (this.isMedia(node)) return true;
    return false;
  }

  private keepMedia(start: number, stop: number): void {
    const { page } = this;
    for (let node = start; node < stop; node++) {
      const tag = page.tag(node);
      const isEmpty = page.end(node) === node + 1;
      if (tag === Tag.Text || (isEmpty && !this.isMedia(node))) continue;
      if (chromeTags[tag] || chromeName.test(page.classOf(node))) node = page.end(node) - 1;
      else if (this.isMedia(node)) {
        this.keepRange(node, page.end(node));
        node = page.end(node) - 1;
      }
    }
  }

  private isMedia(node: number): boolean {
    return mediaTags[this.page.tag(node)] === 1 || isDrawnFormula(this.page, node);
  }

  /** A player, a note that pops up, or a formula, whose source is usually hidden beside its picture. */
  private isHiddenContent(node: number): boolean {
    const { page } = this;
    const tag = page.tag(node);
    if (tag === Tag.Iframe) return playerSourceOf(page, node) !== undefined;
    if (tag === Tag.Span) return (this.flags[page.parent(node)] & hiddenFlags) === 0 && isPopupNote(page.classOf(node));
    if (tag === Tag.Script) return page.attribute(node, 'type')?.startsWith('math/tex') ?? false;
    if (tag !== Tag.Math || this.flags[node] & Flag.Noscript) return false;
    // Only its own wrapper may be hidden: a formula in a hidden section is hidden with it.
    const outer = page.parent(page.parent(node));
    return outer < 0 || (this.flags[outer] & hiddenFlags) === 0;
  }
}
