import { spaced } from '../metadata/values.js';
import { Flag, hiddenFlags, type Page } from '../scan/page.js';
import { blockTags, Tag, tagSet } from '../scan/tags.js';

/** A page with more prose than this has something to say, whatever its title. Counts leave out white space. */
const MOST_PROSE = 1700;

/** What is in `noscript` counts: it is what a visitor without scripts is shown. */
const unseenFlags = hiddenFlags & ~Flag.Noscript;
export const chromeTags: Uint8Array = tagSet('nav footer aside button label select');
const quotingTags = tagSet('pre code blockquote q');

/** What a short page says outside its navigation. */
export interface Notice {
  /** The parts of the title, and the first heading. */
  titles: string[];
  /** Without quotations and code. */
  sentences: string[];
  /** How much of its text is in links, and how much is not. */
  linkText: number;
  prose: number;
  /** How much of the prose is the first heading. */
  heading: number;
  hasPassword: boolean;
  hasMedia: boolean;
}

/** How much prose is left without the heading and the sentences that match. */
export function spareProse({ prose, heading, sentences }: Notice, words: RegExp): number {
  return sentences.reduce((left, sentence) => (words.test(sentence) ? left - sizeOf(sentence) : left), prose - heading);
}

/** Nearly every page is cleared here, by its first paragraphs, with nothing decoded. Counts bytes, until past `most`. */
export function roughProseOf(page: Page, most: number): number {
  const { bytes, columns } = page;
  let size = 0;
  for (let node = 1; node < page.size; node++) {
    const tag = page.tag(node);
    if (chromeTags[tag]) node = page.end(node) - 1;
    else if (tag === Tag.Text && !page.has(node, unseenFlags | Flag.Link | Flag.Blank)) {
      // The sign of the difference counts a byte with no branch, which every space would mispredict.
      for (let at = columns.offsets[node], stop = columns.stops[node]; at < stop; at++) size += (32 - bytes[at]) >>> 31;
      if (size > most) return size;
    }
  }
  return size;
}

export function readNotice(page: Page, titles: string[], heading: number): Notice | undefined {
  const notice: Notice = {
    titles,
    sentences: [],
    prose: 0,
    heading: 0,
    linkText: 0,
    hasPassword: false,
    hasMedia: false,
  };
  let text = '';
  let quotedUntil = 0;
  for (let node = 1; node < page.size; node++) {
    const tag = page.tag(node);
    // A label may hold its input.
    if (tag === Tag.Label) notice.hasPassword ||= [node + 1, node + 2, node + 3].some((near) => isPassword(page, near));
    if (page.has(node, unseenFlags) || chromeTags[tag] || isChromeBox(page, node)) node = page.end(node) - 1;
    else if (tag === Tag.Text) {
      const words = page.textOf(node).replace(/\s+/g, ' ');
      const size = sizeOf(words);
      if (page.has(node, Flag.Link)) notice.linkText += size;
      else notice.prose += size;
      const isHeading = heading >= 0 && node > heading && node < page.end(heading);
      if (isHeading && !page.has(node, Flag.Link)) notice.heading += size;
      if (node >= quotedUntil && !isHeading) text += words.toLowerCase();
      if (notice.prose > MOST_PROSE || notice.linkText > MOST_PROSE * 10) return undefined;
    } else if (quotingTags[tag]) quotedUntil = Math.max(quotedUntil, page.end(node));
    else if (blockTags[tag] || tag === Tag.Br) text += '\n';
    else if (tag === Tag.Img || tag === Tag.Video) notice.hasMedia ||= !page.has(node, Flag.Noscript);
    else notice.hasPassword ||= isPassword(page, node);
  }
  notice.sentences = text
    .split(/\n|(?<=[.!?。])\s/)
    .map(spaced)
    .filter(Boolean);
  return notice;
}

export function sizeOf(text: string): number {
  return text.replaceAll(' ', '').length;
}

function isPassword(page: Page, node: number): boolean {
  return node < page.size && page.tag(node) === Tag.Input && /^password$/i.test(page.attribute(node, 'type') ?? '');
}

function isChromeBox(page: Page, node: number): boolean {
  if (page.tag(node) !== Tag.Div || page.end(node) - node > page.size / 2) return false;
  const names = `${page.classOf(node)} ${page.attribute(node, 'id')}`;
  return /cookie|consent|footer|navbar|sidebar/i.test(names) && !/(?:has|with|no)-|content|main/.test(names);
}
