import { ExtractError } from '../errors.js';
import type { Columns } from './columns.js';
import { hashOf } from './hash.js';
import { maxDepth, type OpenElements } from './open-elements.js';
import { Flag } from './page.js';
import { blockTags, isHeading, Tag, tagNames, tagSet } from './tags.js';

/** A page that goes on nesting past this is refused. */
const maxNesting = 20_000;

const scopeTags = tagSet('root html table td th caption object template');
const paragraphScopeTags = tagSet('root html table td th caption object template button noscript');
const tableScopeTags = tagSet('root html table template');
const listScopeTags = tagSet('root html table td th caption object template ul ol menu dir');
const itemScopeTags = blockTags.map((isBlock, tag) => (tag === Tag.Div || tag === Tag.P ? 0 : isBlock));
const tablePartTags = tagSet('caption colgroup col tbody thead tfoot tr td th');
const rowGroupTags = tagSet('table tbody thead tfoot');
const rowOrGroupTags = tagSet('table tbody thead tfoot tr');
const tableTags = tagSet('table');
/** Their end tag closes whatever was left open inside them. */
const containerTags = tagSet('button object template noscript select video audio canvas math');
/** Formatting that goes on after an end tag has cut it short. */
const formattingTags = tagSet('b em i s strike strong u');
/** These go on only past an inline end tag. Left open for good, they would make the whole page a link, or code. */
const inlineFormattingTags = tagSet('a code');
const formattingScopeTags = tagSet('table td th caption object template button noscript');

/** Builds the table's rows from tags, implying and ignoring end tags as the HTML standard does where content depends on it. */
export class TreeBuilder {
  size = 0;
  attributeCount = 0;
  private depth = 0;
  private overflow = 0;
  /** Formatting elements that were closed without their end tag, outermost first, at most one of a tag. */
  private interrupted: number[] = [];

  constructor(
    private readonly columns: Columns,
    private readonly open: OpenElements,
  ) {
    this.open.counts.fill(0);
    this.append(Tag.Root, 0, 0);
    columns.parents[0] = -1;
    columns.flags[0] = 0;
  }

  /** Adds a childless node to the open element. */
  append(tag: number, offset: number, stop: number): number {
    const { columns } = this;
    const node = this.size++;
    if (node + 2 > columns.tags.length) columns.growNodes();
    const parent = this.open.nodes[this.depth];
    columns.tags[node] = tag;
    columns.flags[node] = columns.flags[parent] & ~Flag.Blank;
    columns.parents[node] = parent;
    columns.ends[node] = node + 1;
    columns.offsets[node] = offset;
    columns.stops[node] = stop;
    columns.firstAttributes[node] = this.attributeCount;
    return node;
  }

  /** Makes the node last appended the open element. */
  enter(tag: number, nameHash: number): void {
    const depth = ++this.depth;
    this.open.nodes[depth] = this.size - 1;
    this.open.tags[depth] = tag;
    this.open.nameHashes[depth] = nameHash;
    this.open.endsEarly[depth] = 0;
    this.open.counts[tag]++;
  }

  get openFlags(): number {
    return this.columns.flags[this.open.nodes[this.depth]];
  }

  isOpen(tag: number): boolean {
    return this.open.counts[tag] > 0;
  }

  get isInterrupted(): boolean {
    return this.interrupted.length > 0;
  }

  /** Opens a copy of each interrupted formatting element, and returns the copies. */
  reopen(): number[] {
    const { columns } = this;
    const originals = this.interrupted.splice(0);
    if (this.depth + originals.length >= maxDepth - 1) return [];
    return originals.map((original) => {
      const tag = columns.tags[original];
      const node = this.append(tag, columns.offsets[original], columns.stops[original]);
      if (tag === Tag.A) this.attributeCount = columns.copyAttributes(columns, original, this.attributeCount);
      columns.flags[node] |= tag === Tag.A ? Flag.Link : tag === Tag.Code ? Flag.Code : 0;
      this.enter(tag, hashOf(tagNames[tag]));
      return node;
    });
  }

  /** Closes what a start tag ends, and returns the tag to build. */
  prepareFor(tag: number): number {
    if (this.depth >= maxDepth - 1) this.flatten();
    if (tablePartTags[tag]) return this.prepareForTablePart(tag);
    const current = this.open.tags[this.depth];
    if (blockTags[tag]) {
      if (tag === Tag.Li) this.closeWithin(Tag.Li, itemScopeTags);
      else if (tag === Tag.Dd || tag === Tag.Dt) {
        this.closeWithin(Tag.Dd, itemScopeTags);
        this.closeWithin(Tag.Dt, itemScopeTags);
      } else if (tag === Tag.Table && rowOrGroupTags[current]) this.closeWithin(Tag.Table, tableScopeTags);
      else if (isHeading(tag) && isHeading(current)) this.closeFrom(this.depth);
      this.closeWithin(Tag.P, paragraphScopeTags);
    } else if (tag === Tag.A) {
      if (!this.forget(tag)) this.closeInline(tag, 0);
    } else if (tag === Tag.Button || tag === Tag.Select) this.closeWithin(tag, scopeTags);
    else if (tag === Tag.Input || tag === Tag.Textarea) this.closeWithin(Tag.Select, scopeTags);
    else if (tag === Tag.Option && current === Tag.Option) this.closeFrom(this.depth);
    else if ((tag === Tag.Rt || tag === Tag.Rp) && (current === Tag.Rt || current === Tag.Rp))
      this.closeFrom(this.depth);
    return tag;
  }

  /** Handles an end tag, and says whether it closed anything. */
  close(tag: number, nameHash: number): boolean {
    if (tag === Tag.Body || tag === Tag.Html || this.forget(tag)) return false;
    if (this.open.nameHashes[this.depth] === nameHash && this.depth > 0) return this.closeFrom(this.depth);
    if (isHeading(tag)) {
      for (let level: number = Tag.H1; level <= Tag.H6; level++) if (this.closeWithin(level, scopeTags)) return true;
      return false;
    }
    if (tag === Tag.Table || tablePartTags[tag]) return this.closeWithin(tag, tableScopeTags);
    if (tag === Tag.Li) return this.closeWithin(tag, listScopeTags);
    if (tag === Tag.P) return this.closeWithin(tag, paragraphScopeTags);
    if (tag === Tag.Template || tag === Tag.Noscript) return this.closeWithin(tag, undefined);
    if ((blockTags[tag] && tag !== Tag.Form) || containerTags[tag]) return this.closeWithin(tag, scopeTags);
    return this.closeInline(tag, nameHash);
  }

  finish(): void {
    this.closeFrom(1);
    this.columns.ends[0] = this.size;
    this.columns.firstAttributes[this.size] = this.attributeCount;
  }

  private prepareForTablePart(tag: number): number {
    if (!this.isOpen(Tag.Table)) return Tag.Div;
    const isCell = tag === Tag.Td || tag === Tag.Th;
    const holders = isCell ? rowOrGroupTags : tag === Tag.Tr ? rowGroupTags : tableTags;
    let depth = this.depth;
    while (!holders[this.open.tags[depth]]) {
      if (this.open.tags[depth] === Tag.Template) return Tag.Div;
      depth--;
    }
    this.closeFrom(depth + 1);
    this.interrupted.length = 0;
    if (isCell && this.open.tags[this.depth] !== Tag.Tr) {
      this.append(Tag.Tr, 0, 0);
      this.enter(Tag.Tr, 0);
    }
    return tag;
  }

  private closeWithin(tag: number, scope: Uint8Array | undefined): boolean {
    if (!this.isOpen(tag)) return false;
    for (let depth = this.depth; depth > 0; depth--) {
      if (this.open.tags[depth] === tag) return this.closeFrom(depth);
      if (scope?.[this.open.tags[depth]]) break;
    }
    return false;
  }

  private closeInline(tag: number, nameHash: number): boolean {
    if (!this.isOpen(tag)) return false;
    let crossesBlock = false;
    for (let depth = this.depth; depth > 0 && !scopeTags[this.open.tags[depth]]; depth--) {
      const open = this.open.tags[depth];
      if (
        open === tag &&
        !this.open.endsEarly[depth] &&
        (tag !== Tag.Other || this.open.nameHashes[depth] === nameHash)
      ) {
        if (!crossesBlock) return this.closeFrom(depth);
        this.open.endsEarly[depth] = 1;
        break;
      }
      if (blockTags[open]) crossesBlock = true;
    }
    return false;
  }

  /** Ends an interrupted element, and says whether there was one. */
  private forget(tag: number): boolean {
    if (this.interrupted.length === 0) return false;
    const index = this.interrupted.findIndex((node) => this.columns.tags[node] === tag);
    if (index >= 0) this.interrupted.splice(index, 1);
    return index >= 0;
  }

  /** Notes the formatting inside an element that is about to close. */
  private interrupt(outerDepth: number): void {
    const { open, columns } = this;
    const isInline = !blockTags[open.tags[outerDepth]];
    for (let depth = this.depth; depth >= outerDepth; depth--) {
      const tag = open.tags[depth];
      const node = open.nodes[depth];
      if (formattingScopeTags[tag]) this.interrupted.length = 0;
      if (
        depth === outerDepth ||
        open.endsEarly[depth] ||
        !(formattingTags[tag] || (isInline && inlineFormattingTags[tag]))
      )
        continue;
      // An empty one is an icon, and an `a` without an address is no link.
      if (node === this.size - 1 || (tag === Tag.A && (columns.flags[node] & Flag.Link) === 0)) continue;
      this.forget(tag);
      this.interrupted.unshift(node);
    }
  }

  private closeFrom(depth: number): true {
    if (depth < this.depth || this.interrupted.length > 0) this.interrupt(depth);
    while (this.depth >= depth || this.open.endsEarly[this.depth]) {
      this.columns.ends[this.open.nodes[this.depth]] = this.size;
      this.open.counts[this.open.tags[this.depth--]]--;
    }
    if (this.depth < maxDepth - 2) this.overflow = 0;
    return true;
  }

  private flatten(): void {
    if (maxDepth + ++this.overflow > maxNesting) {
      throw new ExtractError('input-limit', `The page nests elements more than ${maxNesting} deep`);
    }
    this.closeFrom(maxDepth - 1);
  }
}
