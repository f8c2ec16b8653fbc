import type { Page } from '../../scan/page.js';
import { Tag } from '../../scan/tags.js';

const UNTIDY = /[^ -~\xa1-\xac\xae-\u167f\u2010-\u2027\u2030-\u205e\u20a0-\u2fff\u3001-\ufefe\uff00-\uffff]| {2}/;
const SPACES = /\s{2,}|[^\S ]/g;
/** Control characters, which a terminal would obey, and the invisible hints that would split a word in an index. */
const UNSEEN = /[^\t-\r -~\xa0-\xac\xae-\u200a\u200c-\u205f\u2061-\ufefe\uff00-\uffff]/g;
const CONTROL = /[^\t\n -~\xa0-\uffff]/g;

/** Chinese and Japanese, which put no spaces between words. Korean does. */
const UNSPACED = '[\u2e80-\u30ff\u31f0-\u9fff\uf900-\ufaff\uff00-\uff9f]';
const WRAPPED_LINE = new RegExp(`(?<=${UNSPACED})[ \\t\\r]*\\n[ \\t\\r\\n]*(?=${UNSPACED})`, 'g');

/** Takes out the line breaks that only wrap the source of a script with no spaces. */
export function unwrap(text: string): string {
  return text.includes('\n') ? text.replace(WRAPPED_LINE, '') : text;
}

/** Text as a browser lays it out: each run of white space is one space. The ends are not trimmed. */
export function collapse(text: string): string {
  return UNTIDY.test(text) ? unwrap(text).replace(UNSEEN, '').replace(SPACES, ' ') : text;
}

/** Preformatted text, with Unix line ends and nothing that a terminal would obey. */
export function withoutControls(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(CONTROL, '');
}

/** The trimmed text of an element that is small enough to be a label. Nested elements may all ask, at little cost. */
export function shortText(page: Page, element: number): string | undefined {
  const end = page.end(element);
  if (end - element > 24) return undefined;
  const { offsets, stops } = page.columns;
  let bytes = 0;
  for (let node = element + 1; node < end; node++)
    if (page.tag(node) === Tag.Text) bytes += stops[node] - offsets[node];
  return bytes > 400 ? undefined : collapse(page.textOf(element)).trim();
}
