import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { type Disk, lockFileOf, openLmdb, type Put } from '@pagemill/tables';
import { CorpusError } from '../errors.js';
import { thisProcess } from '../write/process-identity.js';
import { findSealed, INDEX_EXTENSION, sealFileOf, writeSeal } from './seal.js';

/** The key of the record that says what the rest is an index of. It is there only while that is true. */
export const CHECKPOINT = 'checkpoint';

/** By path. LMDB must not be opened twice in a process, so its readers borrow the writer's. */
export const openFiles = new Map<string, Disk>();

/** A writer's index on disk. */
export class IndexFile implements Disk {
  hasCheckpoint = true;
  readonly get: Disk['get'];
  readonly range: Disk['range'];
  readonly #disk: Disk;
  readonly #descriptor: number;
  readonly #holder = thisProcess();
  #lastWrite: string;

  private constructor(private readonly path: string) {
    this.#disk = openLmdb(path);
    ({ get: this.get, range: this.range } = this.#disk);
    this.#descriptor = fs.openSync(path, 'r+');
    this.#lastWrite = this.#readLastWrite();
    openFiles.set(path, this);
    this.#seal(true);
  }

  /**
   * Call with the corpus's claim. It takes the last writer's file if that is `wanted` and safe, and deletes all else.
   * A writer that is only frozen keeps its deleted file, where it can do no harm.
   */
  static take(folder: string, wanted: boolean): IndexFile {
    fs.mkdirSync(folder, { recursive: true });
    const sealed = wanted ? findSealed(folder) : undefined;
    const path = sealed && !sealed.isInUse ? sealed.path : join(folder, randomUUID() + INDEX_EXTENSION);
    const own = [path, sealFileOf(path), lockFileOf(path)];
    for (const file of fs.readdirSync(folder).map((name) => join(folder, name))) {
      if (!own.includes(file)) fs.rmSync(file, { recursive: true, force: true });
    }
    fs.writeFileSync(join(folder, '.gitignore'), '*\n');
    return new IndexFile(path);
  }

  /** What was read from a file that something else has written to may be wrong, and must not reach the corpus. */
  requireUnaltered(): void {
    if (this.#isUnaltered()) return;
    throw new CorpusError('damaged', `${this.path} was altered while in use; run again, and this index is rebuilt`);
  }

  write(puts: Put[]): void {
    this.requireUnaltered();
    this.hasCheckpoint = false;
    try {
      this.#disk.write([[CHECKPOINT, undefined], ...puts]);
      this.hasCheckpoint = puts.at(-1)?.[0] === CHECKPOINT;
    } catch (cause) {
      throw new CorpusError('unavailable', `cannot write the index ${this.path}; its disk may be full`, { cause });
    } finally {
      this.#lastWrite = this.#readLastWrite();
      this.#seal(false);
    }
  }

  close(): void {
    openFiles.delete(this.path);
    this.#disk.close();
    try {
      if (this.#isUnaltered() && this.hasCheckpoint) {
        fs.fdatasyncSync(this.#descriptor);
        writeSeal(this.path, undefined, false);
      }
    } catch {}
    fs.closeSync(this.#descriptor);
  }

  /** An index that can't be sealed is only rebuilt. */
  #seal(flush: boolean): void {
    try {
      writeSeal(this.path, this.#holder, flush);
    } catch {}
  }

  #isUnaltered(): boolean {
    return this.#readLastWrite() === this.#lastWrite;
  }

  #readLastWrite(): string {
    const { size, mtimeNs } = fs.fstatSync(this.#descriptor, { bigint: true });
    return `${size} ${mtimeNs}`;
  }
}
