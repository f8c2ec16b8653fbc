/** Which of a page's requests are made. */
import { getDomain } from 'tldts';

export interface PageRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: Uint8Array;
  /** Chromium's resource type, but `Frame` for a document that is not the page itself. */
  type: string;
}

/** What can shape a page's text. Workers' scripts and CORS preflights come as `Other`. */
const NEEDED_TYPES = new Set(['Script', 'Stylesheet', 'XHR', 'Fetch', 'Frame', 'Preflight', 'Other']);
/** Pages read with POST too, as from GraphQL. The other methods only change things. */
const READING_METHODS = new Set(['GET', 'HEAD', 'OPTIONS', 'POST']);
const UNNEEDED_ANSWER = /^(?:image\/|text\/event-stream)/;

export function isSameSite(one: URL, other: URL): boolean {
  const siteOf = ({ hostname }: URL): string => getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
  return siteOf(one) === siteOf(other);
}

export function isNeeded({ method, headers, type }: PageRequest, url: URL, page: URL): boolean {
  if (!/^https?:$/.test(url.protocol) || !NEEDED_TYPES.has(type) || !READING_METHODS.has(method)) return false;
  const sent = new Headers(headers);
  const isPrefetch = sent.has('sec-purpose') || sent.has('purpose');
  if (isPrefetch || UNNEEDED_ANSWER.test(sent.get('accept') ?? '')) return false;
  return type !== 'Frame' || (method === 'GET' && isSameSite(url, page));
}

/** Scripts and style sheets are the same for a site's every page. */
export function isShared({ method, type }: PageRequest): boolean {
  return method === 'GET' && (type === 'Script' || type === 'Stylesheet');
}
