import { existsSync, statfsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Disk } from './port.js';

/** LMDB holds each page that a transaction alters in memory, and scattered keys alter one each. */
const PUTS_PER_TRANSACTION = 4000;
/** Address space only, but on Windows. Each time that a file outgrows its map, all its pages have to be mapped again. */
const mapSize = process.platform === 'win32' ? undefined : 2 ** 34;
const LEAST_FREE_BYTES = 2 ** 20;

/** Callers can't wait for an import, and most never need a disk. */
const load = (): typeof import('lmdb') => createRequire(import.meta.url)('lmdb');

export const lockFileOf = (path: string): string => `${path}-lock`;

/** LMDB maps a new lock file before the disk has given it room, which on a full disk kills the process. */
function requireRoom(folder: string): void {
  const { bavail, bsize, blocks } = statfsSync(folder);
  if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES)
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
}

/** Nothing is synced. LMDB has no checksums either, so open only a file that is known to be as it was written. */
export function openLmdb(path: string, readOnly = false): Disk {
  if (!existsSync(lockFileOf(path))) requireRoom(dirname(path));
  const db = load().open<string, string>({
    path,
    noSubdir: true,
    encoding: 'string',
    noSync: !readOnly,
    readOnly,
    mapSize,
  });
  return {
    get: (key) => db.get(key),
    range: (start, end, limit) => [...db.getRange({ start, end, limit })],
    write(puts) {
      for (let from = 0; from < puts.length; from += PUTS_PER_TRANSACTION) {
        db.transactionSync(() => {
          for (const [key, text] of puts.slice(from, from + PUTS_PER_TRANSACTION)) {
            if (text === undefined) db.removeSync(key);
            else db.putSync(key, text);
          }
        });
      }
    },
    close: () => void db.close(),
  };
}
