import { isDrawnFormula, isPopupNote, playerSourceOf } from '../../embeds.js';
import { Flag, type Page } from '../../scan/page.js';
import { blockTags, isHeading, Tag, tagNames, tagSet } from '../../scan/tags.js';
import { type ContentNode, type GroupTag, plainText, Style, type Target } from '../content.js';
import { asAdmonition, label as boldLabel, isAdmonition } from './admonitions.js';
import { Anchors } from './anchors.js';
import { collapse } from './characters.js';
import { isCodeBlock, isCodeContainer, readCode } from './code.js';
import { addBlock, addItem, asHeading, type Numbering, numberingOf } from './flow.js';
import { Images } from './images.js';
import { InlineBuilder } from './inlines.js';
import { Links, NOTE_MARK } from './links.js';
import { unmaskedText } from './masked-email.js';
import { formulaOf, MATH_CLASS } from './math.js';
import { signatureOf } from './signatures.js';
import { isControl, isTooltip, standsApart, styleOf } from './spans.js';
import { readTable } from './table.js';
import { Tabs } from './tabs.js';
import { dayOfRelativeTime } from './times.js';
import type { Urls } from './urls.js';

const groupTags = tagSet('figure figcaption dl dt dd details summary');
const listTags = tagSet('ul ol menu dir');
const codeTags = tagSet('code kbd samp tt');
const formulaTags = tagSet('math script other img');
/** What is inside these is a fallback or a form's state. */
const textlessTags = tagSet('script style canvas select textarea');
const playerTags = tagSet('iframe video audio');
/** Lists and quotes nested deeper are flattened: parsers give up on them, and each level lengthens every line. */
const DEEPEST = 16;
const PLAYER_NAMES: Record<number, string> = {
  [Tag.Iframe]: 'Embedded player',
  [Tag.Video]: 'Video',
  [Tag.Audio]: 'Audio',
};

/** Walks the kept part of a page and builds its content. */
export class Reader {
  private blocks: ContentNode[] = [];
  private readonly line = new InlineBuilder();
  private readonly anchors: Anchors;
  private readonly images: Images;
  private readonly links: Links;
  private readonly tabs: Tabs;
  /** Notes that stand in the middle of a sentence, to be written at the end. */
  private readonly popupNotes: { node: number; label: string }[] = [];
  private numbering: Numbering = { next: undefined, step: 1, list: undefined };
  private checked: boolean | undefined;
  private openLink: Target | undefined;
  private depth = 0;
  /** The level of the heading that the text is under. */
  private level = 1;
  private inHeading = false;
  private inNote = false;
  private inTable = false;

  constructor(
    private readonly page: Page,
    private readonly kept: Uint8Array,
    private readonly urls: Urls,
  ) {
    this.tabs = new Tabs(page, kept);
    this.anchors = new Anchors(page);
    this.images = new Images(page, urls);
    this.links = new Links(page, urls);
  }

  read(): ContentNode[] {
    const blocks = this.blocksIn(0);
    if (blocks.at(-1)?.kind === 'rule') blocks.pop();
    this.inNote = true;
    for (const { node, label } of this.popupNotes)
      blocks.push({ kind: 'note', label, blocks: this.nestedBlocksIn(node) });
    return blocks;
  }

  private visitChildren(parent: number): void {
    const { page } = this;
    for (let node = parent + 1, end = page.end(parent); node < end; node = page.end(node)) this.visit(node);
  }

  private visit(node: number): void {
    const { page, line } = this;
    const tag = page.tag(node);
    if (tag === Tag.Text) {
      if (page.has(node, Flag.Blank)) line.addSpace();
      else if (this.kept[node]) {
        this.keepApart(node);
        line.addText(page.textOf(node));
      }
      return;
    }
    if (!this.kept[node]) {
      if (page.isHidden(node)) return;
      if (blockTags[tag] || tag === Tag.Br) this.endParagraph();
      if (tag === Tag.Li) this.count();
      return;
    }
    const classes = page.classOf(node);
    if (this.inNote && this.links.isNoteBacklink(node)) return;
    const mayBeFormula = formulaTags[tag] || (classes !== '' && MATH_CLASS.test(classes)) || isDrawnFormula(page, node);
    if ((mayBeFormula && this.addFormula(node)) || this.tabs.isMoved(node) || this.addSignature(node, classes)) return;
    if (playerTags[tag]) this.addPlayer(node);
    else if (blockTags[tag]) {
      this.endParagraph();
      this.visitBlock(node, tag, classes);
      this.endParagraph();
    } else if (!textlessTags[tag] && !isControl(page, node, classes, this.inTable))
      this.visitInline(node, tag, classes);
  }

  private visitBlock(node: number, tag: number, classes: string): void {
    const { page } = this;
    this.addTabLabel(node, classes);
    const label = this.inTable || this.inNote ? undefined : this.links.labelOf(node);
    if (label !== undefined) this.addNote(node, label);
    else if (tag === Tag.Pre || tag === Tag.Xmp) this.addCode(node);
    else if (tag === Tag.Div && isCodeContainer(page, node, classes)) this.addCode(node);
    else if (isHeading(tag)) this.addHeading(node, tag - Tag.H1 + 1);
    else if (tag === Tag.Table) this.addTable(node);
    else if (tag === Tag.Hr) addBlock(this.blocks, { kind: 'rule' });
    else if (this.depth >= DEEPEST) this.visitChildren(node);
    else if (!this.inTable && !this.inNote && isAdmonition(page, node, classes)) this.addAdmonition(node);
    else if (listTags[tag]) this.addList(node);
    else if (tag === Tag.Li) this.addItem(node);
    else if (tag === Tag.Blockquote) this.addQuote(node);
    else if (groupTags[tag]) this.addGroup(node, tagNames[tag] as GroupTag);
    else this.visitChildren(node);
  }

  private visitInline(node: number, tag: number, classes: string): void {
    const { page, line } = this;
    if (!this.inNote && isPopupNote(classes)) {
      this.addPopupNote(node);
      return;
    }
    this.keepApart(node);
    const standIn =
      tag === Tag.Time || tag === Tag.Other ? dayOfRelativeTime(page, node) : unmaskedText(page, node, classes);
    if (standIn !== undefined) line.addText(standIn);
    else if (tag === Tag.A) this.addLink(node);
    else if (tag === Tag.Br) {
      if (line.endsInBreak && !this.inHeading) this.endParagraph();
      else line.addBreak();
    } else if (tag === Tag.Img) {
      const image = this.images.read(node, this.inTable);
      if (image) line.add(image);
    } else if (tag === Tag.Input) {
      const isTask = line.isEmpty && this.blocks.length === 0 && page.attribute(node, 'type') === 'checkbox';
      if (isTask) this.checked = page.hasAttribute(node, 'checked');
    } else if (line.code !== undefined) this.visitChildren(node);
    else if (tag === Tag.Code && !this.inHeading && isCodeBlock(page, node)) this.addCode(node);
    else if (codeTags[tag]) {
      line.code = node;
      this.visitChildren(node);
      line.code = undefined;
    } else if (tag === Tag.Q || tag === Tag.Rt) {
      this.addBetween(node, tag === Tag.Q ? '“' : '(', tag === Tag.Q ? '”' : ')');
    } else if (!line.isEmpty && isTooltip(page, node, classes) && page.textOf(node).trim() !== '') {
      this.addBetween(node, ' (', ')');
    } else {
      const { styles } = line;
      line.styles |= styleOf(page, node);
      this.visitChildren(node);
      line.styles = styles;
    }
  }

  private addBetween(node: number, opening: string, closing: string): void {
    this.line.addText(opening);
    this.visitChildren(node);
    this.line.addText(closing);
  }

  private keepApart(node: number): void {
    const { touching } = this.line;
    if (touching !== '' && this.line.code === undefined && standsApart(this.page, node, touching)) this.line.addSpace();
  }

  private endParagraph(): void {
    const { line } = this;
    if (line.isEmpty) return;
    const inlines = line.take(this.inHeading ? Style.strong : 0);
    addBlock(this.blocks, { kind: 'paragraph', inlines });
    // A link around a whole card is shown on its first text and on its heading, not on every line.
    if (line.target && plainText(inlines).trim() !== '') line.target = undefined;
  }

  /** The blocks that an element holds, apart from those around it. */
  private blocksIn(node: number, withItself = false): ContentNode[] {
    const outer = this.blocks;
    const blocks: ContentNode[] = [];
    this.blocks = blocks;
    if (withItself) this.visit(node);
    else this.visitChildren(node);
    this.endParagraph();
    this.blocks = outer;
    return blocks;
  }

  private nestedBlocksIn(node: number): ContentNode[] {
    const { numbering } = this;
    this.numbering = { next: undefined, step: 1, list: undefined };
    this.depth++;
    const blocks = this.blocksIn(node);
    this.depth--;
    this.numbering = numbering;
    return blocks;
  }

  private addLink(node: number): void {
    const { line } = this;
    const target = this.links.read(node, this.inHeading, this.inNote);
    if (target === 'nothing') return;
    const outer = this.openLink;
    if (target !== 'text') line.target = this.openLink = target;
    this.visitChildren(node);
    line.target = this.openLink = outer;
  }

  private addFormula(node: number): boolean {
    const formula = formulaOf(this.page, node);
    if (!formula?.tex) return formula !== undefined;
    if (formula.display && !this.inHeading) {
      this.endParagraph();
      this.blocks.push({ kind: 'math', tex: formula.tex });
    } else this.line.add({ kind: 'math', text: formula.tex.replaceAll('\n', ' ') });
    return true;
  }

  private addCode(node: number): void {
    this.endParagraph();
    const code = readCode(this.page, this.kept, [node]);
    if (code) addBlock(this.blocks, code);
  }

  private addHeading(node: number, level: number): void {
    const { inHeading } = this;
    this.inHeading = true;
    this.level = level;
    this.line.target = this.openLink;
    const blocks = this.blocksIn(node);
    this.inHeading = inHeading;
    for (const block of asHeading(level, blocks)) {
      if (block.kind === 'heading') block.id ??= this.anchors.of(node);
      this.blocks.push(block);
    }
  }

  /** A signature leads its description as a heading, unless a heading has just named the same thing. */
  private addSignature(node: number, classes: string): boolean {
    const { page } = this;
    const text = this.inTable || this.inHeading ? undefined : signatureOf(page, node, classes);
    if (text === undefined) return false;
    this.endParagraph();
    const tag = page.tag(node);
    const last = this.blocks.at(-1);
    if (isHeading(tag)) this.level = tag - Tag.H1 + 1;
    const level = isHeading(tag) ? this.level : Math.min(6, this.level + 1);
    const isNamedAbove = tag === Tag.Div && last?.kind === 'heading';
    const heading: ContentNode = {
      kind: 'heading',
      level,
      inlines: [{ kind: 'code', text }],
      id: this.anchors.of(node),
    };
    if (isNamedAbove) this.blocks.push({ kind: 'code', language: '', text });
    else this.blocks.push(tag === Tag.Dt ? { kind: 'group', tag: 'dt', blocks: [heading] } : heading);
    return true;
  }

  private addAdmonition(node: number): void {
    const { level } = this;
    const blocks = this.nestedBlocksIn(node);
    this.level = level;
    if (blocks.length > 0) this.blocks.push(asAdmonition(this.page, node, blocks));
  }

  private addTabLabel(node: number, classes: string): void {
    const text = this.tabs.labelOf(node, classes);
    if (text) this.blocks.push(boldLabel([{ kind: 'text', text }]));
  }

  private addPlayer(node: number): void {
    const { page, line } = this;
    const source = playerSourceOf(page, node);
    const url = source === undefined ? '' : this.urls.resolve(source.trim());
    if (url === '') return;
    const title = collapse(page.attribute(node, 'title') ?? page.attribute(node, 'aria-label') ?? '').trim();
    const { target } = line;
    line.addSpace();
    line.target = { url };
    line.addText(title || PLAYER_NAMES[page.tag(node)]);
    line.target = target;
    line.addSpace();
  }

  private addPopupNote(node: number): void {
    const { page, line } = this;
    // Such a note is a copy of one at the foot of the page.
    if (line.endsInNoteMark || page.textOf(node).trim() === '') return;
    const mark = this.links.followsMark(node) ? line.takeBack(NOTE_MARK) : undefined;
    const label = this.links.freeLabel(mark ?? '');
    const { target } = line;
    this.popupNotes.push({ node, label });
    line.target = { url: '', note: { label } };
    line.addText(label);
    line.target = target;
  }

  private addTable(node: number): void {
    const { inTable } = this;
    this.inTable = true;
    const blocks = readTable(this.page, this.kept, node, (part) => this.blocksIn(part, true));
    this.inTable = inTable;
    for (const block of blocks) this.blocks.push(block);
  }

  private addQuote(node: number): void {
    const blocks = this.nestedBlocksIn(node);
    if (blocks.length > 0) this.blocks.push({ kind: 'quote', blocks });
  }

  private addGroup(node: number, tag: GroupTag): void {
    const { line } = this;
    const { styles } = line;
    if ((tag === 'dt' || tag === 'summary') && this.isPlain(node)) line.styles |= Style.strong;
    const { level } = this;
    // What an entry's description defines, such as a class's methods, goes under its signature.
    const term = this.blocks.at(-1);
    const signature = tag === 'dd' && term?.kind === 'group' && term.tag === 'dt' ? term.blocks[0] : undefined;
    if (signature?.kind === 'heading') this.level = signature.level;
    const blocks = this.blocksIn(node);
    if (tag === 'dd') this.level = level;
    if (tag === 'dt' && blocks[0]?.kind === 'paragraph') blocks[0].id = this.anchors.of(node);
    line.styles = styles;
    if (blocks.length > 0) this.blocks.push({ kind: 'group', tag, blocks });
  }

  /** A term is set in bold unless it has formatting of its own. */
  private isPlain(term: number): boolean {
    const { page } = this;
    if (page.end(term) - term > 16) return false;
    for (let node = term + 1; node < page.end(term); node++) if (styleOf(page, node) !== 0) return false;
    return true;
  }

  private addNote(node: number, label: string): void {
    this.inNote = true;
    const blocks = this.nestedBlocksIn(node);
    this.inNote = false;
    if (this.page.tag(node) === Tag.Li) this.count();
    if (blocks.length === 0) return;
    this.links.confirm(node, label);
    this.blocks.push({ kind: 'note', label, blocks });
  }

  private addList(node: number): void {
    const { page, numbering, blocks } = this;
    // A list written straight inside another belongs to the item before it.
    const owner =
      listTags[page.tag(page.parent(node))] && numbering.list === blocks.at(-1) && numbering.list?.items.at(-1);
    if (owner) {
      this.blocks = owner.blocks;
      this.depth++;
    }
    this.numbering = numberingOf(page, node);
    this.visitChildren(node);
    this.endParagraph();
    if (owner) this.depth--;
    this.numbering = numbering;
    this.blocks = blocks;
  }

  private addItem(node: number): void {
    const { numbering, checked: outerChecked } = this;
    const value =
      numbering.next === undefined ? Number.NaN : Number.parseInt(this.page.attribute(node, 'value') ?? '', 10);
    if (!Number.isNaN(value)) numbering.next = value;
    this.checked = undefined;
    const blocks = this.nestedBlocksIn(node);
    if (blocks.length > 0) addItem(this.blocks, numbering, { checked: this.checked, blocks });
    this.checked = outerChecked;
    this.count();
  }

  private count(): void {
    if (this.numbering.next !== undefined) this.numbering.next += this.numbering.step;
  }
}
