import { unescape as percentDecode } from 'node:querystring';
import { DEFAULTS } from '@pagemill/core';
import type { FetchOptions } from './options.js';

const MARKDOWN_FIRST = 'text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, text/plain;q=0.8, */*;q=0.5';

/** `cookies` are `name=value` pairs, and replace those of the same name in a `Cookie` header of the user's. */
export function requestHeaders(url: URL, options: FetchOptions, cookies: string[] = []): Record<string, string> {
  const headers: Record<string, string> = {
    'user-agent': options.userAgent ?? DEFAULTS.userAgent,
    accept: options.accept ?? MARKDOWN_FIRST,
    'accept-encoding': 'gzip, deflate, br',
  };
  if (url.username || url.password) {
    headers.authorization = `Basic ${Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64')}`;
  }
  if (options.validators?.etag) headers['if-none-match'] = options.validators.etag;
  if (options.validators?.lastModified) headers['if-modified-since'] = options.validators.lastModified;
  for (const [name, value] of Object.entries(options.headers ?? {})) headers[name.toLowerCase()] = value;
  if (cookies.length > 0) {
    const nameOf = (pair: string): string => pair.split('=')[0].trim();
    const names = new Set(cookies.map(nameOf));
    const own = headers.cookie?.split(/;\s*/).filter((pair) => pair && !names.has(nameOf(pair))) ?? [];
    headers.cookie = [...own, ...cookies].join('; ');
  }
  return headers;
}

/** A browser's headers, under those that every request of ours has and the user's own. */
export function relayedHeaders(url: URL, sent: Record<string, string>, options: FetchOptions): Record<string, string> {
  const own = Object.entries(sent).map(([name, value]) => [name.toLowerCase(), value]);
  const { accept = '*/*', cookie, ...others } = Object.fromEntries(own);
  return { ...others, ...requestHeaders(url, { ...options, accept }, cookie?.split('; ')) };
}

/** The name by which robots.txt and `X-Robots-Tag` address a user agent, in lower case. */
export function productToken(userAgent: string): string {
  const match = /compatible;\s*([\w-]+)/i.exec(userAgent) ?? /[\w-]+/.exec(userAgent);
  return (match?.[1] ?? match?.[0] ?? '').toLowerCase();
}
