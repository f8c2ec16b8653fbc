import { isAssetPath } from '@pagemill/core';
import type { Findings } from '../findings.js';
import { quote } from '../quote.js';
import { SourceError } from '../source.js';
import { parseUrl } from '../urls/parse.js';
import { linkOfLine } from './markdown-link.js';
import { type Fields, readMeta, requireColumns } from './meta-columns.js';
import { isUrlHeading } from './url-heading.js';

/** How to look into a format's records, be they rows of cells or JSON objects. */
export interface RecordAccess<Row> {
  /** What a record's number counts, for messages. */
  unit: string;
  keys(row: Row): string[];
  value(row: Row, key: string): string | undefined;
  /** A column's name, if it has one. */
  label(key: string): string | undefined;
  fields(row: Row): Fields;
  /** The names of all the columns, whatever they hold, as far as these records show them. */
  names(rows: Row[]): string[];
  /** Why a record's URL, though valid, can't be trusted. */
  doubt?(row: Row, key: string): string | undefined;
}

export interface ColumnReader<Row> {
  add(row: Row, number: number): void;
  end(): void;
}

interface Column {
  key: string;
  label: string;
  number: number;
  filled: number;
  urls: number;
  withScheme: number;
  assets: number;
}

const SAMPLE_ROWS = 200;
export const MAX_COLUMNS = 2000;
/** A column with such a name is the one, whatever else holds URLs. */
const PLAIN_NAME = /^(?:ur[li]s?|links?|loc|href|address)$/i;

export function urlOfCell(cell: string): string | undefined {
  if (cell.includes('](')) return parseUrl(linkOfLine(cell) ?? cell);
  // Spreadsheets keep a link as a formula.
  return parseUrl(cell.startsWith('=') ? (/^=(?:HYPERLINK\()?"([^"]*)"/i.exec(cell)?.[1] ?? cell) : cell);
}

/** Chooses the column of URLs from the first records, then reads it from all of them. */
export function columnReader<Row>(
  findings: Findings,
  wanted: string | undefined,
  access: RecordAccess<Row>,
): ColumnReader<Row> {
  const { metaColumns } = findings;
  let sample: [Row, number][] = [];
  let chosen: Column | undefined;

  function read(row: Row, number: number, column: Column): void {
    const value = access.value(row, column.key);
    const url = urlOfCell(value ?? '');
    const meta = url && metaColumns.length > 0 ? readMeta(access.fields(row), metaColumns) : undefined;
    const doubt = typeof meta === 'string' ? meta : url && access.doubt?.(row, column.key);
    if (url && !doubt && typeof meta !== 'string') findings.add(url, meta);
    else if (doubt || value === undefined)
      findings.malformed(`${access.unit} ${number}`, doubt || `it has no ${nameOf(column)}`);
    else if (value.trim() !== '') findings.notUrl(`${access.unit} ${number}`, value);
    // A total has no URL to lose, but a row whose cells have slipped has.
    else if (access.keys(row).some((key) => /^\s*https?:/.test(access.value(row, key) ?? ''))) {
      findings.malformed(`${access.unit} ${number}`, `${nameOf(column)} is empty`);
    }
  }

  function chooseColumn(): void {
    if (sample.length === 0) return;
    const rows = sample.map(([row]) => row);
    chosen = choose(survey(rows, access), wanted, findings.name);
    if (metaColumns.length > 0) requireColumns(findings.name, metaColumns, access.names(rows));
    for (const [row, number] of sample) read(row, number, chosen);
    sample = [];
  }

  return {
    add(row, number): void {
      if (chosen) read(row, number, chosen);
      else if (sample.push([row, number]) === SAMPLE_ROWS) chooseColumn();
    },
    end: chooseColumn,
  };
}

function survey<Row>(rows: Row[], access: RecordAccess<Row>): Column[] {
  const columns = new Map<string, Column>();
  for (const row of rows) {
    for (const key of access.keys(row).slice(0, MAX_COLUMNS)) {
      const fresh = {
        key,
        label: access.label(key) ?? '',
        number: columns.size + 1,
        filled: 0,
        urls: 0,
        withScheme: 0,
        assets: 0,
      };
      const column = columns.get(key.toLowerCase()) ?? fresh;
      columns.set(key.toLowerCase(), column);
      const value = access.value(row, key)?.trim();
      if (!value) continue;
      const url = urlOfCell(value);
      column.filled++;
      if (!url) continue;
      column.urls++;
      if (/\/|^www\./i.test(value)) column.withScheme++;
      if (isAssetPath(new URL(url).pathname)) column.assets++;
    }
  }
  return [...columns.values()];
}

function choose(columns: Column[], wanted: string | undefined, name: string): Column {
  if (wanted !== undefined) {
    const asked = wanted.trim().toLowerCase();
    const found =
      columns.find(({ label }) => label.toLowerCase() === asked) ??
      columns.find(({ number }) => String(number) === asked);
    if (found) return found;
    throw new SourceError('unknown-column', `${name} has no column ${quote(wanted)}; it has ${listed(columns)}`);
  }
  const most = Math.max(0, ...columns.map(({ urls }) => urls));
  const holding = columns.filter(({ urls }) => urls > 0);
  // Each test narrows the field, unless no column would pass it.
  const plausible = [
    (column: Column) => column.urls * 2 >= column.filled || isUrlHeading(column.label),
    (column: Column) => PLAIN_NAME.test(column.label),
    (column: Column) => column.withScheme > 0,
    (column: Column) => column.assets * 2 < column.urls,
    // A link in the odd note is no rival to a full column.
    (column: Column) => column.urls * 2 > most || isUrlHeading(column.label),
  ].reduce((left, test) => (left.some(test) ? left.filter(test) : left), holding);
  if (plausible.length === 1) return plausible[0];
  if (plausible.length > 1) {
    throw new SourceError('ambiguous-source', `${name} has URLs in ${listed(plausible)}; choose one with \`column\``);
  }
  const named = columns.find(({ label }) => isUrlHeading(label)) ?? (columns.length === 1 ? columns[0] : undefined);
  if (named) return named;
  throw new SourceError('empty-source', `${name} has no column of URLs in its first rows; name it with \`column\``);
}

function nameOf({ label, number }: Column): string {
  return label ? quote(label) : `column ${number}`;
}

function listed(columns: Column[]): string {
  const names = columns.slice(0, 20).map(nameOf);
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');
}
