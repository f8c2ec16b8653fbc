import { Damage } from './errors.js';
import type { Store } from './port.js';

const NEWLINE = 10;
/** Far below the longest string that V8 allows, however many records there are. */
const PIECE_LENGTH = 1 << 20;

export function toJson(value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
}

export function toLines(records: Iterable<unknown>): Buffer {
  const pieces: Buffer[] = [];
  let text = '';
  for (const record of records) {
    text += `${JSON.stringify(record)}\n`;
    if (text.length < PIECE_LENGTH) continue;
    pieces.push(Buffer.from(text));
    text = '';
  }
  return pieces.length === 0 ? Buffer.from(text) : Buffer.concat([...pieces, Buffer.from(text)]);
}

/** Parses up to `count` lines, and returns the bytes after them. */
export function takeLines<T>(content: Buffer, count: number): [records: T[], rest: Buffer] {
  const records: T[] = [];
  let start = 0;
  while (records.length < count && start < content.length) {
    const newline = content.indexOf(NEWLINE, start);
    const end = newline < 0 ? content.length : newline;
    records.push(JSON.parse(content.toString('utf8', start, end)));
    start = end + 1;
  }
  return [records, content.subarray(start)];
}

export function* linesOf(content: Buffer): Generator<string> {
  for (let start = 0, end = content.indexOf(NEWLINE); end >= 0; end = content.indexOf(NEWLINE, start)) {
    yield content.toString('utf8', start, end);
    start = end + 1;
  }
}

export function linesWith(content: Buffer, text: string): Buffer {
  const lines: Buffer[] = [];
  for (let at = content.indexOf(text); at >= 0; ) {
    const end = content.indexOf(NEWLINE, at) + 1 || content.length;
    lines.push(content.subarray(content.lastIndexOf(NEWLINE, at) + 1, end));
    at = content.indexOf(text, end);
  }
  return Buffer.concat(lines);
}

export function parseLines<T>(store: Store, key: string, content: Buffer): T[] {
  try {
    return takeLines<T>(content, Infinity)[0];
  } catch {
    throw new Damage(store.location, key, 'is not JSON Lines');
  }
}

export async function readJson<T>(store: Store, key: string): Promise<T | undefined> {
  const content = await store.get(key);
  try {
    return content && JSON.parse(new TextDecoder().decode(content));
  } catch {
    throw new Damage(store.location, key, 'is not JSON');
  }
}
