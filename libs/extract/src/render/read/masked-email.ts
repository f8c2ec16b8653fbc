import type { Page } from '../../scan/page.js';

const MASKED_PATH = '/cdn-cgi/l/email-protection';
const ADDRESS = /^(?!git@)[^@\s]+@(?:[\w-]+\.)+[a-z]{2,}(?:\?.*)?$/i;
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif|[cm]?js|ts|css|json|tgz|gz|service|socket|timer|x)$/i;

/** A CDN masks these links with a new key for each request, so they lead nowhere and never come out the same. */
export function isMaskedLink(href: string): boolean {
  return href.includes(MASKED_PATH);
}

/**
 * The text that a CDN masked for its `@`, such as a package's version or a file's name. A real address stays masked, as
 * the site meant it to.
 */
export function unmaskedText(page: Page, node: number, classes: string): string | undefined {
  if (!classes.includes('__cf_email__')) return undefined;
  const [key, ...bytes] = Buffer.from(page.attribute(node, 'data-cfemail') ?? '', 'hex');
  const text = Buffer.from(bytes.map((byte) => byte ^ key)).toString();
  return !text.includes('@') || (ADDRESS.test(text) && !FILE_NAME.test(text)) ? undefined : text;
}
