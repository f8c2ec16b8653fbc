import { urlsOfLine } from './list.js';
import { linkOfLine, markdownParser } from './markdown.js';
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
