import { ExtractError } from './errors.js';
import { webUrl } from './metadata/values.js';
import { Flag, type Page } from './scan/page.js';

/** A page that waits longer than this means to be read. */
const LONGEST_PROMPT_SECONDS = 10;
const REFRESH = /^\s*([\d.]+)\s*(?:[;,]\s*)?(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;

/** Where a `Refresh` header or a meta refresh sends the visitor, and after how long. */
export interface Refresh {
  url: string;
  seconds: number;
}

/** A page that does nothing but send its visitor on, at once. To `readPage` that is a redirect. */
export class RefreshError extends ExtractError {
  constructor(readonly refresh: Refresh) {
    super('no-content', 'The page only redirects to another with a meta refresh');
  }
}

/** The header, or else the first meta refresh that a browser with scripts would obey. */
export function refreshOf(page: Page, header: string | undefined, url: URL, base: string): Refresh | undefined {
  if (header !== undefined && REFRESH.test(header)) return parseRefresh(header, url, url.href);
  for (const meta of page.landmarks.metas) {
    const isRefresh = page.attribute(meta, 'http-equiv')?.trim().toLowerCase() === 'refresh';
    if (!isRefresh || page.has(meta, Flag.Noscript | Flag.Inert)) continue;
    const value = page.attribute(meta, 'content') ?? '';
    if (REFRESH.test(value)) return parseRefresh(value, url, base);
  }
  return undefined;
}

/** Gives nothing for a page that only reloads itself. */
export function parseRefresh(value: string, own: URL, base: string): Refresh | undefined {
  const [, delay, ...references] = REFRESH.exec(value) ?? [];
  const url = webUrl(references.join('').trim(), base)?.href.split('#', 1)[0];
  if (url === undefined || url === own.href.split('#', 1)[0]) return undefined;
  return { url, seconds: Number.parseFloat(delay) || 0 };
}

export function isPrompt({ seconds }: Refresh): boolean {
  return seconds <= LONGEST_PROMPT_SECONDS;
}
