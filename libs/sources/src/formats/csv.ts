import type { Findings } from '../findings.js';
import { quote } from '../quote.js';
import { SourceError } from '../source.js';
import { type Line, readRows } from './csv-rows.js';
import { findTable } from './delimiter.js';
import { lineParser } from './lines.js';
import { hasEnoughUrls, type Sniff, type TextParser, textReader } from './reader.js';
import { tableReader } from './table.js';

/** Setting csv-parse up costs as much as many rows. */
const BATCH_CHARACTERS = 64 * 1024;

export const sniff: Sniff = (sample) => {
  const { lines, entries, url, name, column } = sample;
  const table = findTable(lines, entries[0], column);
  if (!table || !hasEnoughUrls(sample, table.rowsWithUrls, table.rows)) return undefined;
  const { delimiter, doubtfulLine } = table;
  const isMarkdownTable = delimiter === '|' && entries.some((line) => line.includes(']('));
  if (url && isMarkdownTable) return undefined;
  if (doubtfulLine === undefined) return textReader((findings) => csvParser(findings, delimiter, column));
  throw new SourceError(
    'ambiguous-source',
    `${name} has "${delimiter}" in every line, as in ${quote(doubtfulLine)}; ` +
      'set `column` to 1 if it separates columns, or add the first line "url" if it belongs to the URLs',
  );
};

function csvParser(findings: Findings, delimiter: string, column: string | undefined): TextParser {
  const table = tableReader(findings, column, delimiter);
  const waiting: Line[] = [];
  let characters = 0;

  function add(text: string, number: number): void {
    if (number === 1 && /^"?sep=/i.test(text)) return;
    waiting.push({ text, number });
    characters += text.length;
    if (characters < BATCH_CHARACTERS) return;
    waiting.splice(0, readRows(waiting, delimiter, false, table.add));
    // An open cell is parsed again with each batch, so the next waits until there is as much again.
    characters = -waiting.reduce((sum, line) => sum + line.text.length, 0);
  }

  return lineParser(findings, add, () => {
    readRows(waiting, delimiter, true, table.add);
    table.end();
  });
}
