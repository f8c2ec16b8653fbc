import type { Findings } from '../findings.js';
import { parseUrl, resolveUrl } from '../urls/parse.js';
import { urlsOfLine } from './line-urls.js';
import { lineParser } from './lines.js';
import { linkOfLine, MARKER } from './markdown-link.js';
import type { TextParser } from './reader.js';
import { PROSE, type Sniff, textReader } from './reader.js';

export const sniff: Sniff = ({ entries, url, mediaType, namedAs }) => {
  const reader = textReader((findings) => markdownParser(findings, url));
  if (namedAs.includes('markdown')) return reader;
  const links = entries.filter((line) => linkOfLine(line) !== undefined).length;
  const bare = entries.filter((line) => urlsOfLine(line) !== undefined).length;
  if (url && mediaType.includes('markdown') && bare < 0.8 * entries.length) return PROSE;
  if (links <= bare) return undefined;
  // An index page in Markdown is all links too, so from a URL a list must open as llms.txt does, with a summary.
  const hasSummary =
    entries[0].startsWith('>') && links >= 0.8 * entries.filter((line) => !line.startsWith('>')).length;
  return !url || hasSummary ? reader : PROSE;
};

/** Reads llms.txt and other Markdown lists of links. Prose and code between the lists are no entries, and no faults. */
function markdownParser(findings: Findings, base: string | undefined): TextParser {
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
