import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BufferedDisk } from './buffered-disk.js';
import { cacheFolder } from './cache-folder.js';
import { Counts } from './counts.js';
import { List } from './list.js';
import { lockFileOf, openLmdb } from './lmdb.js';
import { OrderedTable } from './ordered-table.js';
import type { Disk } from './port.js';
import { Sorter } from './sorter.js';
import { Table } from './table.js';

/** For a scratch whose reader never got to its end. */
const abandoned = new FinalizationRegistry<Disk>((disk) => disk.close());

/** Its files are deleted while they are open, so that not even a kill leaves them behind. Windows allows that only later. */
function openTemporary(folder: string): Disk {
  const path = join(folder, `scratch-${randomUUID()}`);
  const remove = (): void => {
    try {
      for (const file of [path, lockFileOf(path)]) rmSync(file, { force: true });
    } catch {}
  };
  try {
    mkdirSync(folder, { recursive: true });
    const disk = openLmdb(path);
    return {
      ...disk,
      close() {
        disk.close();
        remove();
      },
    };
  } finally {
    remove();
  }
}

/** Collections for one piece of work, of any size. Together they keep a few megabytes in memory, and the rest in a file. */
export class Scratch {
  readonly #disk: BufferedDisk;
  #tables = 0;

  /** `folder` defaults to the user's cache. */
  constructor(folder?: string) {
    this.#disk = new BufferedDisk(() => {
      const disk = openTemporary(folder ?? cacheFolder());
      abandoned.register(this.#disk, disk, this.#disk);
      return disk;
    });
  }

  table<Value>(): Table<Value> {
    return new Table(this.#disk, `${(this.#tables++).toString(36)} `);
  }

  list<Item>(): List<Item> {
    return new List(this.table());
  }

  orderedTable<Value>(): OrderedTable<Value> {
    return new OrderedTable(this.table(), this.list());
  }

  sorter<Item>(): Sorter<Item> {
    return new Sorter(this.table());
  }

  counts(): Counts {
    return new Counts(this.orderedTable());
  }

  close(): void {
    abandoned.unregister(this.#disk);
    this.#disk.close();
  }
}

export async function withScratch<Value>(use: (scratch: Scratch) => Promise<Value>, folder?: string): Promise<Value> {
  const scratch = new Scratch(folder);
  try {
    return await use(scratch);
  } finally {
    scratch.close();
  }
}
