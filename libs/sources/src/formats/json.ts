import type { Findings } from '../findings.js';
import { quote } from '../quote.js';
import { SourceError } from '../source.js';
import { parseUrl } from '../urls/parse.js';
import { type ColumnReader, columnReader } from './columns.js';
import { jsonSplitter } from './json-splitter.js';
import { isRemark, lineParser } from './lines.js';
import { linkOfLine } from './markdown-link.js';
import { noSuchMeta } from './meta-columns.js';
import { type Sniff, type TextParser, textReader } from './reader.js';

const MAX_FIELD_DEPTH = 4;
const LIST_NAME = /(?:^|\.)(?:urls|links|pages|items)$/i;

/** A string, which is kept, or else what Python writes for a missing number, or a trailing comma. */
const LAX_JSON = /("[^"\\]*(?:\\.[^"\\]*)*"?)|(-?Infinity|NaN)|,(?=\s*(?:[\]}]|$))/gs;

const JSON_START = /^(?:\{\s*["}]|\[\s*(?:["{[]|\]\s*$|null\b|\d+\s*,))/;
const LIST_IN_JSON = /"(?:\w*url|link|loc|href)"\s*:\s*"|\[\s*"(?:https?:|[\w-]+\.[a-z]{2})/i;

export const sniff: Sniff = ({ start, entries, url, column }) => {
  const byLine = textReader((findings) => jsonLinesParser(findings, column));
  const [first, second = ''] = entries;
  if (!JSON_START.test(start) || linkOfLine(first ?? '') !== undefined) {
    return entries.filter((line) => line.startsWith('{"')).length * 2 > entries.length ? byLine : undefined;
  }
  const text = entries.join('\n').trimStart();
  const isList = LIST_IN_JSON.test(text) || (text.startsWith('[') && /"https?:/i.test(text));
  if (url && !column && !isList) return { instead: 'it is JSON that lists no URLs' };
  // The first record may be the malformed one, but no indented document has a whole object at the margin.
  const isOneALine =
    second !== '' && (isJson(first) || (first.startsWith('{"') && second.startsWith('{') && isJson(second)));
  return isOneALine ? byLine : textReader((findings) => jsonParser(findings, column));
};

function isJson(line: string): boolean {
  try {
    parseJson(line);
    return true;
  } catch {
    return false;
  }
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return JSON.parse(json.replace(LAX_JSON, (_, text?: string, number?: string) => text ?? (number ? 'null' : '')));
  }
}

/** Reads one value a line. */
function jsonLinesParser(findings: Findings, column: string | undefined): TextParser {
  const records = recordReader(findings, column, 'line');
  return lineParser(findings, (line, number) => isRemark(line) || records.parse(line, number), records.end);
}

/** Reads an array of URLs or of records, an object that holds one, or one object after another. */
function jsonParser(findings: Findings, column: string | undefined): TextParser {
  const records = recordReader(findings, column, 'item');
  let objects = 0;
  let first = '';
  const splitter = jsonSplitter(records.parse, (json) => {
    // Only a second object shows that the first is a record, and no wrapper.
    if (++objects === 1) first = json;
    if (objects === 2) records.parse(first, 1);
    if (objects >= 2) records.parse(json, objects);
  });
  return {
    write: splitter.write,
    end(cut): void {
      const items = objects === 1 ? listIn(parseWhole(first), findings.name, column) : [];
      for (const [index, item] of items.entries()) records.add(item, index + 1);
      records.end();
      splitter.end(cut);
    },
  };
}

function parseWhole(json: string): unknown {
  try {
    return parseJson(json);
  } catch {
    // The parser's own message quotes the text, which may hold a password.
    throw new Error('it is not valid JSON');
  }
}

interface RecordReader extends ColumnReader<unknown> {
  parse(json: string, number: number): void;
}

function recordReader(findings: Findings, column: string | undefined, unit: string): RecordReader {
  const columns = columnReader<unknown>(findings, column, {
    unit,
    keys: (record) => fields(record).flatMap(([key, value]) => (typeof value === 'string' ? [key] : [])),
    value: (record, key) => (typeof record === 'string' ? record : stringAt(record, key)),
    label: (key) => (/^\d+$/.test(key) ? undefined : key),
    fields: (record) => fields(record),
    names: (records) => records.flatMap((record) => fields(record).map(([key]) => key)),
  });
  let hasRecords = false;
  function add(value: unknown, number: number): void {
    // A bare string needs no column, and waits for one only to keep its place among records.
    hasRecords ||= typeof value === 'object' && value !== null;
    if (!hasRecords && findings.metaColumns.length > 0) throw noSuchMeta(findings.name, findings.metaColumns[0], []);
    const url = typeof value === 'string' && !hasRecords ? parseUrl(value) : undefined;
    if (url) findings.add(url);
    else if (hasRecords) columns.add(value, number);
    else findings.notUrl(`${unit} ${number}`, String(value));
  }
  return {
    add,
    end: columns.end,
    parse(json, number): void {
      let value: unknown;
      try {
        value = parseJson(json);
      } catch {
        findings.malformed(`${unit} ${number}`, 'it is not valid JSON');
        return;
      }
      add(value, number);
    },
  };
}

/** The array of URLs or records inside an object. Without one, the object is itself the only record. */
function listIn(object: unknown, name: string, column: string | undefined): unknown[] {
  const holdsUrl = (item: unknown): boolean =>
    typeof item === 'string'
      ? parseUrl(item) !== undefined
      : fields(item).some(([, value]) => typeof value === 'string' && holdsUrl(value));
  const lists = fields(object).filter((field): field is [string, unknown[]] => Array.isArray(field[1]));
  const holding = lists.filter(([, items]) => items.slice(0, 200).some(holdsUrl));
  const named = holding.filter(([key]) =>
    column && holding.some(([other]) => other === column) ? key === column : LIST_NAME.test(key),
  );
  const found = named.length > 0 ? named : holding;
  if (found.length <= 1) return found[0]?.[1] ?? (lists.some(([key]) => LIST_NAME.test(key)) ? [] : [object]);
  const names = found.slice(0, 20).map(([key]) => quote(key));
  throw new SourceError('ambiguous-source', `${name} has URLs in ${names.join(' and ')}; choose one with \`column\``);
}

/** A record's values by their dotted paths, such as `page.url`. */
function fields(record: unknown, prefix = '', depth = 1): [string, unknown][] {
  if (typeof record !== 'object' || record === null) return [];
  return Object.entries(record).flatMap(([key, value]): [string, unknown][] =>
    typeof value === 'object' && value !== null && !Array.isArray(value) && depth < MAX_FIELD_DEPTH
      ? fields(value, `${prefix}${key}.`, depth + 1)
      : [[prefix + key, value]],
  );
}

function stringAt(record: unknown, path: string): string | undefined {
  const direct = (record as Record<string, unknown> | null)?.[path];
  const value = direct ?? fields(record).find(([key]) => key.toLowerCase() === path.toLowerCase())?.[1];
  return typeof value === 'string' ? value : undefined;
}
