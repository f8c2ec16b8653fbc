import { closeSync, openSync, readdirSync, rmSync, statSync, truncateSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** The LMDB files anywhere under a folder. */
export function indexFilesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith('.mdb')).map((name) => join(folder, name));
}

function overwrite(file: string, position: number, length: number): void {
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(length, 0xa5), 0, length, position);
  closeSync(descriptor);
}

/** What can happen to an index's file. */
export const INDEX_DAMAGE: Record<string, (file: string) => void> = {
  deleted: (file) => rmSync(file),
  'cut short': (file) => truncateSync(file, statSync(file).size / 2),
  'overwritten at its start': (file) => overwrite(file, 0, 8192),
  'overwritten behind a sound header': (file) => overwrite(file, 8192, Math.min(2 ** 24, statSync(file).size - 8192)),
};
