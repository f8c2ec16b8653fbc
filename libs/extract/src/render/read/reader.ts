import { Flag, type Page } from '../../scan/page.js';
import { blockTags, isHeading, Tag, tagNames, tagSet } from '../../scan/tags.js';
import { type ContentNode, type GroupTag, plainText, Style, type Target } from '../content.js';
import { isCodeBlock, isCodeContainer, readCode } from './code.js';
import { addBlock, addItem, asHeading, type Numbering, numberingOf } from './flow.js';
import { Images } from './images.js';
import { InlineBuilder } from './inlines.js';
import { Links } from './links.js';
import { formulaOf, MATH_CLASS } from './math.js';
import { isControl, standsApart, styleOf } from './spans.js';
import { readTable } from './table.js';
import type { Urls } from './urls.js';

const groupTags = tagSet('figure figcaption dl dt dd details summary');
const listTags = tagSet('ul ol menu dir');
const codeTags = tagSet('code kbd samp tt');
const formulaTags = tagSet('math script other img');
/** What is inside these is a fallback or a form's state. */
const textlessTags = tagSet('script style video audio canvas select textarea');
/** Lists and quotes nested deeper are flattened: parsers give up on them, and each level lengthens every line. */
const DEEPEST = 16;

/** Walks the kept part of a page and builds its content. */
export class Reader {
  private blocks: ContentNode[] = [];
  private readonly line = new InlineBuilder();
  private readonly images: Images;
  private readonly links: Links;
  private numbering: Numbering = { next: undefined, step: 1, list: undefined };
  private checked: boolean | undefined;
  private openLink: Target | undefined;
  private depth = 0;
  private inHeading = false;
  private inNote = false;
  private inTable = false;

  constructor(
    private readonly page: Page,
    private readonly kept: Uint8Array,
    urls: Urls,
  ) {
    this.images = new Images(page, urls);
    this.links = new Links(page, urls);
  }

  read(): ContentNode[] {
    const blocks = this.blocksIn(0);
    if (blocks.at(-1)?.kind === 'rule') blocks.pop();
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
    if ((formulaTags[tag] || (classes !== '' && MATH_CLASS.test(classes))) && this.addFormula(node)) return;
    if (blockTags[tag]) {
      this.endParagraph();
      this.visitBlock(node, tag, classes);
      this.endParagraph();
    } else if (!textlessTags[tag] && !isControl(page, node, classes, this.inTable)) this.visitInline(node, tag);
  }

  private visitBlock(node: number, tag: number, classes: string): void {
    const { page } = this;
    const label = this.inTable || this.inNote ? undefined : this.links.labelOf(node);
    if (label !== undefined) this.addNote(node, label);
    else if (tag === Tag.Pre || tag === Tag.Xmp) this.addCode(node);
    else if (tag === Tag.Div && isCodeContainer(page, node, classes)) this.addCode(node);
    else if (isHeading(tag)) this.addHeading(node, tag - Tag.H1 + 1);
    else if (tag === Tag.Table) this.addTable(node);
    else if (tag === Tag.Hr) addBlock(this.blocks, { kind: 'rule' });
    else if (this.depth >= DEEPEST) this.visitChildren(node);
    else if (listTags[tag]) this.addList(node);
    else if (tag === Tag.Li) this.addItem(node);
    else if (tag === Tag.Blockquote) this.addQuote(node);
    else if (groupTags[tag]) this.addGroup(node, tagNames[tag] as GroupTag);
    else this.visitChildren(node);
  }

  private visitInline(node: number, tag: number): void {
    const { page, line } = this;
    this.keepApart(node);
    if (tag === Tag.A) this.addLink(node);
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
      line.addText(tag === Tag.Q ? '“' : '(');
      this.visitChildren(node);
      line.addText(tag === Tag.Q ? '”' : ')');
    } else {
      const { styles } = line;
      line.styles |= styleOf(page, node);
      this.visitChildren(node);
      line.styles = styles;
    }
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
    this.line.target = this.openLink;
    const blocks = this.blocksIn(node);
    this.inHeading = inHeading;
    for (const block of asHeading(level, blocks)) this.blocks.push(block);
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
    const blocks = this.blocksIn(node);
    line.styles = styles;
    if (blocks.length > 0) this.blocks.push({ kind: 'group', tag, blocks });
  }

  /** A term is set in bold unless, like a function's signature, it has formatting of its own. */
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
