import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { bytesOf, loadPages } from '../pages.js';

const AT_ONCE = 16;

/**
 * `count` gzipped pages, of which no two are alike. After the labelled pages come copies of them, with the number of the
 * copy at the end of the title and of each paragraph. A `nonce` goes on a script, where it changes no content.
 */
export async function distinctPages(count: number, nonce?: string): Promise<Buffer[]> {
  const pages = loadPages();
  const bodyAt = (index: number): Buffer | Promise<Buffer> => {
    const page = pages[index % pages.length];
    const copy = Math.floor(index / pages.length);
    if (copy === 0 && nonce === undefined) return page.gzipped;
    // Latin-1 leaves the bytes of any charset as they are.
    let html = bytesOf(page).toString('latin1');
    if (copy > 0) html = html.replace(/<\/(?:title|p)>/gi, ` ${copy}$&`);
    if (nonce !== undefined) html += `<script nonce="${nonce}"></script>`;
    return promisify(gzip)(Buffer.from(html, 'latin1'));
  };
  const bodies: Buffer[] = [];
  while (bodies.length < count) {
    const length = Math.min(AT_ONCE, count - bodies.length);
    bodies.push(...(await Promise.all(Array.from({ length }, (_, offset) => bodyAt(bodies.length + offset)))));
  }
  return bodies;
}
