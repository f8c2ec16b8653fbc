import { hashOf } from '../scan/hash.js';
import { Flag, hiddenFlags, type Page } from '../scan/page.js';
import { blockTags, Tag, tagNames, tagSet } from '../scan/tags.js';
import type { Arena } from './arena.js';
import { IntList } from './int-list.js';
import { Ending, TextMeter } from './text.js';

/** A run of text that starts on a new line: the unit that the model keeps or drops. */
export interface Block {
  /** Its nodes run from `start` up to `stop`. */
  start: number;
  stop: number;
  /** The nearest block element around it. */
  holder: number;
  /** The nearest element around all its text. */
  owner: number;
  tag: number;
  /** The `Inside` bits of its holder. */
  context: number;
  chars: number;
  linkChars: number;
  boldChars: number;
  italicChars: number;
  codeChars: number;
  buttonChars: number;
  words: number;
  capitalised: number;
  digits: number;
  commas: number;
  sentences: number;
  symbols: number;
  prices: number;
  /** The attribute row of its first link's address, or -1. */
  firstHref: number;
  ending: number;
  links: number;
  fragmentLinks: number;
  absoluteLinks: number;
  endsInLink: boolean;
  isCollapsed: boolean;
  breaks: number;
  times: number;
  /** These two include what lies between it and the block before. */
  images: number;
  controls: number;
  textHash: number;
  /** Its word hashes run from the block before's `wordsStop` up to here. */
  wordsStop: number;
}

/** The kinds of element that a node may be inside. */
const contextTags = [
  'b strong',
  'i em small cite',
  'button label',
  'nav menu',
  'aside',
  'footer',
  'header',
  'main',
  'article',
  'form',
  'li dd dt',
  'table',
  'figure',
  'blockquote',
  'h1 h2 h3 h4 h5 h6',
  'details',
];
export const Inside = {
  Bold: 1,
  Italic: 2,
  Button: 4,
  Nav: 8,
  Aside: 16,
  Footer: 32,
  Header: 64,
  Main: 128,
  Article: 256,
  Form: 512,
  Item: 1024,
  Table: 2048,
  Figure: 4096,
  Quote: 8192,
  Heading: 16384,
  Details: 32768,
} as const;
const contextOfTag = new Uint16Array(tagNames.length);
for (const [bit, names] of contextTags.entries()) {
  for (const name of names.split(' ')) contextOfTag[tagNames.indexOf(name)] = 1 << bit;
}

const controlTags = tagSet('input button select textarea');
const hrefHash = hashOf('href');
const roleHash = hashOf('role');
/** Past this many blocks, the rest of a page is cut into large ones, which bounds the memory that it takes. */
const maxFineBlocks = 200_000;
const coarseChars = 1000;
const maxListedWords = 48;
/** A row longer than this, in bytes of source text, may be a page's columns. */
const maxRowBytes = 1000;

function isPlainRow(page: Page, row: number): boolean {
  const { tags, offsets, stops } = page.columns;
  let bytes = 0;
  for (let node = row + 1; node < page.end(row); node++) {
    const tag = tags[node];
    if (tag === Tag.Text) bytes += stops[node] - offsets[node];
    else if (blockTags[tag] && tag !== Tag.Td && tag !== Tag.Th) return false;
  }
  return bytes < maxRowBytes;
}

function emptyBlock(start: number): Block {
  return {
    start,
    stop: 0,
    holder: 0,
    owner: 0,
    tag: 0,
    context: 0,
    chars: 0,
    linkChars: 0,
    boldChars: 0,
    italicChars: 0,
    codeChars: 0,
    buttonChars: 0,
    words: 0,
    capitalised: 0,
    digits: 0,
    commas: 0,
    sentences: 0,
    symbols: 0,
    prices: 0,
    firstHref: -1,
    ending: Ending.Word,
    links: 0,
    fragmentLinks: 0,
    absoluteLinks: 0,
    endsInLink: false,
    isCollapsed: false,
    breaks: 0,
    times: 0,
    images: 0,
    controls: 0,
    textHash: 0,
    wordsStop: 0,
  };
}

/** Cuts a page's visible text into blocks. A code block is one block, and so is a plain table row. */
export class BlockCutter {
  readonly blocks: Block[] = [];
  readonly wordHashes: IntList;
  readonly contexts: Uint16Array;
  private readonly meter: TextMeter;
  private block = emptyBlock(0);
  private firstText = 0;
  private lastText = 0;

  constructor(
    private readonly page: Page,
    private readonly flags: Uint8Array,
    arena: Arena,
  ) {
    this.wordHashes = new IntList(arena);
    this.meter = new TextMeter(this.wordHashes, maxListedWords);
    this.contexts = new Uint16Array(page.size);
    this.cut();
  }

  private cut(): void {
    const { page, flags, contexts } = this;
    const { tags, parents, ends } = page.columns;
    const holders: number[] = [];
    let holder = 0;
    let wholeUntil = 0;
    let isAfterBreak = false;
    for (let node = 1; node < page.size; node++) {
      if (node >= ends[holder]) {
        this.endBlock(node, holder);
        while (node >= ends[holder]) holder = holders.pop() ?? 0;
      }
      const tag = tags[node];
      if (flags[node] & hiddenFlags) {
        if (controlTags[tag]) this.block.controls++;
        node = ends[node] - 1;
        continue;
      }
      contexts[node] = contexts[parents[node]] | contextOfTag[tag];
      if (tag === Tag.Text) {
        if (flags[node] & Flag.Blank) continue;
        this.addText(node);
        isAfterBreak = false;
      } else if (blockTags[tag]) {
        if (node < wholeUntil) continue;
        this.endBlock(node, holder);
        if (this.hasMainRole(node)) contexts[node] |= Inside.Main;
        holders.push(holder);
        holder = node;
        if (tag === Tag.Pre || (tag === Tag.Tr && isPlainRow(page, node))) wholeUntil = ends[node];
      } else if (tag === Tag.Br) {
        if (isAfterBreak && node >= wholeUntil) this.endBlock(node + 1, holder);
        else this.block.breaks++;
        isAfterBreak = true;
      } else this.addInline(node, tag);
    }
    this.endBlock(page.size, holder);
  }

  private hasMainRole(node: number): boolean {
    const { page } = this;
    const row = page.findAttribute(node, roleHash);
    return row >= 0 && page.latin1.startsWith('main', page.columns.valueOffsets[row]);
  }

  private addText(node: number): void {
    const { block, meter, page } = this;
    const before = meter.chars;
    meter.read(page.bytes, page.columns.offsets[node], page.columns.stops[node]);
    const chars = meter.chars - before;
    if (chars === 0) return;
    if (before === 0) this.firstText = node;
    this.lastText = node;
    const flags = this.flags[node];
    const context = this.contexts[node];
    block.endsInLink = (flags & Flag.Link) !== 0;
    if (block.endsInLink) block.linkChars += chars;
    if (flags & Flag.Code) block.codeChars += chars;
    if (flags & Flag.Collapsed) block.isCollapsed = true;
    if (context & Inside.Bold) block.boldChars += chars;
    if (context & Inside.Italic) block.italicChars += chars;
    if (context & Inside.Button) block.buttonChars += chars;
  }

  private addInline(node: number, tag: number): void {
    const { block, page } = this;
    if (tag === Tag.A) {
      const row = page.findAttribute(node, hrefHash);
      if (row < 0) return;
      const first = page.bytes[page.columns.valueOffsets[row]];
      if (block.links++ === 0) block.firstHref = row;
      if (first === 0x23) block.fragmentLinks++;
      else if (first === 0x68) block.absoluteLinks++;
    } else if (tag === Tag.Img) block.images++;
    else if (tag === Tag.Time) block.times++;
    else if (controlTags[tag]) block.controls++;
  }

  private endBlock(stop: number, holder: number): void {
    const { block, meter, page } = this;
    if (meter.chars === 0) {
      block.start = stop;
      block.links = block.fragmentLinks = block.absoluteLinks = block.breaks = 0;
      return;
    }
    if (this.blocks.length >= maxFineBlocks && meter.chars < coarseChars && stop < page.size) return;
    let owner = page.parent(this.firstText);
    while (page.end(owner) <= this.lastText) owner = page.parent(owner);
    block.stop = stop;
    block.holder = holder;
    block.owner = owner;
    block.tag = page.tag(holder);
    block.context = this.contexts[holder];
    block.chars = meter.chars;
    block.words = meter.words;
    block.capitalised = meter.capitalised;
    block.digits = meter.digits;
    block.commas = meter.commas;
    block.sentences = meter.sentences;
    block.symbols = meter.symbols;
    block.prices = meter.prices;
    block.ending = meter.ending;
    block.textHash = meter.hash >> 2;
    block.wordsStop = this.wordHashes.length;
    this.blocks.push(block);
    this.block = emptyBlock(stop);
    meter.reset();
  }
}
