import { type Rendering, renderMarkdown } from '../render/index.js';
import type { Page } from '../scan/page.js';
import { scan } from '../scan/scan.js';
import { select } from '../select/select.js';
import type { ReadContext } from './reader.js';

/** Scans HTML that a reader has written, and lends the page to `read`. */
export function withPage<Value>(html: string, read: (page: Page) => Value): Value {
  const page = scan(Buffer.from(html));
  try {
    return read(page);
  } finally {
    page.release();
  }
}

/** Renders HTML that is all content. Other formats come through here, so escaping and cleaning are written once. */
export function renderWhole(html: string, { url, limits }: ReadContext, baseUrl: string = url.href): Rendering {
  return withPage(html, (page) => {
    const selection = select(page, { url: baseUrl, scope: [0] });
    return renderMarkdown(page, selection, { baseUrl, maxOutputBytes: limits.maxOutputBytes });
  });
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
}
