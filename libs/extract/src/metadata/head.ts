import type { Page } from '../scan/page.js';
import { cleanValue, webUrl } from './values.js';

/** What a page declares in `title`, `base` and `meta` elements. */
export interface Head {
  title: string | undefined;
  /** What relative URLs resolve against. */
  base: string;
  noindex: boolean;
  nofollow: boolean;
  /** The first usable value among the `meta` elements with these names, tried in order. */
  first(names: readonly string[]): string | undefined;
  all(name: string): string[];
}

export function readHead(page: Page, url: URL): Head {
  const { metas, titles, bases } = page.landmarks;
  const byName = new Map<string, number[]>();
  for (const node of metas) {
    const property = page.attribute(node, 'property');
    const name = page.attribute(node, 'name');
    for (const key of [property, name === property ? undefined : name]) if (key) add(key, node);
    if (!property && !name) add(page.attribute(node, 'http-equiv') ?? '', node);
  }
  function add(name: string, node: number): void {
    const key = name.trim().toLowerCase();
    const nodes = byName.get(key);
    if (nodes) nodes.push(node);
    else byName.set(key, [node]);
  }
  const contentOf = (node: number): string | undefined => cleanValue(page.attribute(node, 'content'));
  const all = (name: string): string[] => byName.get(name)?.flatMap((node) => contentOf(node) ?? []) ?? [];
  const first = (names: readonly string[]): string | undefined => {
    for (const name of names) {
      for (const node of byName.get(name) ?? []) {
        const value = contentOf(node);
        if (value) return value;
      }
    }
    return undefined;
  };

  // The `none` of `max-image-preview: none` is not a directive.
  const robots = [...all('robots'), ...all('pagemill')]
    .join()
    .toLowerCase()
    .replace(/: */g, ':')
    .split(/[\s,;]+/);
  const baseHref = bases.map((node) => page.attribute(node, 'href')).find((href) => href !== undefined);
  return {
    title: titles.length > 0 ? cleanValue(page.textOf(titles[0])) : undefined,
    base: (webUrl(baseHref, url.href) ?? url).href,
    noindex: robots.includes('noindex') || robots.includes('none'),
    nofollow: robots.includes('nofollow') || robots.includes('none'),
    first,
    all,
  };
}
