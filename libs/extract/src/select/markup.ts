import { hashOf, hashSeed, hashStep } from '../scan/hash.js';
import type { Page } from '../scan/page.js';
import type { Arena } from './arena.js';
import type { Block } from './block.js';
import { IntList } from './int-list.js';

const classHash = hashOf('class');
const namingAttributes = new Set(
  'class id role itemprop itemtype rel aria-label data-testid data-component'
    .split(' ')
    .map((name) => hashOf(name) >> 2),
);
/** Utility classes can run to kilobytes, and say little. */
const maxValueBytes = 160;
const maxAddressBytes = 48;
const addressSalt = 0x1234567;
const memoBits = 10;

function isCapital(byte: number): boolean {
  return (byte - 0x41) >>> 0 < 26;
}

/** Lists the words of a name such as `post-shareBar_2`, and the pairs of neighbours in it. Returns the first name's hash. */
export function listNameTokens(bytes: Uint8Array, start: number, stop: number, tokens: IntList): number {
  let previous = 0;
  let firstName = 0;
  let isFirstName = true;
  for (let at = start; at < stop; ) {
    const wordStart = at;
    let hash = hashSeed;
    while (at < stop && isCapital(bytes[at])) hash = hashStep(hash, bytes[at++]);
    while (at < stop && isCapital(bytes[at] ^ 0x20)) hash = hashStep(hash, bytes[at++]);
    if (at - wordStart > 1) {
      tokens.push(hash);
      if (previous !== 0) tokens.push(Math.imul(previous, 31) ^ hash);
      if (isFirstName) firstName = Math.imul(firstName, 31) ^ hash;
      previous = hash;
    }
    if (at < stop && !isCapital(bytes[at]) && bytes[at++] <= 32) {
      previous = 0;
      isFirstName = firstName === 0;
    }
  }
  return firstName;
}

export function tagToken(tag: number): number {
  return tag + 1;
}

/**
 * The tokens of a page's markup, in numbered runs. Run 0 is empty. Most elements have the same tag, names and
 * attributes as an earlier one; they share its run, which is listed and weighed once.
 */
export class TokenRuns {
  readonly tokens: IntList;
  /** Run `n` has the tokens from entry `n` up to entry `n + 1`. */
  readonly bounds: IntList;

  constructor(arena: Arena) {
    this.tokens = new IntList(arena, 4096);
    this.bounds = new IntList(arena, 1024);
    this.bounds.push(0);
    this.close();
  }

  get count(): number {
    return this.bounds.length - 1;
  }

  /** Makes a run of the tokens pushed since the last one, and returns its number. */
  close(): number {
    this.bounds.push(this.tokens.length);
    return this.count - 1;
  }
}

/** Lists what a page's markup calls its elements. */
export class MarkupLister {
  /** Of the element last listed: a hash that elements made from one template share. */
  shape = 0;
  /** A key, a run and a shape for each slot. */
  private readonly memo: Int32Array;
  private readonly view: DataView;

  constructor(
    private readonly page: Page,
    private readonly runs: TokenRuns,
    arena: Arena,
  ) {
    this.memo = arena.integers(3 << memoBits);
    this.view = new DataView(page.bytes.buffer, page.bytes.byteOffset, page.bytes.length);
  }

  runOf(element: number): number {
    const { memo } = this;
    const key = this.keyOf(element);
    const slot = 3 * (key >>> (32 - memoBits));
    if (memo[slot] !== key || memo[slot + 1] === 0) {
      memo[slot] = key;
      memo[slot + 2] = this.list(element);
      memo[slot + 1] = this.runs.close();
    }
    this.shape = memo[slot + 2];
    return memo[slot + 1];
  }

  /** The words in the address of a block that is largely a link, such as `tag`, `author` or `facebook`. */
  runOfLink({ linkChars, chars, links, firstHref }: Block): number {
    if (links === 0 || linkChars * 3 <= chars) return 0;
    const { bytes, columns } = this.page;
    const { tokens } = this.runs;
    const start = columns.valueOffsets[firstHref];
    const first = tokens.length;
    listNameTokens(bytes, start, Math.min(columns.valueStops[firstHref], start + maxAddressBytes), tokens);
    for (let at = first; at < tokens.length; at++) tokens.values[at] ^= addressSalt;
    return this.runs.close();
  }

  /** A hash of all that `list` reads, taken four bytes at a time. */
  private keyOf(element: number): number {
    const { view } = this;
    const { firstAttributes, attributeHashes, valueOffsets, valueStops, tags } = this.page.columns;
    let key = mix(0, tagToken(tags[element]));
    for (let row = firstAttributes[element]; row < firstAttributes[element + 1]; row++) {
      key = mix(key, attributeHashes[row]);
      if (!isNaming(attributeHashes[row])) continue;
      let at = valueOffsets[row];
      const stop = Math.min(valueStops[row], at + maxValueBytes);
      for (; at + 4 <= stop; at += 4) key = mix(key, view.getInt32(at, true));
      for (; at < stop; at++) key = mix(key, view.getUint8(at));
    }
    return key;
  }

  private list(element: number): number {
    const { tokens } = this.runs;
    const { firstAttributes, attributeHashes, valueOffsets, valueStops, tags } = this.page.columns;
    let shape = tags[element];
    tokens.push(tagToken(shape));
    for (let row = firstAttributes[element]; row < firstAttributes[element + 1]; row++) {
      const name = attributeHashes[row];
      if (isNaming(name)) {
        const stop = Math.min(valueStops[row], valueOffsets[row] + maxValueBytes);
        const firstName = listNameTokens(this.page.bytes, valueOffsets[row], stop, tokens);
        if (name === classHash) shape ^= firstName;
      } else tokens.push(~name);
    }
    return shape;
  }
}

function isNaming(attribute: number): boolean {
  return attribute === classHash || namingAttributes.has(attribute >> 2);
}

function mix(key: number, value: number): number {
  return Math.imul(key ^ (key >>> 15) ^ value, 0x9e3779b1);
}
