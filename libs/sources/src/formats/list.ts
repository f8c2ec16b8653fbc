import type { Findings } from '../findings.js';
import { parseUrl } from '../urls/parse.js';
import { isRemark, lineParser } from './lines.js';
import { linkOfLine } from './markdown.js';
import { hasEnoughUrls, PROSE, type Sniff, type TextParser, textReader } from './reader.js';

const BULLET = /^(?:[-*+•]|\d{1,9}[.)])\s+/;
const NOTE = /\s(?:#|\/\/\s|[-–—|]\s|\([^()]*\)$)/;
const BEFORE_URL = /[\s,;](?=["'<]?https?:\/\/)/gi;
/** What a path with a space in it ends with, as `/files/annual report.pdf` does. */
const FILE_ENDING = /\.(?:pdf|html?|md|txt|aspx?|php)$/i;
const HEADING =
  /^(?:[\p{L}\d]+[ _-]){0,3}(?:ur[li]s?|links?|loc|href|address(?:es)?|(?:web ?)?(?:sites?|pages?)|domains?):?$/iu;

/** Whether a cell or a line is the heading of a column of URLs. `not a url` is a mistake, not a heading. */
export function isUrlHeading(text: string, column?: string): boolean {
  const bare = text.replace(/["',;]/g, '').trim();
  if (bare.toLowerCase() === column?.trim().toLowerCase()) return true;
  return (
    bare.length < 60 &&
    HEADING.test(bare) &&
    !/\b(?:not?|an?|bad|invalid|broken|malformed)\b/i.test(bare.replaceAll('_', ' '))
  );
}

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

export const sniff: Sniff = (sample) => {
  const { lines, entries, column } = sample;
  const withUrls = entries.filter((line) => urlsOfLine(line) !== undefined).length;
  if (entries.length > 0 && !hasEnoughUrls(sample, withUrls, entries.length)) return PROSE;
  const firstUrl = lines.findIndex((line) => !isRemark(line) && urlsOfLine(line) !== undefined);
  const above = lines.slice(0, Math.max(firstUrl, 1));
  const headerLine = above.findLastIndex((line) => !isRemark(line) && isUrlHeading(line, column)) + 1;
  return textReader((findings) => listParser(findings, headerLine));
};

/** Reads one URL a line. The lines up to `headerLine` are a title and a heading. */
function listParser(findings: Findings, headerLine: number): TextParser {
  return lineParser(findings, (line, number) => {
    if (number <= headerLine || isRemark(line)) return;
    const urls = urlsOfLine(line) ?? urlsOfLine(linkOfLine(line) ?? '');
    if (urls) for (const url of urls) findings.add(url);
    else if (!isUrlHeading(line) || headerLine === 0) findings.notUrl(`line ${number}`, line);
  });
}
