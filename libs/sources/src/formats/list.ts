import type { Findings } from '../findings.js';
import { urlsOfLine } from './line-urls.js';
import { isRemark, lineParser } from './lines.js';
import { linkOfLine } from './markdown-link.js';
import { hasEnoughUrls, PROSE, type Sniff, type TextParser, textReader } from './reader.js';
import { isUrlHeading } from './url-heading.js';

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
