import type { Findings, FormatReader } from '../findings.js';
import { closingQuote, splitCells } from './cells.js';
import { columnReader, urlOfCell } from './columns.js';
import { isRemark, lineReader } from './lines.js';
import { isUrlHeading } from './list.js';

/** How many lines a quoted cell may span before its opening quote is taken for a stray one. */
const MAX_CELL_LINES = 10_000;
/** How many rows may stand above the first URL and still be searched for the header. */
const MAX_PREAMBLE_ROWS = 1000;

type Numbered<Value> = [Value, number];

/** Reads CSV and its relatives. */
export function tableReader(findings: Findings, delimiter: string, column: string | undefined): FormatReader {
  let header: string[] | undefined;
  const preamble: Numbered<string[]>[] = [];
  const columns = columnReader<string[]>(findings, column, {
    unit: 'line',
    keys: (cells) => cells.map((_, index) => String(index)),
    value: (cells, key) => cells[Number(key)],
    label: (key) => header?.[Number(key)]?.trim(),
    names: () => header ?? [],
    fields: (cells) =>
      cells.slice(header?.length).some((cell) => cell.trim() !== '')
        ? `it has more cells than the header, so its values may be in the wrong columns; put those with a "${delimiter}" in quotes`
        : cells.map((cell, index) => [header?.[index] ?? '', cell]),
    doubt: (cells, key) =>
      delimiter !== '\t' && header?.length && mayBeCut(cells, Number(key), header.length)
        ? `it has more cells than the header, so its URL may be cut at a "${delimiter}"; put the URL in quotes`
        : undefined,
  });

  function settleHeader(width: number): void {
    const at = findHeader(
      preamble.map(([cells]) => cells),
      width,
      column,
    );
    header = preamble[at]?.[0] ?? [];
    for (const [cells, number] of preamble.slice(at + 1)) onRow(cells, number);
  }

  function onRow(cells: string[], number: number): void {
    if (header) {
      // Joined files repeat their header, and a Markdown table underlines it.
      if (!cells.every((cell, index) => cell === header?.[index] || /^[\s:-]*$/.test(cell))) columns.add(cells, number);
    } else if (preamble.length < MAX_PREAMBLE_ROWS && !cells.some(isMeantAsUrl)) {
      preamble.push([cells, number]);
    } else {
      settleHeader(cells.length);
      onRow(cells, number);
    }
  }

  const rows = rowJoiner(delimiter, onRow);
  return lineReader(findings, rows.add, () => {
    rows.end();
    if (!header) settleHeader(0);
    columns.end();
  });
}

/** A first row whose URL is mistyped must be reported, not taken for the header. */
function isMeantAsUrl(cell: string): boolean {
  return /^\s*\w*:?\/\//.test(cell) || urlOfCell(cell) !== undefined;
}

/** Whether a row's surplus cells may be the rest of its URL. A space after a delimiter shows that they are prose. */
function mayBeCut(cells: string[], at: number, width: number): boolean {
  if (cells.length <= width || cells.slice(width).every((cell) => cell.trim() === '')) return false;
  return /^\S+$/.test(cells[at + 1] ?? '') && !cells.slice(at + 1).some((cell) => cell.startsWith(' '));
}

/** Among the rows above the first URL: the one that names a URL column, or else the first that fills the table. */
function findHeader(rows: string[][], width: number, column: string | undefined): number {
  const filled = rows.map((cells) => cells.filter((cell) => cell.trim() !== '').length);
  const fullest = Math.max(0, ...filled.map((count) => Math.min(count, width || count)));
  const named = rows.findIndex(
    (cells, index) => cells.some((cell) => isUrlHeading(cell, column)) && filled[index] * 2 > fullest,
  );
  return named >= 0 ? named : filled.findIndex((count) => count >= fullest);
}

/** Joins the lines of a row whose quoted cell holds line breaks. */
function rowJoiner(
  delimiter: string,
  onRow: (cells: string[], number: number) => void,
): { add(line: string, number: number): void; end(): void } {
  let open: Numbered<string>[] = [];

  /** The opening quote was a stray one: each line is a row of its own. */
  function giveUp(): void {
    const lines = open;
    open = [];
    for (const [line, number] of lines) if (!isRemark(line)) onRow(splitCells(line, delimiter, true), number);
  }

  function add(line: string, number: number): void {
    if (open.length === 0) {
      if (isRemark(line) || (number === 1 && /^"?sep=/i.test(line))) return;
      const cells = splitCells(line, delimiter, false);
      if (cells) onRow(cells, number);
      else open.push([line, number]);
      return;
    }
    const close = closingQuote(line, 0);
    const after = line.slice(close + 1).replace(/^ +/, '');
    if (open.length >= MAX_CELL_LINES || (close >= 0 && after !== '' && after[0] !== delimiter)) {
      giveUp();
      add(line, number);
      return;
    }
    open.push([line, number]);
    // Wrapped like this, the rest of the line shows whether it opens another cell.
    if (close < 0 || !splitCells(`""${after}`, delimiter, false)) return;
    const [[, first]] = open;
    const row = open.map(([text]) => text).join('\n');
    open = [];
    onRow(splitCells(row, delimiter, true), first);
  }

  return { add, end: giveUp };
}
