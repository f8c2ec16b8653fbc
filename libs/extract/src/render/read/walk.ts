import type { Page } from '../../scan/page.js';
import { type ContentNode, plainText, Style, type Target } from '../content.js';
import { readCode } from './code.js';
import { addBlock, type Numbering } from './flow.js';
import { InlineBuilder } from './inlines.js';
import { Links } from './links.js';
import type { Urls } from './urls.js';

/** Where a walk over the kept part of a page has got to, and what it has built so far. */
export class Walk {
  /** Where finished blocks go: those of the page, or of the item, quote or cell that is open. */
  blocks: ContentNode[] = [];
  readonly line: InlineBuilder = new InlineBuilder();
  readonly links: Links;
  numbering: Numbering = { next: undefined, step: 1, list: undefined };
  /** The state of the checkbox that opens the current item. */
  checked: boolean | undefined;
  openLink: Target | undefined;
  depth = 0;
  inHeading = false;
  inNote = false;
  inTable = false;

  constructor(
    readonly page: Page,
    readonly kept: Uint8Array,
    readonly urls: Urls,
    private readonly visitor: { visit(node: number): void },
  ) {
    this.links = new Links(page, urls);
  }

  visitChildren(parent: number): void {
    const { page } = this;
    for (let node = parent + 1, end = page.end(parent); node < end; node = page.end(node)) this.visitor.visit(node);
  }

  endParagraph(): void {
    const { line } = this;
    if (line.isEmpty) return;
    const inlines = line.take(this.inHeading ? Style.strong : 0);
    addBlock(this.blocks, { kind: 'paragraph', inlines });
    // A link around a whole card is shown on its first text and on its heading, not on every line.
    if (line.target && plainText(inlines).trim() !== '') line.target = undefined;
  }

  /** The blocks that an element holds, apart from those around it. */
  blocksIn(node: number, withItself = false): ContentNode[] {
    const outer = this.blocks;
    const blocks: ContentNode[] = [];
    this.blocks = blocks;
    if (withItself) this.visitor.visit(node);
    else this.visitChildren(node);
    this.endParagraph();
    this.blocks = outer;
    return blocks;
  }

  nestedBlocksIn(node: number): ContentNode[] {
    const { numbering } = this;
    this.numbering = { next: undefined, step: 1, list: undefined };
    this.depth++;
    const blocks = this.blocksIn(node);
    this.depth--;
    this.numbering = numbering;
    return blocks;
  }

  addCode(node: number): void {
    this.endParagraph();
    const code = readCode(this.page, this.kept, [node]);
    if (code) addBlock(this.blocks, code);
  }
}
