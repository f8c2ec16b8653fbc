import { unescape as percentDecode } from 'node:querystring';
import { isAssetPath } from '@pagemill/core';
import { compileGlob } from './glob.js';
import { hostOf, normalizeUrl } from './urls/normalize.js';
import { isTrap } from './urls/traps.js';

export interface ScopeOptions {
  /** The first URL, after its redirects. It is always admitted. */
  root: string;
  /** Globs on the path. With any, a URL must match one. One that starts with `!` excludes. */
  match?: readonly string[];
  exclude?: readonly string[];
  /** The most links between the root and a page. */
  depth?: number;
}

export interface Scope {
  /** Whether a crawl follows a link to `url`, found `depth` links from the root. */
  admits(url: string, depth: number): boolean;
}

/** Whether the globs let a normalised URL through. */
export function createPathFilter({ match = [], exclude = [] }: Omit<ScopeOptions, 'root'>): (url: string) => boolean {
  if (match.length + exclude.length === 0) return () => true;
  const positive = match.filter((glob) => !isNegated(glob));
  const wanted = positive.length > 0 ? pathMatcher(positive) : () => true;
  const unwanted = pathMatcher([...exclude, ...match.filter(isNegated).map((glob) => glob.slice(1))]);
  return (url) => {
    const [path] = url.slice(url.indexOf('/', 8)).split('?', 1);
    return wanted(path) && !unwanted(path);
  };
}

export function createScope({ root, depth: maxDepth, ...globs }: ScopeOptions): Scope {
  const first = normalizeUrl(root);
  const host = hostOf(first);
  const passesGlobs = createPathFilter(globs);
  return {
    admits(link, depth): boolean {
      const url = normalizeUrl(link);
      if (url === first) return true;
      if (maxDepth !== undefined && depth > maxDepth) return false;
      const [, linkHost, path, query] = /^https?:\/\/([^/]*)([^?]*)(.*)/.exec(url) ?? [];
      return linkHost === host && !isAssetPath(path) && passesGlobs(url) && !isTrap(path, query, depth);
    },
  };
}

function isNegated(glob: string): boolean {
  return /^!(?!\()/.test(glob);
}

function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matchers = globs.map((glob) => compileGlob(rooted(glob)));
  const matches = (path: string): boolean => matchers.some((matcher) => matcher(path));
  return (path) => {
    const decoded = percentDecode(path);
    return matches(decoded) || matches(decoded.endsWith('/') ? decoded.slice(0, -1) : `${decoded}/`);
  };
}

/** Takes a glob as people write it: as a whole URL, without its first slash, or as `*.html` for any folder. */
function rooted(glob: string): string {
  const path = percentDecode(glob.replace(/^https?:\/\/[^/]*/i, ''));
  if (path.startsWith('/')) return path;
  return path.startsWith('*') && !path.includes('/') ? `/**/${path}` : `/${path}`;
}
