import type { Head } from './metadata/head.js';
import { webUrl } from './metadata/values.js';
import type { Refresh } from './refresh.js';
import { hashOf } from './scan/hash.js';
import { decodeAttribute, type Page } from './scan/page.js';
import { Tag } from './scan/tags.js';

const hrefHash = hashOf('href');
const relHash = hashOf('rel');
const srcHash = hashOf('src');

/**
 * Everywhere that the whole page leads: links, frames, its next page and a meta refresh. They are resolved on demand,
 * which may be after the page is released.
 */
export function outlinksOf(page: Page, { nofollow, base }: Head, refresh?: Refresh): () => string[] {
  if (nofollow) return () => [];
  const references: string[] = [];
  for (let node = 1; node < page.size; node++) {
    const tag = page.tag(node);
    if (tag === Tag.A || tag === Tag.Area || (tag === Tag.Link && page.rawAttribute(node, relHash) === 'next')) {
      references.push(page.rawAttribute(node, hrefHash));
    } else if (tag === Tag.Frame || tag === Tag.Iframe) references.push(page.rawAttribute(node, srcHash));
  }
  return () => followable([refresh?.url, ...[...new Set(references)].map(decodeAttribute)], base);
}

/** Absolute http(s) URLs without fragments, each once, in the order given. */
export function followable(references: Iterable<string | undefined>, base: string): string[] {
  const urls = new Set<string>();
  for (const reference of references) {
    if (reference?.startsWith('#')) continue;
    const url = webUrl(reference, base);
    if (url) urls.add(url.href.split('#', 1)[0]);
  }
  return [...urls];
}
