import { redactUrl } from './redact.js';
import { withoutTracking } from './tracking.js';

/** A URL that no step below would change. Its last label starts with a letter, so its host is no IP address. */
const PLAIN = /^https?:\/\/(?:[a-z\d-]+\.)*[a-z][a-z\d-]*\/[\w\-.~/,+=:@]*$/;
/** As in `example.com.`, which is the same host. */
const ROOT_DOT = /(?<=[^.])\.(?=(?::\d+)?$)/;
const STRAY_PERCENT = /%(?![\da-f]{2})/i;

export function isPlainUrl(url: string): boolean {
  return PLAIN.test(url) && !url.includes('/.') && !url.includes('xn--');
}

/**
 * A document's identity. Keys are made from it, so a change here is a change of the corpus format. It keeps whatever
 * a server may tell apart: the scheme, `www`, the case of the path, a trailing slash, and the order of parameters.
 */
export function normalizeUrl(url: string): string {
  if (isPlainUrl(url)) return url;
  let parsed: URL;
  try {
    parsed = new URL(url);
  } catch {
    return redactUrl(url);
  }
  // Versions of Node differ on whether these two are escaped in a path.
  const path = parsed.pathname.replaceAll('^', '%5E').replaceAll('|', '%7C');
  const host = parsed.host.replace(ROOT_DOT, '');
  const normal = `${parsed.protocol}//${host}${withoutTracking(normalizeEscapes(path + parsed.search))}`;
  // Taking out a session can uncover a dot segment.
  return path.includes(';') && !normal.includes(path) && normal !== url ? normalizeUrl(normal) : normal;
}

/** RFC 3986, section 6.2.2: unreserved characters bare, other escapes in upper case. */
function normalizeEscapes(text: string): string {
  // After a stray percent sign, decoding could spell a new escape.
  if (!text.includes('%') || STRAY_PERCENT.test(text)) return text;
  return text.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w\-.~]/.test(character) ? character : escaped.toUpperCase();
  });
}

/** The host, with its port unless that is the default. Empty for what is no URL. */
export function hostOf(url: string): string {
  const plain = /^https?:\/\/((?:[a-z\d-]+\.)*[a-z][a-z\d-]*)\//.exec(url);
  if (plain) return plain[1];
  try {
    return new URL(url).host.replace(ROOT_DOT, '');
  } catch {
    return '';
  }
}

/** To people, a host with `www.` and without it is one site. */
export function hostWithoutWww(url: string): string {
  return hostOf(url).replace(/^www\./, '');
}
