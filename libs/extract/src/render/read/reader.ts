import { isDrawnFormula } from '../../embeds.js';
import { Flag, type Page } from '../../scan/page.js';
import { blockTags, Tag, tagSet } from '../../scan/tags.js';
import type { ContentNode } from '../content.js';
import { BlockReader } from './block-reader.js';
import { InlineReader } from './inline-reader.js';
import { countItem } from './lists.js';
import { formulaOf, MATH_CLASS } from './math.js';
import { isControl } from './spans.js';
import { Tabs } from './tabs.js';
import type { Urls } from './urls.js';
import { Walk } from './walk.js';

const formulaTags = tagSet('math script other img');
/** What is inside these is a fallback or a form's state. */
const textlessTags = tagSet('script style canvas select textarea');
const playerTags = tagSet('iframe video audio');

/** Builds the content of a page's kept part, by handing each node to the reader of its kind. */
export class Reader {
  private readonly walk: Walk;
  private readonly tabs: Tabs;
  private readonly blockReader: BlockReader;
  private readonly inlineReader: InlineReader;

  constructor(page: Page, kept: Uint8Array, urls: Urls) {
    this.walk = new Walk(page, kept, urls, this);
    this.tabs = new Tabs(page, kept);
    this.blockReader = new BlockReader(this.walk, this.tabs);
    this.inlineReader = new InlineReader(this.walk);
  }

  read(): ContentNode[] {
    const blocks = this.walk.blocksIn(0);
    if (blocks.at(-1)?.kind === 'rule') blocks.pop();
    this.walk.inNote = true;
    for (const { node, label } of this.inlineReader.popupNotes)
      blocks.push({ kind: 'note', label, blocks: this.walk.nestedBlocksIn(node) });
    return blocks;
  }

  visit(node: number): void {
    const { page, line } = this.walk;
    const tag = page.tag(node);
    if (tag === Tag.Text) {
      if (page.has(node, Flag.Blank)) line.addSpace();
      else if (this.walk.kept[node]) {
        this.inlineReader.keepApart(node);
        line.addText(page.textOf(node));
      }
      return;
    }
    if (!this.walk.kept[node]) {
      if (page.isHidden(node)) return;
      if (blockTags[tag] || tag === Tag.Br) this.walk.endParagraph();
      if (tag === Tag.Li) countItem(this.walk);
      return;
    }
    const classes = page.classOf(node);
    if (this.walk.inNote && this.walk.links.isNoteBacklink(node)) return;
    const mayBeFormula = formulaTags[tag] || (classes !== '' && MATH_CLASS.test(classes)) || isDrawnFormula(page, node);
    if (
      (mayBeFormula && this.addFormula(node)) ||
      this.tabs.isMoved(node) ||
      this.blockReader.addSignature(node, classes)
    )
      return;
    if (playerTags[tag]) this.inlineReader.addPlayer(node);
    else if (blockTags[tag]) {
      this.walk.endParagraph();
      this.blockReader.visitBlock(node, tag, classes);
      this.walk.endParagraph();
    } else if (!textlessTags[tag] && !isControl(page, node, classes, this.walk.inTable))
      this.inlineReader.visitInline(node, tag, classes);
  }

  private addFormula(node: number): boolean {
    const formula = formulaOf(this.walk.page, node);
    if (!formula?.tex) return formula !== undefined;
    if (formula.display && !this.walk.inHeading) {
      this.walk.endParagraph();
      this.walk.blocks.push({ kind: 'math', tex: formula.tex });
    } else this.walk.line.add({ kind: 'math', text: formula.tex.replaceAll('\n', ' ') });
    return true;
  }
}
