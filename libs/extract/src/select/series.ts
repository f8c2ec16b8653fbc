import type { Arena } from './arena.js';
import { Count, type Outline } from './outline.js';

/** For each key, the index of the first key equal to it. */
export function groupsOf(keys: Int32Array, arena: Arena): Int32Array {
  const groups = arena.integers(keys.length);
  const shift = Math.clz32(2 * keys.length + 1);
  const mask = -1 >>> shift;
  const firsts = arena.integers(mask + 1);
  for (let index = 0; index < keys.length; index++) {
    let slot = Math.imul(keys[index], 0x9e3779b1) >>> shift;
    while (firsts[slot] !== 0 && keys[firsts[slot] - 1] !== keys[index]) slot = (slot + 1) & mask;
    if (firsts[slot] === 0) firsts[slot] = index + 1;
    groups[index] = firsts[slot] - 1;
  }
  return groups;
}

export function sizesOf(groups: Int32Array, arena: Arena): Int32Array {
  const sizes = arena.integers(groups.length);
  for (let index = 0; index < groups.length; index++) sizes[groups[index]]++;
  return sizes;
}

/** What a page repeats. Boxes of one shape are twins: the cards of a listing, the posts of a thread, a menu's entries. */
export class Series {
  /** By box, the first of its twins. */
  readonly groups: Int32Array;
  /** By block, the first of its kin: blocks of one template at any depth, as nested replies are. */
  readonly kin: Int32Array;
  /** By box, the larger box at or around it that is one entry of a long series, or the root. */
  readonly items: Int32Array;
  /** The characters of the largest series of items with pictures. */
  largest = 1;
  private readonly sizes: Int32Array;
  private readonly chars: Float32Array;

  constructor(outline: Outline) {
    const { arena, root, size, parents } = outline;
    this.groups = groupsOf(outline.shapes.subarray(0, size), arena);
    this.kin = groupsOf(outline.looseShapes.subarray(0, root), arena);
    this.sizes = sizesOf(this.groups, arena);
    this.chars = arena.floats(size);
    for (let box = 0; box < size; box++) this.chars[this.groups[box]] += outline.count(box, Count.Chars);
    this.items = arena.integers(size).fill(root);
    for (let box = root + 1; box < size; box++) {
      const twins = this.sizeOf(box);
      const outer = this.items[parents[box]];
      // A grid's rows are a series too, but the cards in them are more, and hold nearly the same text.
      const isFiner = twins > 1.5 * this.sizeOf(outer) && this.charsOf(box) > 0.7 * this.charsOf(outer);
      const isItem = twins >= 3 && (outer === root || isFiner);
      this.items[box] = isItem ? box : outer;
      if (isItem && outline.count(box, Count.Images) > 0) this.largest = Math.max(this.largest, this.charsOf(box));
    }
  }

  /** How many boxes have this one's shape. */
  sizeOf(box: number): number {
    return this.sizes[this.groups[box]];
  }

  /** The characters of a box and its twins together. */
  charsOf(box: number): number {
    return this.chars[this.groups[box]];
  }
}
