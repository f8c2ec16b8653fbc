import { Flag, type Page } from '../../scan/page.js';
import { Tag } from '../../scan/tags.js';
import type { Target } from '../content.js';
import { collapse } from './characters.js';
import { isMaskedLink } from './masked-email.js';
import type { Urls } from './urls.js';

const PERMALINK = /^(?:[¶#§⚓∞◆]|🔗|permalink|link|anchor)?\ufe0f?$/iu;
const BACKLINK = /^(?:[↩↑^⤴↵][\ufe0e\ufe0f]?\s?\d*|back|return)$/iu;
export const NOTE_MARK = /^[[(]?(?:(?:note |n |nb )?\d{1,4}|[a-z]|[*†‡]{1,3})[\])]?$/i;
const NOTE_NAME = /fn|ftn|note/i;
const NOTE_BACKLINK = /back-?link|backref|footnote-(?:back|return|number)|reversefootnote|^label$/;

/** Tells links from permalink signs and footnote marks, and matches those marks with their notes. */
export class Links {
  private readonly notes = new Map<string, { label: string | undefined }>();
  private readonly labels = new Set<string>();
  private readonly marks = new Map<string, string>();

  constructor(
    private readonly page: Page,
    private readonly urls: Urls,
  ) {}

  /** Where an `a` leads; `text` where only its text counts, and `nothing` where even that is not content. */
  read(node: number, inHeading: boolean, inNote: boolean): Target | 'text' | 'nothing' {
    const { page } = this;
    const href = page.attribute(node, 'href')?.trim();
    if (!href || isMaskedLink(href)) return 'text';
    const url = href === '#' ? '' : this.urls.resolve(href);
    const fragment = this.urls.fragmentOf(href, url);
    if (fragment === undefined && !(inHeading && href.includes('#'))) return url === '' ? 'text' : { url };
    const text = page.end(node) - node > 16 ? undefined : this.visibleText(node);
    if (text !== undefined) {
      const isSign = inHeading ? PERMALINK.test(text) : /^(?:[¶#§]|🔗)$/u.test(text);
      if (isSign || (inNote && BACKLINK.test(text))) return 'nothing';
      if (fragment && !inNote && NOTE_MARK.test(text) && this.isRaised(node, fragment)) {
        return { url, note: this.noteFor(fragment, text) };
      }
    }
    return url === '' || (inHeading && fragment !== undefined) ? 'text' : { url };
  }

  /** The label of the footnote that this element is, if a mark before it pointed here. */
  labelOf(node: number): string | undefined {
    if (this.notes.size === 0) return undefined;
    const { page } = this;
    const id = page.attribute(node, 'id') ?? '';
    const note = this.notes.get(id);
    if (!note || note.label !== undefined) return undefined;
    if (page.tag(node) !== Tag.Li && !NOTE_NAME.test(`${id} ${page.classOf(node)}`)) return undefined;
    return this.freeLabel(this.marks.get(id) ?? '');
  }

  /** The label that a note's mark suggests, or another if that is taken. */
  freeLabel(mark: string): string {
    let label = mark.replace(/\W/g, '').toLowerCase();
    for (let next = this.labels.size + 1; label === '' || this.labels.has(label); next++) label = String(next);
    this.labels.add(label);
    return label;
  }

  /** Whether the text just before a note that pops up is set as its mark. */
  followsMark(note: number): boolean {
    const { page } = this;
    const holder = page.parent(page.has(note - 1, Flag.Blank) ? note - 2 : note - 1);
    return [holder, page.parent(holder)].some(
      (node) => node > 0 && (page.tag(node) === Tag.Sup || NOTE_NAME.test(page.classOf(node))),
    );
  }

  /** Turns the marks that point at this element into footnote references. */
  confirm(node: number, label: string): void {
    const note = this.notes.get(this.page.attribute(node, 'id') ?? '');
    if (note) note.label = label;
  }

  /** A note's own number and its links back to the text. */
  isNoteBacklink(node: number): boolean {
    return NOTE_BACKLINK.test(this.page.classOf(node)) || this.page.attribute(node, 'role') === 'doc-backlink';
  }

  private noteFor(id: string, mark: string): { label: string | undefined } {
    const note = this.notes.get(id) ?? { label: undefined };
    this.notes.set(id, note);
    this.marks.set(id, mark);
    return note;
  }

  private isRaised(node: number, fragment: string): boolean {
    const { page } = this;
    if (page.tag(page.parent(node)) === Tag.Sup || page.tag(node + 1) === Tag.Sup) return true;
    return NOTE_NAME.test(`${fragment} ${page.classOf(node)} ${page.attribute(node, 'role')}`);
  }

  /** Nothing where the link holds an image. */
  private visibleText(link: number): string | undefined {
    const { page } = this;
    let text = '';
    for (let node = link + 1; node < page.end(link); node++) {
      if (page.tag(node) === Tag.Img && !/link|anchor/i.test(page.classOf(link))) return undefined;
      if (page.tag(node) === Tag.Text && !page.has(node, Flag.Inert)) text += page.textOf(node);
    }
    return collapse(text).trim();
  }
}
