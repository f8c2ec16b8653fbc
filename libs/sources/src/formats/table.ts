import type { Findings } from '../findings.js';
import { columnReader, urlOfCell } from './columns.js';
import { isUrlHeading } from './url-heading.js';

/** How many rows may stand above the first URL and still be searched for the header. */
const MAX_PREAMBLE_ROWS = 1000;

export interface Row {
  cells: string[];
  number: number;
  /** The line that the cells were cut from, in a text file. */
  text?: string;
}

/** Reads the rows of any table: finds its header, then its column of URLs. A text file has a `delimiter`. */
export function tableReader(
  findings: Findings,
  column: string | undefined,
  delimiter?: string,
): { add(row: Row): void; end(): void } {
  let header: string[] | undefined;
  const preamble: Row[] = [];
  const columns = columnReader<Row>(findings, column, {
    unit: delimiter ? 'line' : 'row',
    keys: ({ cells }) => cells.map((_, index) => String(index)),
    value: ({ cells }, key) => cells[Number(key)],
    label: (key) => header?.[Number(key)]?.trim(),
    names: () => header ?? [],
    fields: ({ cells }) =>
      delimiter && cells.slice(header?.length).some((cell) => cell.trim() !== '')
        ? `it has more cells than the header, so its values may be in the wrong columns; put those with a "${delimiter}" in quotes`
        : cells.map((cell, index) => [header?.[index] ?? '', cell]),
    doubt: (row, key) =>
      delimiter && delimiter !== '\t' && header?.length && mayBeCut(row, Number(key), header.length, delimiter)
        ? `it has more cells than the header, so its URL may be cut at a "${delimiter}"; put the URL in quotes`
        : undefined,
  });

  function chooseHeader(width: number): void {
    const at = findHeader(
      preamble.map(({ cells }) => cells),
      width,
      column,
    );
    header = preamble[at]?.cells ?? [];
    for (const row of preamble.slice(at + 1)) add(row);
  }

  function add(row: Row): void {
    const { cells } = row;
    if (header) {
      // Joined files repeat their header, and a Markdown table underlines it.
      if (!cells.every((cell, index) => cell.trim() === header?.[index]?.trim() || /^[\s:-]*$/.test(cell)))
        columns.add(row, row.number);
    } else if (preamble.length < MAX_PREAMBLE_ROWS && !cells.some(isMeantAsUrl)) {
      preamble.push(row);
    } else {
      chooseHeader(cells.length);
      add(row);
    }
  }

  return {
    add,
    end(): void {
      if (!header) chooseHeader(0);
      columns.end();
    },
  };
}

/** A first row whose URL is mistyped must be reported, not taken for the header. */
function isMeantAsUrl(cell: string): boolean {
  return /^\s*\w*:?\/\//.test(cell) || urlOfCell(cell) !== undefined;
}

/** Whether a row's surplus cells may be the rest of its URL. A space after a delimiter shows that they are prose. */
function mayBeCut({ cells, text = '' }: Row, at: number, width: number, delimiter: string): boolean {
  if (cells.length <= width || cells.slice(width).every((cell) => cell.trim() === '')) return false;
  return /^\S+$/.test(cells[at + 1] ?? '') && !text.includes(`${delimiter} `, text.indexOf(cells[at]));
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
