import { buffer } from 'node:stream/consumers';
import { type Cell, OfficeLimitError, OfficePackage, readWorkbook, type Sheet } from '@pagemill/office';
import { limited } from '../decode.js';
import type { Findings } from '../findings.js';
import { SourceError } from '../source.js';
import { MAX_COLUMNS, urlOfCell } from './columns.js';
import type { ListFile, Sniff } from './reader.js';
import { tableReader } from './table.js';

/** A ZIP file is read from its end, so it is held whole. */
const MAX_MEBIBYTES = 100;
const ROWS_PER_BATCH = 1000;

export const sniff: Sniff = ({ text, column, namedAs }) => {
  if (!/xl\/(?:_rels|work|theme|styles|shared)/.test(text) && !namedAs.includes('workbook'))
    return { instead: 'it is a zip archive or an office file, but no XLSX workbook' };
  return async function* read(file, findings) {
    for await (const sheet of sheetsOf(file, findings.name)) yield* readSheet(sheet, findings, column);
  };
};

async function* sheetsOf({ bytes }: ListFile, name: string): AsyncGenerator<Sheet> {
  const whole = await buffer(limited(bytes, MAX_MEBIBYTES * 2 ** 20));
  try {
    yield* readWorkbook(await OfficePackage.open(whole));
  } catch (cause) {
    const why =
      cause instanceof OfficeLimitError
        ? `${cause.message}; save the sheet as CSV`
        : 'is damaged, or is not an XLSX workbook';
    throw new SourceError('unreadable-source', `${name} ${why}`, { cause });
  }
}

/** Each sheet that has a URL is a table of its own. Rows that a filter hides are still on the list. */
function* readSheet({ rows }: Sheet, findings: Findings, column: string | undefined): Generator<void> {
  if (!rows.some(({ cells }) => cells.some((cell) => urlOfCell(contentOf(cell))))) return;
  const table = tableReader(findings, column);
  for (const [at, { cells, number }] of rows.entries()) {
    const values: string[] = [];
    for (const cell of cells) if (cell.column < MAX_COLUMNS) values[cell.column] = contentOf(cell);
    table.add({ cells: Array.from(values, (value) => value ?? ''), number });
    if (at % ROWS_PER_BATCH === 0) yield;
  }
  table.end();
}

/** A cell that shows a whole URL means that one: its link may be left over from what it said before. */
function contentOf({ text, link }: Cell): string {
  return link && /^https?:/i.test(link) && !/^\s*https?:\/\//i.test(text) ? link : text;
}
