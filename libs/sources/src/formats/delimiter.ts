import { urlOfCell } from './columns.js';
import { readRows } from './csv-rows.js';
import type { Row } from './table.js';
import { isUrlHeading } from './url-heading.js';

const DELIMITERS = ['\t', ',', ';', '|'];
const SAMPLE_LINES = 2000;
const SAMPLE_ROWS = 500;

interface Table {
  delimiter: string;
  rows: number;
  rowsWithUrls: number;
  /** Set where the delimiter may as well be a part of the URLs. */
  doubtfulLine?: string;
}

/** Finds the delimiter of a table. A plain list has none, though its URLs may hold commas and semicolons. */
export function findTable(lines: string[], firstEntry = '', column?: string): Table | undefined {
  const declared = /^"?sep=(.)"?\s*$/i.exec(firstEntry)?.[1];
  if (declared) return { delimiter: declared, rows: 1, rowsWithUrls: 1 };
  const readings = DELIMITERS.map((delimiter) => read(lines, delimiter, column));
  const [best] = readings.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return best ?? readings.find(({ doubtfulLine }) => doubtfulLine !== undefined);
}

function sampleRows(lines: string[], delimiter: string): Row[] {
  const rows: Row[] = [];
  const numbered = lines.map((text, index) => ({ text, number: index + 1 })).filter(({ text }) => text !== '');
  readRows(numbered.slice(0, SAMPLE_LINES), delimiter, true, (row) => rows.push(row));
  return rows.slice(0, SAMPLE_ROWS);
}

function read(lines: string[], delimiter: string, column?: string): Table & { score: number } {
  const sample = sampleRows(lines, delimiter);
  const rows = sample.map(({ cells }) => cells);
  const hasUrl = rows.map((cells) => cells.some((cell) => urlOfCell(cell) !== undefined));
  const data = rows.filter((_, index) => hasUrl[index]);
  const split = data.filter((cells) => cells.length > 1);
  const table = { delimiter, rows: rows.length, rowsWithUrls: data.length };

  const above = rows.slice(0, data.length > 0 ? hasUrl.indexOf(true) : undefined);
  const named = above.findLast((cells) => cells.some((cell) => isUrlHeading(cell, column)));
  if (named && named.length > 1) return { ...table, score: 3 + split.length / (data.length + 1) };
  if (named || split.length === 0) return { ...table, score: 0 };
  // Lines that start with a URL and seldom hold the delimiter are a list.
  const share = split.length / data.length;
  if (share < 0.8) return { ...table, score: 0 };
  if (above.at(-1)?.length === split[0].length) return { ...table, score: 2 + share };
  if (column !== undefined) return { ...table, score: share };
  // One line of URLs, separated by commas.
  if (data.length === 1 && data[0].every((cell) => urlOfCell(cell) !== undefined || !cell.trim()))
    return { ...table, score: 0 };
  if (
    delimiter === '\t' ||
    split.some(isPlainlyColumns) ||
    sample.some(({ text }) => text?.includes(`"${delimiter}`))
  ) {
    return { ...table, score: 1 + share };
  }
  const doubtful = split.length > 1 && share === 1 && !split.some(isPlainlyOneUrl);
  return { ...table, score: 0, doubtfulLine: doubtful ? sample[hasUrl.indexOf(true)].text : undefined };
}

function isPlainlyColumns([first, ...rest]: string[]): boolean {
  const hasNoPath = !/[^/:]\//.test(first);
  const isOwnCell = (cell: string): boolean => /^$|^\s|^[^#]*\S\s+[^\s#]|^https?:|^\d{4}-\d\d-\d\d(?:T|$)/.test(cell);
  return urlOfCell(first) === undefined || hasNoPath || rest.some(isOwnCell);
}

function isPlainlyOneUrl([first, ...rest]: string[]): boolean {
  return /[?@]/.test(first) || /[/=_%]|\.[a-z]{3,4}$/.test(rest.join(','));
}
