import { decodeHTMLStrict } from 'entities/decode';

const LONGEST_VALUE = 2000;

/** Template syntax that reached the page unfilled, and what programs print for nothing. */
const PLACEHOLDER =
  /^(?:[$#%]?\{[\w.:| -]*\}|<%.*%>|[#$@]\w+\.[\w.]+|%\w+%|__[A-Z_]+__|\[(?:[a-z]+[:_][\w:-]+|title|author|description|object Object)\]|undefined|null|NaN|n\/a|untitled(?: document)?)$/i;
const INNER_PLACEHOLDER = /\{\{[^{}]*\}\}|%%\w+%%/;
const MARKUP = /<\/(?:a|p|b|i|em|strong|span|div|sup|sub|h\d)>|<br ?\/?>/i;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const INVISIBLE = /[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]/g;

/** One line of text fit for a metadata field, or nothing. */
export function cleanValue(value: unknown): string | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  let text = value.slice(0, LONGEST_VALUE);
  // JSON-LD is not entity-decoded by the parser, and many templates escape an attribute twice.
  if (text.includes('&')) text = decodeHTMLStrict(text);
  if (text.includes('<') && MARKUP.test(text))
    text = text.replace(/<(?:br|\/p)\b[^<>]*>/gi, ' ').replace(/<\/?[a-z][^<>]*>/gi, '');
  text = spaced(text.replace(INVISIBLE, ''));
  if (value.length > LONGEST_VALUE) text = text.replace(/[\ud800-\udbff]$/, '');
  return text === '' || PLACEHOLDER.test(text) || INNER_PLACEHOLDER.test(text) ? undefined : text;
}

export function spaced(text: string): string {
  return (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, ' ') : text).trim();
}

/** Letters and digits only, in lower case: two spellings of one name have one key. */
export function keyOf(text: string): string {
  // Plain ranges compile far faster than Unicode properties, which matters to a one-page command.
  return text.toLowerCase().replace(/[^a-z0-9\xdf-\u1fff\u3040-\ud7ff]+/g, '');
}

/** An absolute http(s) URL without credentials, or nothing. */
export function webUrl(reference: string | undefined, base: string): URL | undefined {
  if (!reference || reference.length > 8192) return undefined;
  // A base is parsed anew on each call, needed or not.
  const url = URL.parse(reference, reference.startsWith('https://') ? undefined : base);
  if (!url || (url.protocol !== 'https:' && url.protocol !== 'http:')) return undefined;
  if (url.username || url.password) url.username = url.password = '';
  return url;
}

/** A BCP 47 tag in its usual case, from `de_de`, `EN-us` or `fr, en`. */
export function languageTag(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  const match = /^\s*([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?![a-z0-9])/i.exec(value.slice(0, 40));
  if (!match || /^(?:und|zxx)$/i.test(match[1])) return undefined;
  const [, language, script, region] = match;
  return [
    language.toLowerCase(),
    script && script[0].toUpperCase() + script.slice(1).toLowerCase(),
    region?.toUpperCase(),
  ]
    .filter(Boolean)
    .join('-');
}
