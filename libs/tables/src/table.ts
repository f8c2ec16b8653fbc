import { createHash } from 'node:crypto';
import type { BufferedDisk } from './buffered-disk.js';

/** LMDB takes keys of up to 1,978 bytes. */
const LONGEST_KEY = 1000;
const UNPRINTABLE = /[^ -~]/;

/** Sorts as the number does, from 0 to 36^9. */
export const sortable = (count: number): string => count.toString(36).padStart(9, '0');

/** Any other key keeps its start, and so about its place. It ends up longer than a plain one, and can't be taken for one. */
function storable(key: string): string {
  if (key.length <= LONGEST_KEY && !UNPRINTABLE.test(key)) return key;
  const start = key.slice(0, LONGEST_KEY).split(UNPRINTABLE, 1)[0];
  return start.padEnd(LONGEST_KEY) + createHash('sha256').update(key, 'utf16le').digest('base64');
}

/** A map from strings to JSON values other than `null`. A value that was set or got must not be changed in place. */
export class Table<Value> {
  constructor(
    private readonly disk: BufferedDisk,
    private readonly prefix: string,
  ) {}

  get(key: string): Value | undefined {
    return this.disk.get(this.prefix + storable(key)) as Value | undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  set(key: string, value: Value): void {
    this.disk.set(this.prefix + storable(key), value);
  }

  getText(key: string): string | undefined {
    return this.disk.getText(this.prefix + storable(key));
  }

  /** Sets a value that is JSON already, or one that is only ever read as text. */
  setText(key: string, text: string): void {
    this.disk.setText(this.prefix + storable(key), text);
  }

  delete(key: string): void {
    this.disk.set(this.prefix + storable(key), undefined);
  }

  /** As JSON, in the order of their keys. Starting costs about as much as a flush, so it is not for each page. */
  texts(keyStart = ''): Iterable<string> {
    return this.disk.scan(this.prefix + keyStart);
  }

  *values(keyStart = ''): Generator<Value> {
    for (const text of this.texts(keyStart)) yield JSON.parse(text);
  }
}
