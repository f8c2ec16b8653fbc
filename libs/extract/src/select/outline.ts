import type { Page } from '../scan/page.js';
import { isHeading, Tag, tagSet } from '../scan/tags.js';
import type { Arena } from './arena.js';
import { type Block, Inside } from './block.js';
import { BlockCutter } from './block-cutter.js';
import { IntList } from './int-list.js';
import { MarkupLister, TokenRuns, tagToken } from './markup.js';
import { type Name, Names } from './names.js';
import { PageHints } from './page-hints.js';

/** What is counted in a block, and summed over each box. */
export enum Count {
  Blocks,
  Chars,
  LinkChars,
  /** Unlinked characters of blocks that read as sentences. */
  Prose,
  Links,
  Images,
  Controls,
  Headings,
  FragmentLinks,
  /** List items, table rows and tables, counted where they hold text. */
  Items,
  Rows,
  Tables,
}
const countWidth = Count.Tables + 1;

const relativeLinksToken = 0x30000;
const openingSalt = 0x777;
const itemTags = tagSet('li dt dd p pre');
const structureTags = tagSet('ul ol dl table figure blockquote pre');

function proseOf(block: Block): number {
  const unlinked = block.chars - block.linkChars;
  return unlinked >= 100 || (unlinked >= 40 && block.sentences > 0) ? unlinked : 0;
}

/**
 * A page reduced to what the model sees: a tree of boxes. The first boxes are the blocks, in page order. The rest hold
 * two blocks or more, parents before children, starting with the root. Elements that wrap the same blocks are one box.
 * It keeps no reference to the page.
 */
export class Outline {
  readonly blocks: Block[];
  readonly wordHashes: Int32Array;
  readonly hints: PageHints;
  /** The number of blocks, which is also the root's index. */
  readonly root: number;
  size: number;
  /** How many of the larger boxes have a class. */
  namedBoxes = 0;
  /** Generators write a manual as files that link to each other by relative paths; sites that are served seldom do. */
  readonly relativeLinkShare: number;
  /** By box. The root is its own parent. */
  readonly parents: Int32Array;
  readonly firstBlocks: Int32Array;
  /** The outermost element of each box; 0 for loose text. */
  readonly elements: Int32Array;
  /** Equal for boxes made from one template, under parents made from one template. */
  readonly shapes: Int32Array;
  /** The tag of the list, table, figure, quote or code block that a box is, or 0. */
  readonly structures: Int32Array;
  /** Equal for boxes made from one template, under one parent's template, however deep they are nested. */
  readonly looseShapes: Int32Array;
  readonly runs: TokenRuns;
  /** By box, the run that describes what it holds. */
  readonly ownRuns: Int32Array;
  /** The runs of a box's elements are in `elementRuns`, from its start up to its stop. */
  readonly runStarts: Int32Array;
  readonly runStops: Int32Array;
  readonly elementRuns: Int32Array;
  private readonly names: Names;
  private readonly counts: Float32Array;

  constructor(
    page: Page,
    flags: Uint8Array,
    url: string,
    readonly arena: Arena,
  ) {
    const { blocks, wordHashes, links, relativeLinks } = new BlockCutter(
      page,
      flags,
      url.split('/', 3).join('/'),
      arena,
    );
    this.blocks = blocks;
    this.wordHashes = wordHashes.values;
    this.hints = new PageHints(page, url, arena);
    this.relativeLinkShare = page.landmarks.bases.length > 0 ? 0 : relativeLinks / (links + 1);
    this.hints.tokens.push(relativeLinksToken + Math.round(this.relativeLinkShare * 3));
    this.root = blocks.length;
    this.size = this.root + 1;
    const capacity = 2 * blocks.length + 1;
    const storage = arena.integers(capacity * 9);
    const column = (index: number): Int32Array => storage.subarray(index * capacity, (index + 1) * capacity);
    this.parents = column(0);
    this.firstBlocks = column(1);
    this.elements = column(2);
    this.shapes = column(3);
    this.runStarts = column(4);
    this.runStops = column(5);
    this.structures = column(6);
    this.ownRuns = column(7);
    this.looseShapes = column(8);
    this.runs = new TokenRuns(arena);
    this.elementRuns = this.buildBoxes(page);
    this.counts = arena.floats(this.size * countWidth);
    this.sumCounts();
    for (let box = this.root + 1; box < this.size; box++) this.describe(box);
    this.names = new Names(this.runs, arena);
  }

  count(box: number, what: number): number {
    return this.counts[box * countWidth + what];
  }

  /** The first block after a box. */
  blockAfter(box: number): number {
    return this.firstBlocks[box] + this.count(box, Count.Blocks);
  }

  holds(box: number, block: number): boolean {
    return block >= this.firstBlocks[box] && block < this.blockAfter(box);
  }

  /** The smallest box that holds both blocks. */
  boxAround(block: number, other: number): number {
    let box = block;
    while (!this.holds(box, other)) box = this.parents[box];
    return box;
  }

  /** Whether a box is a list, table, figure, quote or code block, and not a page's layout written with those elements. */
  isStructure(box: number): boolean {
    const tag = this.structures[box];
    const blocks = this.count(box, Count.Blocks);
    if (tag === 0 || blocks === 1) return tag !== 0;
    if (tag === Tag.Table) return this.count(box, Count.Rows) > 0 && this.count(box, Count.Tables) === 1;
    return tag === Tag.Figure || tag === Tag.Blockquote || this.count(box, Count.Items) * 2 >= blocks;
  }

  /** Whether a box's class, id or role has a word of this kind. */
  isNamed(box: number, name: Name): boolean {
    for (let at = this.runStarts[box]; at < this.runStops[box]; at++)
      if (this.names.of(this.elementRuns[at]) & name) return true;
    return false;
  }

  /** Whether a box is a `section` element. */
  isSection(box: number): boolean {
    const { tokens, bounds } = this.runs;
    for (let at = this.runStarts[box]; at < this.runStops[box]; at++)
      if (tokens.values[bounds.values[this.elementRuns[at]]] === tagToken(Tag.Section)) return true;
    return false;
  }

  /** Given a value for each block, fills in each larger box with its blocks' sum. */
  sumUp(values: Float32Array): Float32Array {
    const { parents, root } = this;
    for (let block = 0; block < root; block++) values[parents[block]] += values[block];
    for (let box = this.size - 1; box > root; box--) values[parents[box]] += values[box];
    return values;
  }

  /** Adds to each box's value those of the boxes around it. */
  sumDown(values: Float32Array): Float32Array {
    const { parents, root } = this;
    for (let box = root + 1; box < this.size; box++) values[box] += values[parents[box]];
    for (let block = 0; block < root; block++) values[block] += values[parents[block]];
    return values;
  }

  private buildBoxes(page: Page): Int32Array {
    const { arena, blocks, root, parents, firstBlocks, elements, shapes, looseShapes, runStarts, runStops } = this;
    const { parents: nodeParents, tags } = page.columns;
    const held = arena.integers(page.size);
    const boxOf = arena.integers(page.size).fill(-1);
    for (const { owner } of blocks) held[owner]++;
    for (let node = page.size - 1; node > 0; node--) held[nodeParents[node]] += held[node];
    boxOf[0] = parents[root] = root;
    const markup = new MarkupLister(page, this.runs, arena);
    const runs = new IntList(arena, 1024);
    const path: number[] = [];
    for (let block = 0; block < root; block++) {
      let node = blocks[block].owner;
      for (; boxOf[node] < 0; node = nodeParents[node]) path.push(node);
      let box = boxOf[node];
      while (path.length > 0) {
        node = path.pop() ?? 0;
        const run = markup.runOf(node);
        if (held[node] === 1 ? box !== block : held[node] < held[nodeParents[node]]) {
          const inner = held[node] === 1 ? block : this.size++;
          parents[inner] = box;
          firstBlocks[inner] = block;
          elements[inner] = node;
          shapes[inner] = (Math.imul(shapes[box], 31) + markup.shape) >> 2;
          runStarts[inner] = runs.length;
          box = inner;
        }
        boxOf[node] = box;
        if (structureTags[tags[node]]) this.structures[box] = tags[node];
        if (box !== block && markup.shape !== tags[node]) this.namedBoxes++;
        // The shapes of an element and of its parent, in the two halves.
        looseShapes[box] = ((looseShapes[box] || looseShapes[parents[box]]) << 16) | (markup.shape & 0xffff);
        runs.push(run);
        // The classes of the whole page describe no part of it.
        if (tags[node] === Tag.Body || tags[node] === Tag.Html) runStarts[box] = runs.length;
        runStops[box] = runs.length;
      }
      if (box !== block) {
        parents[block] = box;
        firstBlocks[block] = block;
        shapes[block] = shapes[box] ^ 1;
        looseShapes[block] = ~looseShapes[box];
      }
      this.ownRuns[block] = markup.runOfLink(blocks[block]);
    }
    return runs.values;
  }

  /** Lets the linear models weigh a box's make-up, and its opening words such as "Related posts", like its class. */
  private describe(box: number): void {
    const { blocks, wordHashes } = this;
    const { tokens } = this.runs;
    const count = this.count(box, Count.Blocks);
    const chars = this.count(box, Count.Chars);
    const linked = Math.round((4 * this.count(box, Count.LinkChars)) / chars);
    const isPictured = this.count(box, Count.Images) * 8 > count;
    tokens.push(0x10000 + linked * 128 + Math.clz32(chars / count) * 4 + (count > 8 ? 2 : 0) + (isPictured ? 1 : 0));
    const hasControls = this.count(box, Count.Controls) > 0;
    tokens.push(
      0x20000 +
        this.proseGrade(box, this.root) * 16 +
        this.proseGrade(box, this.parents[box]) * 2 +
        (hasControls ? 1 : 0),
    );
    const first = this.firstBlocks[box];
    const start = first > 0 ? blocks[first - 1].wordsStop : 0;
    const { words, wordsStop } = blocks[first];
    if (words <= 7 && wordsStop > start && this.firstBlocks[this.parents[box]] !== first) {
      tokens.push(wordHashes[start] ^ openingSalt);
      tokens.push(wordHashes[wordsStop - 1] ^ openingSalt);
    }
    this.ownRuns[box] = this.runs.close();
  }

  /** A box's share of an outer box's prose, from 0 to 4. */
  private proseGrade(box: number, outer: number): number {
    return Math.round(4 * Math.sqrt(this.count(box, Count.Prose) / (this.count(outer, Count.Prose) + 1)));
  }

  private sumCounts(): void {
    const { blocks, counts, parents, root } = this;
    for (let index = 0; index < root; index++) {
      const block = blocks[index];
      const at = index * countWidth;
      counts[at + Count.Blocks] = 1;
      counts[at + Count.Chars] = block.chars;
      counts[at + Count.LinkChars] = block.linkChars;
      counts[at + Count.Prose] = proseOf(block);
      counts[at + Count.Links] = block.links;
      counts[at + Count.Images] = block.images;
      counts[at + Count.Controls] = block.controls;
      counts[at + Count.Headings] = isHeading(block.tag) || block.context & Inside.Heading ? 1 : 0;
      counts[at + Count.FragmentLinks] = block.fragmentLinks;
      counts[at + Count.Tables] = this.structures[index] === Tag.Table ? 1 : 0;
      counts[at + Count.Rows] = block.tag === Tag.Tr || block.tag === Tag.Th ? 1 : 0;
      counts[at + Count.Items] = block.context & Inside.Item && itemTags[block.tag] ? 1 : 0;
      this.addCounts(index, parents[index]);
    }
    for (let box = this.size - 1; box >= root; box--) {
      if (this.structures[box] === Tag.Table) counts[box * countWidth + Count.Tables]++;
      if (box > root) this.addCounts(box, parents[box]);
    }
  }

  private addCounts(from: number, to: number): void {
    const { counts } = this;
    for (let what = 0; what < countWidth; what++) counts[to * countWidth + what] += counts[from * countWidth + what];
  }
}
