import { isMetaTooLarge, MAX_META_BYTES, type Meta, metaName, metaOf } from '@pagemill/core';
import { quote } from '../quote.js';
import { SourceError } from '../source.js';

/** A record's values by their columns' names, or why they can't be trusted. */
export type Fields = [name: string, value: unknown][] | string;

export function noSuchMeta(file: string, name: string, present: string[]): SourceError {
  const has = present.length > 0 ? present.slice(0, 40).map(quote).join(', ') : 'no named columns';
  return new SourceError('unknown-column', `${file} has no column ${quote(name)} for \`meta\`; it has ${has}`);
}

export function requireColumns(file: string, wanted: string[], present: string[]): void {
  const missing = wanted.find((name) => !present.some((each) => metaName(each) === metaName(name)));
  if (missing !== undefined) throw noSuchMeta(file, missing, [...new Set(present)].filter(Boolean));
}

/** The wanted fields of a record, or what is wrong with them. They may grant access, so nothing is guessed. */
export function readMeta(fields: Fields, wanted: string[]): Meta | undefined | string {
  if (typeof fields === 'string') return fields;
  const names = wanted.map(metaName);
  const pairs: [string, string][] = [];
  for (const [name, given] of fields) {
    if (!names.includes(metaName(name))) continue;
    for (const value of [given].flat()) {
      if (value === null || value === undefined) continue;
      if (typeof value === 'object') return `${quote(name)} holds more than text, numbers or a list of them`;
      // JSON has already rounded it, perhaps to somebody else's number.
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
        return `${quote(name)} is too large a number to read exactly; put it in quotes`;
      if (String(value).includes('\ufffd'))
        return `${quote(name)} has bytes that are not UTF-8; save the file as UTF-8`;
      pairs.push([name, String(value)]);
    }
  }
  const meta = metaOf(pairs);
  return isMetaTooLarge(meta) ? `its \`meta\` is over the limit of ${MAX_META_BYTES} bytes` : meta;
}
