import type { Findings } from '../findings.js';
import { parseUrl, resolveUrl } from '../urls/parse.js';
import { lineParser } from './lines.js';
import type { TextParser } from './reader.js';

const MARKER = /^\s*(?:(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ x]\]\s+)?)?[*_]{0,2}/;
/** Brackets may nest once in the text, and parentheses once in the destination. */
const LINK = /^\[(?:\\.|[^[\]\\]|\[[^[\]]*\])*\]\(\s*(?:<([^<>]*)>|((?:\\.|[^\s()\\]|\([^\s()]*\))+))/;
const MAX_LINK_LENGTH = 16 * 1024;

/** The destination of the link that a line or a list item starts with. */
export function linkOfLine(line: string): string | undefined {
  if (!line.includes('](')) return undefined;
  const match = LINK.exec(line.slice(0, MAX_LINK_LENGTH).replace(MARKER, ''));
  return (match?.[1] ?? match?.[2])?.replace(/\\([^\w\s])/g, '$1').replaceAll('&amp;', '&');
}

/** Reads llms.txt and other Markdown lists of links. Prose and code between the lists are no entries, and no faults. */
export function markdownParser(findings: Findings, base: string | undefined): TextParser {
  let inCode = false;
  return lineParser(findings, (line, number) => {
    if (/^\s*(?:```|~~~)[^`]*$/.test(line)) inCode = !inCode;
    if (inCode) return;
    const link = linkOfLine(line);
    if (link === undefined) {
      const bare = /^<?https?:\/\/\S+/i.exec(line.replace(MARKER, ''))?.[0].replace(/:$/, '');
      const url = bare && parseUrl(bare);
      if (url) findings.add(url);
      else if (bare) findings.notUrl(`line ${number}`, bare);
    } else if (!/^(?:#|mailto:|tel:)/i.test(link)) {
      const url = resolveUrl(link, base);
      if (url) findings.add(url);
      else findings.notUrl(`line ${number}`, link);
    }
  });
}
