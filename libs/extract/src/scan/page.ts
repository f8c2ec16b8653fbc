import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import type { PageBuffers } from './buffers.js';
import type { Columns } from './columns.js';
import { hashOf } from './hash.js';
import type { Landmarks } from './landmarks.js';
import { Latin1 } from './latin1.js';
import { Tag, tagNames, tagSet } from './tags.js';

/** A node's flags. All but `Blank` pass down to its descendants. */
export enum Flag {
  /** Never text of the page: scripts, styles, templates, form controls' values, fallbacks, screen-reader labels. */
  Inert = 1,
  /** Hidden by an attribute, an inline style or a utility class. */
  Undisplayed = 2,
  AriaHidden = 4,
  Noscript = 8,
  /** Hidden until a click or a script shows it: a tab, an accordion, a streamed chunk. It counts as shown. */
  Collapsed = 16,
  /** Inside `pre` or `code`. */
  Code = 32,
  /** Inside an `a` that has an `href`. */
  Link = 64,
  /** A text of white space alone. */
  Blank = 128,
}

export const hiddenFlags: number = Flag.Inert | Flag.Undisplayed | Flag.AriaHidden | Flag.Noscript;

const undecodedTags = tagSet('script style xmp');
const nonAscii = /[\x80-\xff]/;
const topBits = 0x80808080 | 0;
const attributeNameEnd = /[\t\n\f\r =/>]/g;
const classHash = hashOf('class');

export function decodeAttribute(raw: string): string {
  return withoutEntities(nonAscii.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw);
}

function withoutEntities(value: string): string {
  return value.includes('&') ? decodeHTMLAttribute(value) : value;
}

/**
 * A page as a flat table. A node is its row: elements and texts in document order, with the root at 0, so the subtree
 * of `node` is the rows from `node` up to `end(node)`. To visit its children:
 *
 *     for (let child = node + 1; child < page.end(node); child = page.end(child))
 *
 * A page owns its buffers until `release`. The strings that it has given out stay valid after that.
 */
export class Page {
  private readonly words: DataView;

  private constructor(
    private readonly owned: { buffers?: PageBuffers },
    /** What the scanner kept of the source, in UTF-8. */
    readonly bytes: Buffer,
    /** The same bytes, one character each, for native searches. */
    readonly latin1: Latin1,
    readonly columns: Columns,
    /** The number of nodes. */
    readonly size: number,
    readonly landmarks: Landmarks,
  ) {
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  static owning(buffers: PageBuffers, size: number, landmarks: Landmarks): Page {
    const bytes = buffers.source.bytes.subarray(0, buffers.source.length);
    return new Page({ buffers }, bytes, new Latin1(bytes), buffers.columns, size, landmarks);
  }

  /** Another tree over the same bytes. Releasing either page releases both. */
  withTable(columns: Columns, size: number, landmarks: Landmarks): Page {
    return new Page(this.owned, this.bytes, this.latin1, columns, size, landmarks);
  }

  /** Hands the buffers on to a later scan. Nothing may read this page afterwards. */
  release(): void {
    this.owned.buffers?.giveBack();
    this.owned.buffers = undefined;
  }

  /** One of `Tag`. An element with an ARIA role such as `heading` has the tag that the role stands for. */
  tag(node: number): number {
    return this.columns.tags[node];
  }

  /** An element's name as written, in lower case. */
  nameOf(node: number): string {
    const { offsets, stops } = this.columns;
    return this.latin1.slice(offsets[node], stops[node]).toLowerCase() || tagNames[this.tag(node)];
  }

  /** The root's parent is -1. */
  parent(node: number): number {
    return this.columns.parents[node];
  }

  /** The first node after this one's subtree. */
  end(node: number): number {
    return this.columns.ends[node];
  }

  has(node: number, flags: number): boolean {
    return (this.columns.flags[node] & flags) !== 0;
  }

  /** Whether the node, or an ancestor, is out of a reader's sight. */
  isHidden(node: number): boolean {
    return this.has(node, hiddenFlags);
  }

  /** A text node's text, entities decoded and white space as written. For an element, all the text inside it. */
  textOf(node: number): string {
    const { tags, offsets, stops, parents, ends } = this.columns;
    if (tags[node] === Tag.Text) {
      const text = this.decode(offsets[node], stops[node]);
      return !undecodedTags[tags[parents[node]]] && text.includes('&') ? decodeHTML(text) : text;
    }
    let text = '';
    for (let inner = node + 1; inner < ends[node]; inner++) if (tags[inner] === Tag.Text) text += this.textOf(inner);
    return text;
  }

  /** The row of the attribute whose name has this hash, or -1. */
  findAttribute(node: number, nameHash: number): number {
    const { firstAttributes, attributeHashes } = this.columns;
    for (let row = firstAttributes[node]; row < firstAttributes[node + 1]; row++) {
      if (attributeHashes[row] === nameHash) return row;
    }
    return -1;
  }

  hasAttribute(node: number, name: string): boolean {
    return this.rowNamed(node, name) >= 0;
  }

  /** The decoded value; empty for a bare attribute. */
  attribute(node: number, name: string): string | undefined {
    const row = this.rowNamed(node, name);
    return row < 0 ? undefined : this.valueAt(row);
  }

  /** Every attribute as a lower-case name and a value. */
  attributes(node: number): [name: string, value: string][] {
    const { firstAttributes, attributeOffsets } = this.columns;
    const pairs: [string, string][] = [];
    for (let row = firstAttributes[node]; row < firstAttributes[node + 1]; row++) {
      const stop = this.latin1.find(attributeNameEnd, attributeOffsets[row] + 1);
      pairs.push([
        this.decode(attributeOffsets[row], stop < 0 ? this.latin1.length : stop).toLowerCase(),
        this.valueAt(row),
      ]);
    }
    return pairs;
  }

  /** The value one character a byte, for `decodeAttribute`. Empty where there is none. */
  rawAttribute(node: number, nameHash: number): string {
    const row = this.findAttribute(node, nameHash);
    return row < 0 ? '' : this.latin1.slice(this.columns.valueOffsets[row], this.columns.valueStops[row]);
  }

  /** The class attribute, undecoded, which is enough to match ASCII names. Empty where there is none. */
  classOf(node: number): string {
    return this.rawAttribute(node, classHash);
  }

  hasClass(node: number, name: string): boolean {
    const classes = this.classOf(node);
    for (let at = classes.indexOf(name); at >= 0; at = classes.indexOf(name, at + 1)) {
      const stop = at + name.length;
      const startsToken = at === 0 || classes.charCodeAt(at - 1) <= 32;
      if (startsToken && (stop === classes.length || classes.charCodeAt(stop) <= 32)) return true;
    }
    return false;
  }

  /** Most look-ups find nothing, which the first letter shows before the name is hashed. */
  private rowNamed(node: number, name: string): number {
    const { firstAttributes, attributeOffsets } = this.columns;
    const initial = name.charCodeAt(0) | 0x20;
    for (let row = firstAttributes[node]; row < firstAttributes[node + 1]; row++) {
      if ((this.bytes[attributeOffsets[row]] | 0x20) === initial) return this.findAttribute(node, hashOf(name));
    }
    return -1;
  }

  private valueAt(row: number): string {
    return withoutEntities(this.decode(this.columns.valueOffsets[row], this.columns.valueStops[row]));
  }

  private decode(start: number, stop: number): string {
    return this.isAscii(start, stop) ? this.latin1.slice(start, stop) : this.bytes.toString('utf8', start, stop);
  }

  /** Looks at four bytes at a time, which is several times faster than a pattern. */
  private isAscii(start: number, stop: number): boolean {
    let bits = 0;
    let at = start;
    for (; at + 4 <= stop; at += 4) bits |= this.words.getInt32(at, true);
    for (; at < stop; at++) bits |= this.bytes[at];
    return (bits & topBits) === 0;
  }
}
