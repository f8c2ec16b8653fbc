import { parseUrl } from '../urls/parse.js';

const BULLET = /^(?:[-*+•]|\d{1,9}[.)])\s+/;
const NOTE = /\s(?:#|\/\/\s|[-–—|]\s|\([^()]*\)$)/;
const BEFORE_URL = /[\s,;](?=["'<]?https?:\/\/)/gi;

/** What a path with a space in it ends with, as `/files/annual report.pdf` does. */
const FILE_ENDING = /\.(?:pdf|html?|md|txt|aspx?|php)$/i;

/** The URLs of a line of a plain list, or undefined if it is anything else. */
export function urlsOfLine(line: string): string[] | undefined {
  if (line.startsWith('"') && line.includes('\\')) return urlsOfJsonString(line);
  const simple = !/[\s,;]/.test(line) && parseUrl(line);
  if (simple) return [simple];
  const urls: string[] = [];
  const entry = line.trim().replace(BULLET, '').split(NOTE, 1)[0];
  for (const part of splitUrls(entry)) {
    const text = withoutTrailingDelimiters(part);
    const bare = text.replace(/^["'<]\s+|\s["'>]$/g, '');
    const space = bare.search(/\s/);
    const inFileName = FILE_ENDING.test(bare) && /[^/:]\/[^/]/.test(bare.slice(0, space));
    const url = space < 0 || inFileName ? parseUrl(text) : undefined;
    if (!url) return undefined;
    urls.push(url);
  }
  return urls;
}

/** Cuts a line before each URL. In a query, a bare comma is not enough, as `?next=a,https://b` is one URL. */
function splitUrls(line: string): string[] {
  const parts: string[] = [];
  let start = 0;
  let query = line.indexOf('?');
  for (const { index, 0: separator } of line.matchAll(BEFORE_URL)) {
    if (query >= 0 && query < start) query = line.indexOf('?', start);
    if (query >= 0 && query < index && /[,;]/.test(separator) && !/["']/.test(line[index - 1])) continue;
    parts.push(line.slice(start, index));
    start = index + 1;
  }
  return [...parts, line.slice(start)];
}

function urlsOfJsonString(line: string): string[] | undefined {
  try {
    const url = parseUrl(JSON.parse(withoutTrailingDelimiters(line)));
    return url ? [url] : undefined;
  } catch {
    return undefined;
  }
}

function withoutTrailingDelimiters(text: string): string {
  let end = text.length;
  while (end > 0 && /[\s,;]/.test(text[end - 1])) end--;
  return text.slice(0, end);
}
