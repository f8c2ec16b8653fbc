import { type Options, parse } from 'csv-parse/sync';
import { isRemark } from './lines.js';
import type { Row } from './table.js';

export interface Line {
  text: string;
  number: number;
}

/** How many lines a quoted cell may span before its opening quote is taken for a stray one. */
const MAX_CELL_LINES = 10_000;

/** The records before the first that csv-parse refuses, which with `relax_quotes` is one that never ends. */
function records(lines: Line[], delimiter: string, options?: Options): string[][] {
  const text = lines.map((line) => line.text).join('\n');
  // csv-parse takes many times as long as a split, and without quotes it has nothing to add.
  if (!text.includes('"')) return lines.map((line) => line.text.split(delimiter));
  try {
    return parse(`${text}\n`, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      ...options,
    });
  } catch (error) {
    const { records: count } = error as { records: number };
    return count > 0 && !options?.to ? records(lines, delimiter, { ...options, to: count }) : [];
  }
}

function cellsOfOneLine(line: Line, delimiter: string): string[] {
  const hasPairedQuotes = line.text.split('"').length % 2 === 1;
  return (hasPairedQuotes && records([line], delimiter)[0]) || line.text.split(delimiter);
}

/** Where a quote closes no cell, `relax_quotes` puts the opening one back. A cell may also begin with a doubled one. */
function hasStrayQuote(cells: string[], lines: Line[], delimiter: string): boolean {
  if (!cells.some((cell) => cell.startsWith('"') && cell.includes('\n'))) return false;
  return (
    !lines.some(({ text }) => text.includes('"""')) || records(lines, delimiter, { relax_quotes: false }).length === 0
  );
}

function lineCount(cells: string[]): number {
  let count = 1;
  for (const cell of cells) if (cell.includes('\n')) count += cell.split('\n').length - 1;
  return count;
}

/**
 * Reads lines as CSV, and returns how many it used. Unless they are the last, it leaves those of a row whose quoted
 * cell is still open. One stray quote never swallows the rows after it: each of those lines is a row of its own.
 */
export function readRows(lines: Line[], delimiter: string, areLast: boolean, onRow: (row: Row) => void): number {
  let at = 0;

  function takeOneLine(cells?: string[]): void {
    const line = lines[at++];
    const row = { cells: cells ?? cellsOfOneLine(line, delimiter), ...line };
    // A spreadsheet quotes a comment that it saves, but also a first cell such as "#1 in sales".
    const isQuotedCell = /^\s*"#/.test(line.text) && row.cells.slice(1).some((cell) => cell.includes('://'));
    if (isQuotedCell || !isRemark(line.text)) onRow(row);
  }

  for (const cells of records(lines, delimiter)) {
    const count = lineCount(cells);
    if (count === 1) {
      takeOneLine(cells);
    } else if (hasStrayQuote(cells, lines.slice(at, at + count), delimiter)) {
      for (const end = at + count; at < end; ) takeOneLine();
    } else {
      onRow({ cells, ...lines[at] });
      at += count;
    }
  }
  if (areLast || lines.length - at >= MAX_CELL_LINES) while (at < lines.length) takeOneLine();
  return at;
}
