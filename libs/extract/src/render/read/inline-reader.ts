import { isPopupNote, playerSourceOf } from '../../embeds.js';
import { Tag, tagSet } from '../../scan/tags.js';
import { collapse } from './characters.js';
import { isCodeBlock } from './code.js';
import { Images } from './images.js';
import { NOTE_MARK } from './links.js';
import { unmaskedText } from './masked-email.js';
import { isTooltip, standsApart, styleOf } from './spans.js';
import { dayOfRelativeTime } from './times.js';
import type { Walk } from './walk.js';

const codeTags = tagSet('code kbd samp tt');
const PLAYER_NAMES: Record<number, string> = {
  [Tag.Iframe]: 'Embedded player',
  [Tag.Video]: 'Video',
  [Tag.Audio]: 'Audio',
};

/** Reads what stands within a line: text, links, pictures, styles and notes that pop up. */
export class InlineReader {
  /** Notes that stand in the middle of a sentence, to be written at the end. */
  readonly popupNotes: { node: number; label: string }[] = [];
  private readonly images: Images;

  constructor(private readonly walk: Walk) {
    this.images = new Images(walk.page, walk.urls);
  }

  visitInline(node: number, tag: number, classes: string): void {
    const { page, line } = this.walk;
    if (!this.walk.inNote && isPopupNote(classes)) {
      this.addPopupNote(node);
      return;
    }
    this.keepApart(node);
    const standIn =
      tag === Tag.Time || tag === Tag.Other ? dayOfRelativeTime(page, node) : unmaskedText(page, node, classes);
    if (standIn !== undefined) line.addText(standIn);
    else if (tag === Tag.A) this.addLink(node);
    else if (tag === Tag.Br) {
      if (line.endsInBreak && !this.walk.inHeading) this.walk.endParagraph();
      else line.addBreak();
    } else if (tag === Tag.Img) {
      const image = this.images.read(node, this.walk.inTable);
      if (image) line.add(image);
    } else if (tag === Tag.Input) {
      const isTask = line.isEmpty && this.walk.blocks.length === 0 && page.attribute(node, 'type') === 'checkbox';
      if (isTask) this.walk.checked = page.hasAttribute(node, 'checked');
    } else if (line.code !== undefined) this.walk.visitChildren(node);
    else if (tag === Tag.Code && !this.walk.inHeading && isCodeBlock(page, node)) this.walk.addCode(node);
    else if (codeTags[tag]) {
      line.code = node;
      this.walk.visitChildren(node);
      line.code = undefined;
    } else if (tag === Tag.Q || tag === Tag.Rt) {
      this.addBetween(node, tag === Tag.Q ? '“' : '(', tag === Tag.Q ? '”' : ')');
    } else if (!line.isEmpty && isTooltip(page, node, classes) && page.textOf(node).trim() !== '') {
      this.addBetween(node, ' (', ')');
    } else {
      const { styles } = line;
      line.styles |= styleOf(page, node);
      this.walk.visitChildren(node);
      line.styles = styles;
    }
  }

  addPlayer(node: number): void {
    const { page, line } = this.walk;
    const source = playerSourceOf(page, node);
    const url = source === undefined ? '' : this.walk.urls.resolve(source.trim());
    if (url === '') return;
    const title = collapse(page.attribute(node, 'title') ?? page.attribute(node, 'aria-label') ?? '').trim();
    const { target } = line;
    line.addSpace();
    line.target = { url };
    line.addText(title || PLAYER_NAMES[page.tag(node)]);
    line.target = target;
    line.addSpace();
  }

  keepApart(node: number): void {
    const { touching } = this.walk.line;
    if (touching !== '' && this.walk.line.code === undefined && standsApart(this.walk.page, node, touching))
      this.walk.line.addSpace();
  }

  private addBetween(node: number, opening: string, closing: string): void {
    this.walk.line.addText(opening);
    this.walk.visitChildren(node);
    this.walk.line.addText(closing);
  }

  private addLink(node: number): void {
    const { line } = this.walk;
    const target = this.walk.links.read(node, this.walk.inHeading, this.walk.inNote);
    if (target === 'nothing') return;
    const outer = this.walk.openLink;
    if (target !== 'text') line.target = this.walk.openLink = target;
    this.walk.visitChildren(node);
    line.target = this.walk.openLink = outer;
  }

  private addPopupNote(node: number): void {
    const { page, line } = this.walk;
    // Such a note is a copy of one at the foot of the page.
    if (line.endsInNoteMark || page.textOf(node).trim() === '') return;
    const mark = this.walk.links.followsMark(node) ? line.takeBack(NOTE_MARK) : undefined;
    const label = this.walk.links.freeLabel(mark ?? '');
    const { target } = line;
    this.popupNotes.push({ node, label });
    line.target = { url: '', note: { label } };
    line.addText(label);
    line.target = target;
  }
}
