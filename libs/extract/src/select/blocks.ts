import { hashBytes, hashOf } from '../scan/hash.js';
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
  codeChars: number;
  buttonChars: number;
  isCollapsed: boolean;
  words: number;
  sentences: number;
  /** The attribute row of its first link's address, or -1. */
  firstHref: number;
  /** Of its first link's address, unless that is in this page. */
  hrefHash: number;
  ending: number;
  links: number;
  fragmentLinks: number;
  /** Links that say they lead to the next page, the one before or above, or a translation. */
  pagerLinks: number;
  /** These two include what lies between it and the block before. */
  images: number;
  controls: number;
  textHash: number;
  /** Its word hashes run from the block before's `wordsStop` up to here. */
  wordsStop: number;
}

/** The kinds of element that a node may be inside. */
export enum Inside {
  Button = 1 << 0,
  Nav = 1 << 1,
  Aside = 1 << 2,
  Footer = 1 << 3,
  Header = 1 << 4,
  Main = 1 << 5,
  Article = 1 << 6,
  Form = 1 << 7,
  Item = 1 << 8,
  Table = 1 << 9,
  Figure = 1 << 10,
  Quote = 1 << 11,
  Heading = 1 << 12,
}

const contextOfTag = new Uint16Array(tagNames.length);
for (const [context, names] of [
  [Inside.Button, 'button label'],
  [Inside.Nav, 'nav menu'],
  [Inside.Aside, 'aside'],
  [Inside.Footer, 'footer'],
  [Inside.Header, 'header'],
  [Inside.Main, 'main'],
  [Inside.Article, 'article'],
  [Inside.Form, 'form'],
  [Inside.Item, 'li dd dt'],
  [Inside.Table, 'table'],
  [Inside.Figure, 'figure'],
  [Inside.Quote, 'blockquote'],
  [Inside.Heading, 'h1 h2 h3 h4 h5 h6'],
] as const) {
  for (const name of names.split(' ')) contextOfTag[tagNames.indexOf(name)] = context;
}

const controlTags = tagSet('input button select textarea');
const hrefHash = hashOf('href');
const relHash = hashOf('rel');
const pagerRelations = ['next', 'prev', 'previous', 'up', 'alternate'].map(hashOf);
const roleHash = hashOf('role');
/** Past this many blocks, the rest of a page is cut into large ones, which bounds the memory that it takes. */
const maxFineBlocks = 200_000;
const coarseChars = 1000;
const maxHrefBytes = 200;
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

function isPagerLink(page: Page, link: number): boolean {
  const row = page.findAttribute(link, relHash);
  return (
    row >= 0 &&
    pagerRelations.includes(hashBytes(page.bytes, page.columns.valueOffsets[row], page.columns.valueStops[row]))
  );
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
    codeChars: 0,
    buttonChars: 0,
    isCollapsed: false,
    words: 0,
    sentences: 0,
    firstHref: -1,
    hrefHash: 0,
    ending: Ending.Word,
    links: 0,
    fragmentLinks: 0,
    pagerLinks: 0,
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
  /** The links to the site's other pages, and those of them whose address starts from this page's folder. */
  links = 0;
  relativeLinks = 0;
  private readonly meter: TextMeter;
  private block = emptyBlock(0);
  private firstText = 0;
  private lastText = 0;

  constructor(
    private readonly page: Page,
    private readonly flags: Uint8Array,
    private readonly origin: string,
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
    if (flags & Flag.Link) block.linkChars += chars;
    if (flags & Flag.Collapsed) block.isCollapsed = true;
    if (flags & Flag.Code) block.codeChars += chars;
    if (this.contexts[node] & Inside.Button) block.buttonChars += chars;
  }

  private addInline(node: number, tag: number): void {
    const { block, page } = this;
    if (tag === Tag.A) {
      const row = page.findAttribute(node, hrefHash);
      if (row < 0) return;
      const start = page.columns.valueOffsets[row];
      const first = page.bytes[start];
      if (block.links++ === 0) {
        block.firstHref = row;
        if (first !== 0x23)
          block.hrefHash =
            hashBytes(page.bytes, start, Math.min(page.columns.valueStops[row], start + maxHrefBytes)) >> 2;
      }
      if (first === 0x23) block.fragmentLinks++;
      else this.countLink(start, page.columns.valueStops[row]);
      if (isPagerLink(page, node)) block.pagerLinks++;
    } else if (tag === Tag.Img) block.images++;
    else if (controlTags[tag]) block.controls++;
  }

  private countLink(start: number, stop: number): void {
    const { bytes } = this.page;
    let at = start;
    while (at < stop && bytes[at] !== 0x2f && bytes[at] !== 0x3a && bytes[at] !== 0x3f) at++;
    const isRelative = at > start && (at === stop || bytes[at] === 0x2f);
    if (isRelative) this.relativeLinks++;
    if (isRelative || at === start || this.page.latin1.startsWith(this.origin, start)) this.links++;
  }

  private endBlock(stop: number, holder: number): void {
    const { block, meter, page } = this;
    if (meter.chars === 0) {
      block.start = stop;
      block.links = block.pagerLinks = block.hrefHash = block.fragmentLinks = 0;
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
    block.sentences = meter.sentences;
    block.ending = meter.ending;
    block.textHash = meter.hash >> 2;
    block.wordsStop = this.wordHashes.length;
    this.blocks.push(block);
    this.block = emptyBlock(stop);
    meter.reset();
  }
}
