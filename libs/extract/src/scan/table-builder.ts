import { ExtractError } from '../errors.js';
import { assemble } from './assemble.js';
import type { PageBuffers } from './buffers.js';
import type { Columns } from './columns.js';
import { hashBytes, hashOf } from './hash.js';
import { Landmarks } from './landmarks.js';
import { Flag, Page } from './page.js';
import { hidingFlags, reveal } from './reveal.js';
import type { Source } from './source.js';
import { blockTags, Tag, tagOfHash, tagSet, voidTags } from './tags.js';
import { TreeBuilder } from './tree.js';
import { flagsOfClasses, flagsOfStyle } from './visibility.js';

/** The most attributes on one element. */
const maxAttributes = 1000;
/** The most elements and texts in one page. */
const maxNodes = 4_000_000;

/** The scripts whose bodies are read: JSON-LD, which the group matches, and formulas. */
const dataScriptType = /(ld(?:\+|&#x2b;|&#43;)json)|math\/tex/i;

const inertTags = tagSet('script style title template iframe noembed noframes textarea select datalist svg rp');
const phrasingTags = tagSet('a abbr b code em font i img s span strike strong sub sup u');
/** Elements with no meaning of their own, which an ARIA role may give one. */
const genericTags = tagSet('div span other section p');
const roleTags = new Map<string, number>([
  ['paragraph', Tag.P],
  ['list', Tag.Ul],
  ['listitem', Tag.Li],
  ['heading', Tag.H2],
  ['table', Tag.Table],
  ['rowgroup', Tag.Tbody],
  ['row', Tag.Tr],
  ['cell', Tag.Td],
  ['columnheader', Tag.Th],
  ['rowheader', Tag.Th],
]);

const classHash = hashOf('class');
const styleHash = hashOf('style');
const hrefHash = hashOf('href');
const hiddenHash = hashOf('hidden');
const ariaHiddenHash = hashOf('aria-hidden');
const roleHash = hashOf('role');
const itempropHash = hashOf('itemprop');

/** Writes a page's table from its tokens, which come as positions in the source. */
export class TableBuilder {
  private readonly landmarks = new Landmarks();
  private readonly source: Source;
  private readonly columns: Columns;
  private readonly tree: TreeBuilder;
  private readonly markedHidden = new Map<number, number>();
  private isAfterBlockTag = true;

  // The start tag being read. `node` is -1 for a tag that makes no element.
  private node = -1;
  private tag = 0;
  private nameHash = 0;
  private flags = 0;
  private role = '';

  constructor(private readonly buffers: PageBuffers) {
    this.source = buffers.source;
    this.columns = buffers.columns;
    this.tree = new TreeBuilder(buffers.columns, buffers.openElements);
  }

  finish(): Page {
    this.tree.finish();
    const page = Page.owning(this.buffers, this.tree.size, this.landmarks);
    reveal(page, this.markedHidden);
    return assemble(page);
  }

  addText(start: number, stop: number): void {
    const { tree } = this;
    const { bytes, gap } = this.source;
    let at = start;
    while (at < stop && bytes[at] <= 32) at++;
    const isBlank = at === stop;
    // A line break after a block's tag only lays out the source. Spaces may be the indentation of code.
    if (isBlank && this.isAfterBlockTag && (bytes[start] === 10 || bytes[start] === 13 || stop - start === 1)) {
      if ((tree.openFlags & Flag.Code) === 0) return;
    }
    if (!isBlank && tree.isInterrupted) this.reopenFormatting();
    const node = tree.append(Tag.Text, start - gap, stop - gap);
    if (isBlank) this.columns.flags[node] |= Flag.Blank;
    else this.isAfterBlockTag = false;
  }

  /** Adds the body of a raw-text element, by its offsets. */
  addRawText(offset: number, stop: number): void {
    if (stop > offset) this.tree.append(Tag.Text, offset, stop);
  }

  beginStartTag(start: number, stop: number): void {
    const { tree, landmarks } = this;
    const { bytes, gap } = this.source;
    this.nameHash = hashBytes(bytes, start, stop);
    const tag = tagOfHash(this.nameHash);
    this.flags = 0;
    this.role = '';
    if (tag === Tag.Head || (tag === Tag.Html && landmarks.html >= 0) || (tag === Tag.Body && landmarks.body >= 0)) {
      this.node = -1;
      return;
    }
    if (tree.size > maxNodes) throw new ExtractError('input-limit', `The page has more than ${maxNodes} nodes`);
    if (tag === Tag.Body) tree.close(Tag.Noscript, hashOf('noscript'));
    this.tag = tree.prepareFor(tag);
    if (tree.isInterrupted && phrasingTags[tag]) this.reopenFormatting();
    this.node = tree.append(this.tag, start - gap, stop - gap);
  }

  addAttribute(start: number, stop: number): void {
    if (this.node < 0) return;
    const { columns, source } = this;
    const row = this.tree.attributeCount++;
    if (row - columns.firstAttributes[this.node] >= maxAttributes) {
      throw new ExtractError('input-limit', `An element has more than ${maxAttributes} attributes`);
    }
    if (row === columns.attributeHashes.length) columns.growAttributes();
    const hash = hashBytes(source.bytes, start, stop);
    columns.attributeHashes[row] = hash;
    columns.attributeOffsets[row] = start - source.gap;
    columns.valueOffsets[row] = columns.valueStops[row] = 0;
    if (hash === hiddenHash) this.flags |= Flag.Undisplayed;
    else if (hash === itempropHash) this.landmarks.itemprops.push(this.node);
    else if (hash === hrefHash && (this.tag === Tag.A || this.tag === Tag.Area)) this.flags |= Flag.Link;
  }

  setValue(start: number, stop: number): void {
    if (this.node < 0) return;
    const { columns, source } = this;
    const row = this.tree.attributeCount - 1;
    columns.valueOffsets[row] = start - source.gap;
    columns.valueStops[row] = stop - source.gap;
    const hash = columns.attributeHashes[row];
    if (hash === classHash) this.flags |= flagsOfClasses(source.bytes, start, stop);
    else if (hash === styleHash) this.flags |= flagsOfStyle(source.slice(start, stop));
    else if (hash === roleHash) this.role = source.slice(start, stop);
    else if (hash === ariaHiddenHash && source.slice(start, stop).startsWith('true')) this.flags |= Flag.AriaHidden;
  }

  /** Returns the tag of the element whose body starts here, or `Tag.Root` where it can have none. */
  endStartTag(bodyStart: number, hasSlash: boolean): number {
    const { node, tag, columns, landmarks } = this;
    if (node < 0) return Tag.Root;
    const flags = this.ownFlags(bodyStart);
    columns.flags[node] |= flags;
    if (flags & hidingFlags && tag !== Tag.Svg) this.markedHidden.set(node, flags & hidingFlags);
    if (this.role !== '' && genericTags[tag]) this.applyRole(bodyStart);
    if (this.flags & Flag.Link) landmarks.anchors.push(node);
    else landmarks.note(node, columns.tags[node]);
    if (blockTags[tag]) this.isAfterBlockTag = true;
    else if (!inertTags[tag] && tag !== Tag.Meta && tag !== Tag.Link) this.isAfterBlockTag = false;
    // Browsers ignore the slash. Heeding it on inline elements reads XHTML's `<a id="x"/>` and `<script/>` as meant.
    if (voidTags[tag] || (hasSlash && !blockTags[tag])) return Tag.Root;
    if (tag !== Tag.Svg) this.tree.enter(tag, this.nameHash);
    return tag;
  }

  /** Whether the script just opened holds data that is read later: JSON-LD or a formula. */
  opensData(bodyStart: number): boolean {
    const type = dataScriptType.exec(this.startTag(bodyStart));
    if (type) this.landmarks.dataScripts.push(this.node);
    if (type?.[1]) this.landmarks.jsonLd.push(this.node);
    return type !== null;
  }

  addEndTag(start: number, stop: number): void {
    const hash = hashBytes(this.source.bytes, start, stop);
    const tag = tagOfHash(hash);
    if (this.tree.close(tag, hash)) this.isAfterBlockTag = blockTags[tag] === 1;
    else if (tag === Tag.P || tag === Tag.Br) this.tree.append(tag, 0, 0);
  }

  private reopenFormatting(): void {
    for (const node of this.tree.reopen()) if (this.columns.tags[node] === Tag.A) this.landmarks.anchors.push(node);
  }

  private ownFlags(bodyStart: number): number {
    const { tag, flags } = this;
    // A page hides its body only until its scripts have run.
    if (tag === Tag.Body || tag === Tag.Html) return 0;
    if (tag === Tag.Template && this.startTag(bodyStart).includes('shadowroot')) return flags;
    if (inertTags[tag]) return flags | Flag.Inert;
    if (tag === Tag.Noscript) return flags | Flag.Noscript;
    if (tag === Tag.Dialog && !/\sopen\b/i.test(this.startTag(bodyStart))) return flags | Flag.Undisplayed;
    return tag === Tag.Pre || tag === Tag.Code || tag === Tag.Xmp ? flags | Flag.Code : flags;
  }

  private applyRole(bodyStart: number): void {
    const tag = roleTags.get(this.role);
    if (tag === undefined) return;
    const level = tag === Tag.H2 ? /aria-level=["']?([1-6])/i.exec(this.startTag(bodyStart)) : null;
    this.columns.tags[this.node] = level ? Tag.H1 + Number(level[1]) - 1 : tag;
  }

  private startTag(bodyStart: number): string {
    return this.source.keptText(this.columns.offsets[this.node], bodyStart);
  }
}
