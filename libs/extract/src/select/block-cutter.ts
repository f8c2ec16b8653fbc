import { hashBytes, hashOf } from '../scan/hash.js';
import { Flag, hiddenFlags, type Page } from '../scan/page.js';
import { blockTags, Tag, tagNames, tagSet } from '../scan/tags.js';
import type { Arena } from './arena.js';
import { type Block, emptyBlock, Inside } from './block.js';
import { IntList } from './int-list.js';
import { Menus } from './menus.js';
import { TextSampler } from './sampler.js';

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

const frameContexts = Inside.Nav | Inside.Aside | Inside.Footer | Inside.Header;
const controlTags = tagSet('input button select textarea');
const hrefHash = hashOf('href');
const relHash = hashOf('rel');
const pagerRelations = ['next', 'prev', 'previous', 'up', 'alternate'].map(hashOf);
const roleHash = hashOf('role');
/** Past this many blocks, the rest of a page is cut into large ones, which bounds the memory that it takes. */
const maxFineBlocks = 200_000;
const coarseChars = 1000;
const maxHrefBytes = 200;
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

/**
 * Cuts a page's visible text into blocks. A code block is one block, and so are a plain table row and a menu, of which
 * only the first words are read.
 */
export class BlockCutter {
  readonly blocks: Block[] = [];
  readonly wordHashes: IntList;
  private readonly contexts: Int32Array;
  /** The links to the site's other pages, and those of them whose address starts from this page's folder. */
  links = 0;
  relativeLinks = 0;
  private readonly text: TextSampler;
  private readonly menus: Menus;
  private block = emptyBlock(0);
  private firstText = 0;
  private lastText = 0;

  constructor(
    private readonly page: Page,
    private readonly flags: Uint8Array,
    private readonly origin: string,
    arena: Arena,
  ) {
    this.wordHashes = new IntList(arena, 4096);
    this.text = new TextSampler(page, flags, this.wordHashes);
    this.menus = new Menus(page, flags);
    this.contexts = arena.integers(page.size);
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
        if (this.block.isMenu && this.text.isFull) node = this.lastText = Math.max(node, wholeUntil - 1);
      } else if (blockTags[tag]) {
        if (node < wholeUntil) continue;
        this.endBlock(node, holder);
        if (this.hasMainRole(node)) contexts[node] |= Inside.Main;
        holders.push(holder);
        holder = node;
        if (tag === Tag.Pre || (tag === Tag.Tr && isPlainRow(page, node))) wholeUntil = ends[node];
        else if (this.menus.isMenu(node, (contexts[node] & frameContexts) !== 0)) {
          wholeUntil = ends[node];
          this.block.isMenu = true;
        }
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
    const { block, text } = this;
    const chars = text.add(node);
    if (chars === 0) return;
    if (text.chars === chars) this.firstText = node;
    this.lastText = node;
    const flags = this.flags[node];
    if (flags & Flag.Link) block.linkChars += chars;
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
    if (isRelative || at === start || this.isInSite(start)) this.links++;
  }

  private isInSite(address: number): boolean {
    const { origin } = this;
    const { bytes } = this.page;
    let at = origin.length - 1;
    while (at >= 0 && bytes[address + at] === origin.charCodeAt(at)) at--;
    return at < 0;
  }

  private endBlock(stop: number, holder: number): void {
    const { block, text, page } = this;
    if (text.chars === 0) {
      block.isMenu = false;
      block.start = stop;
      block.links = block.pagerLinks = block.hrefHash = block.fragmentLinks = 0;
      return;
    }
    if (this.blocks.length >= maxFineBlocks && text.chars < coarseChars && stop < page.size) return;
    let owner = page.parent(this.firstText);
    while (page.end(owner) <= this.lastText) owner = page.parent(owner);
    block.stop = stop;
    block.holder = holder;
    block.owner = owner;
    block.tag = page.tag(holder);
    block.context = this.contexts[holder];
    text.finish(block);
    this.blocks.push(block);
    this.block = emptyBlock(stop);
  }
}
