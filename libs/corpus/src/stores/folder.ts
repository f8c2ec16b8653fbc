import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { inParallel } from '../concurrency.js';
import { CorpusError, type CorpusErrorCode } from '../errors.js';
import type { Store } from '../port.js';
import { checkKey, isLitter } from './keys.js';

const SCRATCH = '.pagemill-tmp';
const INDEX = '.pagemill-index';
const SLICE_MS = 10;

const CAUSES: Record<string, [CorpusErrorCode, string]> = {
  EACCES: ['denied', 'permission denied'],
  EPERM: ['denied', 'permission denied'],
  EROFS: ['denied', 'the disk is read-only'],
  ENOSPC: ['disk-full', 'the disk is full'],
  EDQUOT: ['disk-full', 'the disk quota is used up'],
  ENOTDIR: ['denied', 'a file is where a folder should be'],
  ENOENT: ['denied', 'no folder can be made there'],
};

const syncData = promisify(fs.fdatasync);
const syncAll = promisify(fs.fsync);

/**
 * A file is written in a scratch folder, synced, and then moved into place. Only the syncs go to the thread pool: for
 * small files the other calls cost less than the trip there, so they are made directly, in slices that yield.
 */
export class FolderStore implements Store {
  readonly location: string;
  readonly local = true;
  readonly #scratchPrefix: string;
  readonly #unflushed = new Set<string>();
  #written = 0;
  #sliceEnds = 0;

  constructor(location: string) {
    this.location = location;
    this.#scratchPrefix = join(location, SCRATCH, `${randomBytes(6).toString('hex')}-`);
  }

  get(key: string): Promise<Buffer | undefined> {
    const path = this.#path(key);
    return this.#attempt('read', () => unlessMissing(() => (isFile(path) ? fs.readFileSync(path) : undefined)));
  }

  async put(key: string, content: string | Uint8Array): Promise<void> {
    await this.#write(key, content, fs.renameSync);
  }

  create(key: string, content: string | Uint8Array): Promise<boolean> {
    return this.#write(key, content, moveUnlessTaken);
  }

  async delete(key: string): Promise<void> {
    const path = this.#path(key);
    await this.#attempt('write to', () => unlessMissing(() => fs.unlinkSync(path)));
    this.#unflushed.add(dirname(path));
  }

  async *list(folder: string, after = ''): AsyncGenerator<string> {
    for (const name of await this.#names(folder)) {
      const key = folder + name;
      if (!name.endsWith('/')) {
        if (key > after) yield key;
      } else if (key > after || after.startsWith(key)) yield* this.list(key, after);
    }
  }

  async *listUnsorted(folder: string): AsyncGenerator<string> {
    const path = this.#path(folder);
    const entries = await this.#attempt('read', () => unlessMissing(() => fs.opendirSync(path, { bufferSize: 256 })));
    try {
      const next = (): Promise<fs.Dirent | null | undefined> => this.#attempt('read', () => entries?.readSync());
      for (let entry = await next(); entry; entry = await next()) {
        if (isLitter(entry.name)) continue;
        if (entry.isDirectory()) yield* this.listUnsorted(`${folder}${entry.name}/`);
        else yield folder + entry.name;
      }
    } finally {
      entries?.closeSync();
    }
  }

  async deleteFolder(folder: string): Promise<void> {
    await this.#attempt('write to', () => fs.rmSync(this.#path(folder), { recursive: true, force: true }));
  }

  indexFolder(): string {
    return join(this.location, INDEX);
  }

  async folders(folder: string): Promise<string[]> {
    const names = await this.#names(folder);
    return names.flatMap((name) => (name.endsWith('/') ? name.slice(0, -1) : [])).sort();
  }

  async flush(): Promise<void> {
    const folders = [...this.#unflushed];
    this.#unflushed.clear();
    await inParallel(folders, (folder) => this.#attempt('write to', () => syncFolder(folder)));
  }

  sweep(): Promise<void> {
    return this.#attempt('write to', () => {
      const scratch = dirname(this.#scratchPrefix);
      const files = unlessMissing(() => fs.readdirSync(scratch))?.map((name) => join(scratch, name)) ?? [];
      for (const file of files) if (!file.startsWith(this.#scratchPrefix)) fs.rmSync(file, { force: true });
    });
  }

  #path(key: string): string {
    return `${this.location}/${checkKey(key)}`;
  }

  /** Sorted as whole keys sort, which is why a folder's name ends in its slash. */
  async #names(folder: string): Promise<string[]> {
    const path = this.#path(folder);
    const entries = await this.#attempt('read', () =>
      unlessMissing(() => fs.readdirSync(path, { withFileTypes: true })),
    );
    const names = (entries ?? []).map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
    return names.filter((name) => !isLitter(name)).sort();
  }

  #write<T>(key: string, content: string | Uint8Array, move: (from: string, to: string) => T): Promise<T> {
    const path = this.#path(key);
    const scratch = this.#scratchPrefix + this.#written++;
    return this.#attempt('write to', async () => {
      const file = this.#inFolder(scratch, () => fs.openSync(scratch, 'w'));
      try {
        try {
          fs.writeFileSync(file, content);
          await syncData(file);
        } finally {
          fs.closeSync(file);
        }
        const moved = this.#inFolder(path, () => move(scratch, path));
        this.#unflushed.add(dirname(path));
        return moved;
      } catch (error) {
        fs.rmSync(scratch, { force: true });
        throw error;
      }
    });
  }

  /** Makes a path's folder only once it turns out to be missing. */
  #inFolder<T>(path: string, act: () => T): T {
    try {
      return act();
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      this.#makeFolder(dirname(path));
      return act();
    }
  }

  /** Node's recursive mkdir never returns where a parent exists but takes no children, as under /proc. */
  #makeFolder(folder: string): void {
    const parent = dirname(folder);
    if (parent !== folder && !fs.existsSync(parent)) this.#makeFolder(parent);
    try {
      fs.mkdirSync(folder);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    this.#unflushed.add(parent);
  }

  async #attempt<T>(verb: string, act: () => T | Promise<T>): Promise<T> {
    if (performance.now() > this.#sliceEnds) {
      await setImmediate();
      this.#sliceEnds = performance.now() + SLICE_MS;
    }
    try {
      return await act();
    } catch (cause) {
      const [code, why] = CAUSES[codeOf(cause)] ?? ['unavailable', (cause as Error).message];
      throw new CorpusError(code, `cannot ${verb} ${this.location}: ${why}`, { cause });
    }
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

/** A miss is far cheaper this way than as an exception. */
function isFile(path: string): boolean {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

function unlessMissing<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function moveUnlessTaken(from: string, to: string): boolean {
  let moved = true;
  try {
    try {
      fs.linkSync(from, to);
    } catch {
      // FAT and some network mounts have no hard links. Any other cause fails here again.
      fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL);
    }
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    moved = false;
  }
  fs.rmSync(from, { force: true });
  return moved;
}

async function syncFolder(folder: string): Promise<void> {
  let handle: number | undefined;
  try {
    handle = fs.openSync(folder, 'r');
    await syncAll(handle);
  } catch (error) {
    // Windows and some network mounts can't sync a folder.
    if (!['ENOENT', 'EISDIR', 'EPERM', 'EACCES', 'EINVAL', 'ENOTSUP'].includes(codeOf(error))) throw error;
  } finally {
    if (handle !== undefined) fs.closeSync(handle);
  }
}
