import { isUtf8 } from 'node:buffer';
import { addCookies, type Cookies } from './cookies.js';
import {
  type Failure,
  type FetchReason,
  failure,
  lastingFailure,
  type Redirect,
  TRUNCATED,
  type Validators,
} from './fetched.js';
import { MAX_WAIT_MS } from './options.js';
import { productToken } from './request-headers.js';
import { httpUrl, publicUrl } from './urls.js';

export type ResponseHeaders = Record<string, string | string[] | undefined>;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

const STATUSES: Record<number, [FetchReason, string]> = {
  401: ['unauthorized', 'the page needs a login'],
  403: ['forbidden', 'access is forbidden'],
  404: ['not-found', 'the page was not found'],
  408: ['timeout', 'the server gave up waiting'],
  410: ['gone', 'the page is gone'],
  429: ['rate-limited', 'the server asks for fewer requests'],
};

/** Headers by which Cloudflare, AWS WAF and Vercel mark a challenge, whatever its status. */
const CHALLENGE_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated'];

/** `X-Robots-Tag` directives that take a value, and so look like the name of a user agent. */
const VALUED_DIRECTIVES = /^(?:max-|unavailable_after)/;

const MAX_VALIDATOR_LENGTH = 512;

/** A header's value; the last one, if it was repeated. */
export function header(headers: ResponseHeaders, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.at(-1) : value;
}

/** Of several, the last one counts. As in the Fetch standard, it inherits the charset of an earlier one of its type. */
export function contentTypeOf(headers: ResponseHeaders): string | undefined {
  const value = headers['content-type'];
  if (!Array.isArray(value) && !value?.includes(',')) return value;
  const types = `${value}`.match(/(?:[^,"]|"[^"]*")+/g)?.filter((type) => type.includes('/')) ?? [];
  const essence = (type = ''): string => type.split(';')[0].trim().toLowerCase();
  const last = types.at(-1);
  return (types.findLast((type) => essence(type) === essence(last) && /;\s*charset=/i.test(type)) ?? last)?.trim();
}

/** What the status and headers say about a response, or undefined where its body is the page. */
export function statusOutcome(
  status: number,
  headers: ResponseHeaders,
  url: URL,
  cookies?: Cookies,
): Redirect | Failure | undefined {
  if (CHALLENGE_HEADERS.some((name) => /challenge|captcha/i.test(header(headers, name) ?? ''))) {
    const message = `the site answered with a bot challenge (HTTP ${status})`;
    return failure('bot-challenge', message, { status });
  }
  if (status === 206) return isWholeRange(header(headers, 'content-range')) ? undefined : TRUNCATED;
  if (status < 300) return undefined;
  if (REDIRECTS.has(status)) return redirect(status, headers, url, cookies);
  if (status === 407) return { ...lastingFailure('proxy', 'the proxy needs a login (HTTP 407)'), status };
  const [reason, what] =
    STATUSES[status] ??
    (status >= 500 && status < 600
      ? (['server-error', 'the server failed'] as const)
      : (['http-error', 'the server gave no page'] as const));
  const refused = failure(reason, `${what} (HTTP ${status})`, { status });
  if (refused.kind === 'retry') {
    const afterMs = retryAfter(headers);
    if (afterMs !== undefined) refused.afterMs = afterMs;
    if (status === 429 || status === 503) refused.host = 'throttled';
  }
  return refused;
}

function isWholeRange(range = ''): boolean {
  const match = /^bytes 0-(\d+)\/(\d+)$/.exec(range);
  return match !== null && Number(match[1]) + 1 === Number(match[2]);
}

function redirect(status: number, headers: ResponseHeaders, base: URL, sent?: Cookies): Redirect | Failure {
  const location = header(headers, 'location');
  if (!location) return failure('bad-redirect', `the redirect names no location (HTTP ${status})`);
  const target = httpUrl(escapeRawBytes(location), base);
  if (!target) return failure('bad-redirect', `the redirect does not lead to an http(s) URL (HTTP ${status})`);
  const cookies = addCookies(sent, base, headers['set-cookie']);
  return { kind: 'redirect', location: publicUrl(target), permanent: status === 301 || status === 308, cookies };
}

/** Headers arrive as Latin-1, but servers put raw UTF-8 in a location. Other bytes are sent back as they came. */
function escapeRawBytes(location: string): string {
  const bytes = Buffer.from(location, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

function retryAfter(headers: ResponseHeaders): number | undefined {
  const value = header(headers, 'retry-after')?.trim();
  if (!value) return undefined;
  // A date is measured on the server's clock, which may differ from ours.
  const waitMs = /^-?\d+(?:\.\d+)?$/.test(value)
    ? Number(value) * 1000
    : httpDate(value) - (httpDate(header(headers, 'date') ?? '') || Date.now());
  return Number.isNaN(waitMs) ? undefined : Math.min(Math.max(Math.ceil(waitMs), 0), MAX_WAIT_MS);
}

/** The asctime form names no zone, and means GMT. */
function httpDate(value: string): number {
  return /\d:\d\d/.test(value) ? Date.parse(/\d:\d\d \d{4}$/.test(value) ? `${value} GMT` : value) : Number.NaN;
}

/** The `Refresh` header, whose URL may hold raw bytes as a location may. */
export function refreshOf(headers: ResponseHeaders): string | undefined {
  const value = header(headers, 'refresh');
  return value && escapeRawBytes(value);
}

export function validatorsOf(headers: ResponseHeaders): Validators {
  const validators: Validators = {};
  const etag = header(headers, 'etag');
  const lastModified = header(headers, 'last-modified');
  if (etag && etag.length <= MAX_VALIDATOR_LENGTH) validators.etag = etag;
  if (lastModified && lastModified.length <= MAX_VALIDATOR_LENGTH) validators.lastModified = lastModified;
  return validators;
}

/** Reads `X-Robots-Tag`. After `name:`, the rest of that header line is for the named user agent alone. */
export function robotsTag(headers: ResponseHeaders, userAgent: string): { noindex: boolean; nofollow: boolean } {
  const found = { noindex: false, nofollow: false };
  for (const line of [headers['x-robots-tag'] ?? []].flat()) {
    let forUs = true;
    for (const part of line.toLowerCase().split(',')) {
      const [, name, rest = part] = /^\s*([a-z_*][\w-]*)\s*:(.*)/.exec(part) ?? [];
      if (name && VALUED_DIRECTIVES.test(name)) continue;
      if (name) forUs = name === '*' || name === 'robots' || name === productToken(userAgent);
      found.noindex ||= forUs && /\b(?:noindex|none)\b/.test(rest);
      found.nofollow ||= forUs && /\b(?:nofollow|none)\b/.test(rest);
    }
  }
  return found;
}
