import { type Rendering, renderMarkdown } from '../render/index.js';
import type { Page } from '../scan/page.js';
import { scan } from '../scan/scan.js';
import { select } from '../select/select.js';
import type { ReadContext } from './reader.js';

let latest: Page | undefined;

/** Scans a page, and returns a way to have it later: a page's table lasts only until the next scan. */
export function holdPage(utf8: Buffer): () => Page {
  latest = undefined;
  let page = scan(utf8);
  latest = page;
  return () => {
    // Not from `utf8`, which may be the caller's buffer and hold something else by now.
    if (latest !== page) page = holdPage(Buffer.from(page.latin1.toString(), 'latin1'))();
    return page;
  };
}

/** Renders HTML that is all content. Other formats come through here, so escaping and cleaning are written once. */
export function renderWhole(html: string, { url, limits }: ReadContext, baseUrl: string = url.href): Rendering {
  const page = holdPage(Buffer.from(html))();
  const selection = select(page, { url: baseUrl, scope: [0] });
  return renderMarkdown(page, selection, { baseUrl, maxOutputBytes: limits.maxOutputBytes });
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
}
