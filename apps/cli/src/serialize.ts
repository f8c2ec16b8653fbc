import type { CrawledPage } from '@pagemill/use-cases';

const OWN_TAG = /<(?=\s*\/?\s*(?:page|title|url|pathname|extractor|content)(?![\w:.-]))/gi;

/** Only the `<` of these six tags is escaped, so that all other code and markup stays as it was. */
function tagged(name: string, text: string): string {
  return `<${name}>${text.replace(OWN_TAG, '&lt;')}</${name}>`;
}

/** A crawl's pages as tagged text or as a JSON array. */
export function serialize(crawled: CrawledPage[] | { pages: CrawledPage[] }, format: 'text' | 'json' = 'text'): string {
  const pages = Array.isArray(crawled) ? crawled : crawled.pages;
  if (format === 'json') return JSON.stringify(pages, null, 2);
  if (format !== 'text')
    throw Object.assign(new TypeError("the format is 'text' or 'json'"), { code: 'invalid-options' });
  const blocks = pages.map(({ title, url, pathname, content, metadata: { extractor } }) => {
    const fields = Object.entries({ title, url, pathname, extractor, content: `\n${content}\n` });
    return `<page>\n${fields.map(([name, text]) => tagged(name, text)).join('\n')}\n</page>`;
  });
  return blocks.join('\n\n');
}
