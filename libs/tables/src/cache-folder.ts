import { accessSync, constants, lstatSync, mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

function makePrivate(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  accessSync(folder, constants.W_OK);
  const { uid, mode } = lstatSync(folder);
  const me = process.getuid?.();
  // In a shared place, someone else may have made it first.
  if (me !== undefined && (uid !== me || mode & 0o077)) throw new Error(`${folder} is open to other users`);
  return folder;
}

/** A folder that only this user can read: in `PAGEMILL_CACHE` or the user's cache, else among temporary files. It may throw. */
export function cacheFolder(): string {
  const { PAGEMILL_CACHE, XDG_CACHE_HOME } = process.env;
  try {
    return makePrivate(
      resolve(PAGEMILL_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'pagemill'), 'index'),
    );
  } catch {
    return makePrivate(join(tmpdir(), `pagemill-index-${process.getuid?.() ?? ''}`));
  }
}
