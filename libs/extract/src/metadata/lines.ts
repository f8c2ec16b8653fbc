import { once } from '../once.js';
import { Flag, type Page } from '../scan/page.js';
import { blockTags, Tag } from '../scan/tags.js';
import { asideTest } from './asides.js';
import { spaced } from './values.js';

export const ELEMENT_BREAK = ' ¦ ';

const LONGEST_LINE_BYTES = 320;
const LINES_BELOW = 20;
const LINES_ABOVE = 6;
const LINES_BEFORE_END = 4;
const LINES_AFTER_END = 8;
const MOST_PARAGRAPHS = 3;
const MOST_NODES = 400;

type Place = 'below-title' | 'above-title' | 'end';

/** A run of text between two block boundaries. */
export class Line {
  private decoded: string | undefined;

  constructor(
    private readonly page: Page,
    /** Its text nodes. */
    readonly nodes: number[],
    readonly place: Place,
    /** The number of lines between it and the title, or the end of the content. */
    readonly distance: number,
    /** Whether it is too long for a byline, so that `text` is only its start. */
    readonly isParagraph: boolean,
  ) {}

  get first(): number {
    return this.nodes[0];
  }

  get last(): number {
    return this.nodes[this.nodes.length - 1];
  }

  /** The texts of separate elements have `ELEMENT_BREAK` between them, since styles often set them apart. */
  get text(): string {
    if (this.decoded === undefined) {
      const texts = this.nodes.slice(0, this.isParagraph ? 2 : undefined).map((node) => this.page.textOf(node).trim());
      const text = texts.filter(Boolean).join(ELEMENT_BREAK);
      this.decoded = spaced(this.isParagraph ? text.slice(0, 60) : text);
    }
    return this.decoded;
  }

  /** The text of the line before, if that is short enough to be this one's label. */
  labelIn(previous: Line | undefined): string {
    return previous && previous.last < this.first && previous.text.length < 30 ? previous.text : '';
  }
}

/**
 * The short lines around the title and then at the end of the content, without those that are about something else.
 * They can be iterated many times, and are read only as far as that goes.
 */
export function linesAround(page: Page, kept: Uint8Array, heading: number): Iterable<Line> {
  const start = heading >= 0 ? heading : firstKeptText(page, kept, 1);
  const isAside = asideTest(page, start);
  const atTitle = once(() =>
    [
      ...walk(page, heading >= 0 ? page.end(heading) : start, 1, LINES_BELOW, 'below-title'),
      ...walk(page, start - 1, -1, LINES_ABOVE, 'above-title'),
    ].sort((a, b) => weightedDistance(a) - weightedDistance(b)),
  );
  const atEnd = once(() => {
    const end = firstKeptText(page, kept, -1);
    if (end <= start) return [];
    return [
      ...walk(page, end, -1, LINES_BEFORE_END, 'end').reverse(),
      ...walk(page, end + 1, 1, LINES_AFTER_END, 'end'),
    ];
  });
  return { [Symbol.iterator]: () => ownLines(start < 0 ? [] : [atTitle, atEnd], isAside) };
}

/** At the top level, because V8 builds a prototype and a map for each generator function that is created. */
function* ownLines(parts: (() => Line[])[], isAside: (node: number) => boolean): Generator<Line> {
  for (const part of parts) for (const line of part()) if (!isAside(line.first)) yield line;
}

function weightedDistance({ place, distance }: Line): number {
  return place === 'above-title' ? distance * 3 + 2.5 : distance;
}

/** The first text of the content, from the page's start or from its end. */
export function firstKeptText(page: Page, kept: Uint8Array, step: 1 | -1): number {
  for (let node = step > 0 ? 0 : page.size - 1; node >= 0 && node < page.size; node += step) {
    if (kept[node] && page.tag(node) === Tag.Text && !page.has(node, Flag.Blank)) return node;
  }
  return -1;
}

function walk(page: Page, from: number, step: 1 | -1, most: number, place: Place): Line[] {
  const lines: Line[] = [];
  let nodes: number[] = [];
  let bytes = 0;
  let block = -1;
  let distance = 0;
  let paragraphs = 0;
  const endLine = (): void => {
    if (nodes.length === 0) return;
    const isParagraph = bytes > LONGEST_LINE_BYTES;
    // Only the first paragraph can open with the story's date.
    if (!isParagraph || (place === 'below-title' && paragraphs === 0)) {
      lines.push(new Line(page, step < 0 ? nodes.reverse() : nodes, place, distance, isParagraph));
    }
    if (isParagraph) paragraphs++;
    if (bytes > 3) distance++;
    nodes = [];
    bytes = 0;
  };
  for (let node = from; node > 0 && node < page.size && Math.abs(node - from) < MOST_NODES; node += step) {
    const tag = page.tag(node);
    const isText = tag === Tag.Text && !page.has(node, Flag.Blank | Flag.Inert);
    if (tag !== Tag.Br && !isText) continue;
    const own = isText ? blockOf(page, node) : -1;
    if (own !== block) endLine();
    if (distance >= most || paragraphs >= MOST_PARAGRAPHS) break;
    block = own;
    if (!isText) continue;
    nodes.push(node);
    bytes += trimmedSize(page, node);
  }
  endLine();
  return lines;
}

function trimmedSize({ bytes, columns }: Page, text: number): number {
  let start = columns.offsets[text];
  let stop = columns.stops[text];
  while (start < stop && bytes[start] <= 32) start++;
  while (stop > start && bytes[stop - 1] <= 32) stop--;
  return stop - start;
}

function blockOf(page: Page, node: number): number {
  let block = page.parent(node);
  while (!blockTags[page.tag(block)]) block = page.parent(block);
  return block;
}

/** The text that an element shows, on one line. Nothing if the element is too large to be a name or a title. */
export function shownText(page: Page, node: number, separator = ''): string | undefined {
  const end = page.end(node);
  if (end - node > 80) return undefined;
  const unseen = Flag.Inert | Flag.Noscript | (page.isHidden(node) ? 0 : Flag.Undisplayed | Flag.AriaHidden);
  let text = '';
  for (let inner = node + 1; inner < end; inner++) {
    const tag = page.tag(inner);
    if (tag === Tag.Button && text.trim() !== '') inner = page.end(inner) - 1;
    else if (tag !== Tag.Text) text += blockTags[tag] || tag === Tag.Br ? ' ' : '';
    else if (page.has(inner, Flag.Blank)) text += ' ';
    else if (!page.has(inner, unseen)) text += (text && separator) + page.textOf(inner);
  }
  return text.length > 4000 ? undefined : spaced(text);
}
