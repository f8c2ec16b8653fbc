import { decodeHTML } from 'entities/decode';
import { Flag, type Page } from '../scan/page.js';
import { Tag } from '../scan/tags.js';
import { readLinkedData } from './json-ld.js';

/** A headline, a byline and a caption come to less than this. */
const MOST_SHOWN_BYTES = 400;
const MARKUP = /<\/(?:p|div|h\d|li)>|<br\b[^<>]*>/gi;

/** The paragraphs that a page's JSON-LD gives as its article, where its content has little more than the headline. */
export function declaredBodyOf(page: Page, kept: Uint8Array | undefined, url: URL): string[] {
  const { offsets, stops } = page.columns;
  let shownBytes = 0;
  for (let node = 1; kept && node < page.size; node++) {
    if (!kept[node] || page.tag(node) !== Tag.Text || page.has(node, Flag.Blank)) continue;
    shownBytes += stops[node] - offsets[node];
    if (shownBytes > MOST_SHOWN_BYTES) return [];
  }
  const scripts = page.landmarks.jsonLd.map((node) => page.textOf(node));
  const { body = '' } = readLinkedData(scripts, url.pathname);
  const lines = body.replace(MARKUP, '\n');
  const text = decodeHTML(lines === body ? body : lines.replace(/<\/?[a-z][^<>]*>/gi, ''));
  // A shorter body is one that the page shows already.
  return Buffer.byteLength(text) > Math.max(2 * shownBytes, MOST_SHOWN_BYTES / 2) ? text.split('\n') : [];
}
