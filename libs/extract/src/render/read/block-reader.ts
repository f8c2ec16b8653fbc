import { isHeading, Tag, tagNames, tagSet } from '../../scan/tags.js';
import { type ContentNode, type GroupTag, Style } from '../content.js';
import { asAdmonition, label as boldLabel, isAdmonition } from './admonitions.js';
import { Anchors } from './anchors.js';
import { isCodeContainer } from './code.js';
import { addBlock, asHeading } from './flow.js';
import { countItem, listTags, readItem, readList } from './lists.js';
import { signatureOf } from './signatures.js';
import { styleOf } from './spans.js';
import { readTable } from './table.js';
import type { Tabs } from './tabs.js';
import type { Walk } from './walk.js';

const groupTags = tagSet('figure figcaption dl dt dd details summary');
/** Lists and quotes nested deeper are flattened: parsers give up on them, and each level lengthens every line. */
const DEEPEST = 16;

/** Reads the elements that stand on lines of their own. */
export class BlockReader {
  private readonly anchors: Anchors;
  /** The level of the heading that the text is under. */
  private level = 1;

  constructor(
    private readonly walk: Walk,
    private readonly tabs: Tabs,
  ) {
    this.anchors = new Anchors(walk.page);
  }

  visitBlock(node: number, tag: number, classes: string): void {
    const { page } = this.walk;
    this.addTabLabel(node, classes);
    const label = this.walk.inTable || this.walk.inNote ? undefined : this.walk.links.labelOf(node);
    if (label !== undefined) this.addNote(node, label);
    else if (tag === Tag.Pre || tag === Tag.Xmp) this.walk.addCode(node);
    else if (tag === Tag.Div && isCodeContainer(page, node, classes)) this.walk.addCode(node);
    else if (isHeading(tag)) this.addHeading(node, tag - Tag.H1 + 1);
    else if (tag === Tag.Table) this.addTable(node);
    else if (tag === Tag.Hr) addBlock(this.walk.blocks, { kind: 'rule' });
    else if (this.walk.depth >= DEEPEST) this.walk.visitChildren(node);
    else if (!this.walk.inTable && !this.walk.inNote && isAdmonition(page, node, classes)) this.addAdmonition(node);
    else if (listTags[tag]) readList(this.walk, node);
    else if (tag === Tag.Li) readItem(this.walk, node);
    else if (tag === Tag.Blockquote) this.addQuote(node);
    else if (groupTags[tag]) this.addGroup(node, tagNames[tag] as GroupTag);
    else this.walk.visitChildren(node);
  }

  /** A signature leads its description as a heading, unless a heading has just named the same thing. */
  addSignature(node: number, classes: string): boolean {
    const { page } = this.walk;
    const text = this.walk.inTable || this.walk.inHeading ? undefined : signatureOf(page, node, classes);
    if (text === undefined) return false;
    this.walk.endParagraph();
    const tag = page.tag(node);
    const last = this.walk.blocks.at(-1);
    if (isHeading(tag)) this.level = tag - Tag.H1 + 1;
    const level = isHeading(tag) ? this.level : Math.min(6, this.level + 1);
    const isNamedAbove = tag === Tag.Div && last?.kind === 'heading';
    const heading: ContentNode = {
      kind: 'heading',
      level,
      inlines: [{ kind: 'code', text }],
      id: this.anchors.of(node),
    };
    if (isNamedAbove) this.walk.blocks.push({ kind: 'code', language: '', text });
    else this.walk.blocks.push(tag === Tag.Dt ? { kind: 'group', tag: 'dt', blocks: [heading] } : heading);
    return true;
  }

  private addHeading(node: number, level: number): void {
    const { inHeading } = this.walk;
    this.walk.inHeading = true;
    this.level = level;
    this.walk.line.target = this.walk.openLink;
    const blocks = this.walk.blocksIn(node);
    this.walk.inHeading = inHeading;
    for (const block of asHeading(level, blocks)) {
      if (block.kind === 'heading') block.id ??= this.anchors.of(node);
      this.walk.blocks.push(block);
    }
  }

  private addAdmonition(node: number): void {
    const { level } = this;
    const blocks = this.walk.nestedBlocksIn(node);
    this.level = level;
    if (blocks.length > 0) this.walk.blocks.push(asAdmonition(this.walk.page, node, blocks));
  }

  private addTabLabel(node: number, classes: string): void {
    const text = this.tabs.labelOf(node, classes);
    if (text) this.walk.blocks.push(boldLabel([{ kind: 'text', text }]));
  }

  private addTable(node: number): void {
    const { inTable } = this.walk;
    this.walk.inTable = true;
    const blocks = readTable(this.walk.page, this.walk.kept, node, (part) => this.walk.blocksIn(part, true));
    this.walk.inTable = inTable;
    for (const block of blocks) this.walk.blocks.push(block);
  }

  private addQuote(node: number): void {
    const blocks = this.walk.nestedBlocksIn(node);
    if (blocks.length > 0) this.walk.blocks.push({ kind: 'quote', blocks });
  }

  private addGroup(node: number, tag: GroupTag): void {
    const { line } = this.walk;
    const { styles } = line;
    if ((tag === 'dt' || tag === 'summary') && this.isPlain(node)) line.styles |= Style.strong;
    const { level } = this;
    // What an entry's description defines, such as a class's methods, goes under its signature.
    const term = this.walk.blocks.at(-1);
    const signature = tag === 'dd' && term?.kind === 'group' && term.tag === 'dt' ? term.blocks[0] : undefined;
    if (signature?.kind === 'heading') this.level = signature.level;
    const blocks = this.walk.blocksIn(node);
    if (tag === 'dd') this.level = level;
    if (tag === 'dt' && blocks[0]?.kind === 'paragraph') blocks[0].id = this.anchors.of(node);
    line.styles = styles;
    if (blocks.length > 0) this.walk.blocks.push({ kind: 'group', tag, blocks });
  }

  /** A term is set in bold unless it has formatting of its own. */
  private isPlain(term: number): boolean {
    const { page } = this.walk;
    if (page.end(term) - term > 16) return false;
    for (let node = term + 1; node < page.end(term); node++) if (styleOf(page, node) !== 0) return false;
    return true;
  }

  private addNote(node: number, label: string): void {
    this.walk.inNote = true;
    const blocks = this.walk.nestedBlocksIn(node);
    this.walk.inNote = false;
    if (this.walk.page.tag(node) === Tag.Li) countItem(this.walk);
    if (blocks.length === 0) return;
    this.walk.links.confirm(node, label);
    this.walk.blocks.push({ kind: 'note', label, blocks });
  }
}
