import { type Inline, type Leaf, Style, type Target } from '../content.js';
import { collapse, unwrap } from './characters.js';

/** A piece of a paragraph with the formatting in force there. Flat, so any nesting in the page comes out the same. */
interface Piece {
  inline: Inline;
  styles: number;
  target: Target | undefined;
}

const STYLES = Object.values(Style);

/** Gathers one paragraph. Spaces and breaks wait for what follows them, so none is left at an edge. */
export class InlineBuilder {
  styles = 0;
  target: Target | undefined;
  /** The element of inline code that is open. A space inside one is part of it; a space between two is not. */
  code: number | undefined;
  private lastCode: number | undefined;
  private runs: Piece[] = [];
  private last: Piece | undefined;
  private lastText = '';
  /** The text that ends in the pending space, as the source has it. */
  private lastSource = '';
  private spaceIsPending = false;
  private breakIsPending = false;

  get isEmpty(): boolean {
    return this.last === undefined;
  }

  get endsInBreak(): boolean {
    return this.breakIsPending;
  }

  /** The text that the next would touch, if any. */
  get touching(): string {
    return this.spaceIsPending || this.breakIsPending || !this.last ? '' : this.lastText;
  }

  addText(source: string): void {
    // Indentation is trimmed first, since it is all that most texts would need `collapse` for.
    const afterSpace = source.trimStart();
    const trimmed = afterSpace.trimEnd();
    const text = collapse(trimmed);
    const from = text.charCodeAt(0) === 32 ? 1 : 0;
    const to = text.charCodeAt(text.length - 1) === 32 ? text.length - 1 : text.length;
    if (from > 0 || afterSpace.length < source.length) this.spaceIsPending = true;
    if (from >= to) return;
    if (this.spaceIsPending && text.charCodeAt(from) >= 0x2e80 && this.isWrapped(source, afterSpace))
      this.spaceIsPending = false;
    this.lastSource = source;
    this.add({ kind: this.code === undefined ? 'text' : 'code', text: text.slice(from, to) });
    this.spaceIsPending = to < text.length || trimmed.length < afterSpace.length;
  }

  /** Whether all that parts this text from the one before is a line break in the source, between two ideographs. */
  private isWrapped(source: string, afterSpace: string): boolean {
    const before = this.lastSource.slice(Math.max(0, this.lastSource.trimEnd().length - 1));
    const seam = before + source.slice(0, source.length - afterSpace.length + 1);
    return this.lastText !== '' && seam.length > 2 && unwrap(seam).length === 2;
  }

  /** Takes back the last piece of text if it matches, and returns it. */
  takeBack(pattern: RegExp): string | undefined {
    const { last, lastText } = this;
    if (last?.inline.kind !== 'text' || !pattern.test(lastText)) return undefined;
    last.inline.text = last.inline.text.slice(0, -lastText.length);
    if (last.inline.text === '') this.runs.pop();
    this.last = this.runs.at(-1);
    this.lastText = '';
    this.spaceIsPending = false;
    return lastText;
  }

  /** Whether the last thing added is the mark of a footnote that stands elsewhere. */
  get endsInNoteMark(): boolean {
    return this.last?.target?.note !== undefined;
  }

  addSpace(): void {
    this.spaceIsPending = true;
  }

  addBreak(): void {
    this.breakIsPending = true;
  }

  add(leaf: Leaf): void {
    const { last } = this;
    const continuesCode = leaf.kind === 'code' && this.code === this.lastCode && last?.target === this.target;
    this.lastCode = this.code;
    this.lastText = leaf.kind === 'text' ? leaf.text : '';
    if (last && (this.spaceIsPending || this.breakIsPending)) {
      const gap: Leaf = this.breakIsPending ? { kind: 'break' } : { kind: continuesCode ? 'code' : 'text', text: ' ' };
      this.append(gap, last.styles & this.styles, last.target === this.target ? last.target : undefined);
    }
    this.spaceIsPending = this.breakIsPending = false;
    this.append(leaf, this.styles, this.target);
  }

  /** Returns the paragraph and starts another. `implied` styles are those its block shows anyway. */
  take(implied = 0): Inline[] {
    const { runs } = this;
    this.spaceIsPending = this.breakIsPending = false;
    this.runs = [];
    this.last = undefined;
    if (runs.length === 1 && runs[0].styles === 0 && !runs[0].target) return [runs[0].inline];
    const grouped = groupLinks(runs, implied);
    return nest(grouped, 0, grouped.length, implied);
  }

  private append(leaf: Leaf, styles: number, target: Target | undefined): void {
    const { last } = this;
    if (last && last.styles === styles && last.target === target && (leaf.kind === 'text' || leaf.kind === 'code')) {
      if (last.inline.kind === leaf.kind) {
        last.inline.text += leaf.text;
        return;
      }
    }
    this.last = { inline: leaf, styles, target };
    this.runs.push(this.last);
  }
}

/** Makes each link one run, which has the styles that all of its text shares. */
function groupLinks(runs: Piece[], implied: number): Piece[] {
  const grouped: Piece[] = [];
  for (let from = 0, to = 1; from < runs.length; from = to++) {
    const { target } = runs[from];
    if (!target) {
      grouped.push(runs[from]);
      continue;
    }
    let styles = runs[from].styles;
    while (to < runs.length && runs[to].target === target) styles &= runs[to++].styles;
    const inlines = nest(runs, from, to, styles | implied);
    grouped.push({ inline: { kind: 'link', target, inlines }, styles, target: undefined });
  }
  return grouped;
}

/** Turns runs into a tree, with the style that lasts longest outermost. */
function nest(runs: Piece[], from: number, to: number, open: number): Inline[] {
  const inlines: Inline[] = [];
  for (let at = from; at < to; ) {
    const opening = runs[at].styles & ~open;
    if (opening === 0) {
      inlines.push(runs[at++].inline);
      continue;
    }
    let longest: Style = Style.strong;
    let longestEnd = at;
    for (const style of STYLES) {
      let end = at;
      if (opening & style) while (end < to && runs[end].styles & style) end++;
      if (end > longestEnd) {
        longest = style;
        longestEnd = end;
      }
    }
    inlines.push({ kind: 'styled', style: longest, inlines: nest(runs, at, longestEnd, open | longest) });
    at = longestEnd;
  }
  return inlines;
}
