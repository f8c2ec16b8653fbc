import { BufferedDisk, Scratch, Table } from '@pagemill/tables';
import { Manifest } from '../manifest.js';
import type { Store } from '../port.js';
import type { Checkpoint } from './checkpoint.js';
import { CHECKPOINT, IndexFile } from './index-file.js';
import { OutcomeBatches } from './outcome-batches.js';

export type TableOpener = <Value>(name: string) => Table<Value>;

export function tablesOn(disk: BufferedDisk): TableOpener {
  return (name) => new Table(disk, `${name} `);
}

export function readCheckpoint(disk: BufferedDisk): Checkpoint | undefined {
  return disk.get(CHECKPOINT) as Checkpoint | undefined;
}

/** What a writer needs to find in its corpus, on this machine's disk. It is only a cache. */
export class LocalIndex {
  readonly manifest: Manifest;
  readonly outcomes: OutcomeBatches;

  private constructor(
    readonly table: TableOpener,
    readonly close: () => void,
    /** Absent for an index that ends with its writer. */
    private readonly lasting?: { folder: string; file: IndexFile; disk: BufferedDisk },
    /** As the last writer left it. */
    readonly checkpoint?: Checkpoint,
  ) {
    this.manifest = new Manifest(table, checkpoint && { ...checkpoint.totals });
    this.outcomes = new OutcomeBatches(table, this.manifest);
  }

  /** Without `reuses` it is empty. So it is where the last writer left none that can be trusted, and then has no checkpoint. */
  static open(store: Store, reuses: boolean, onProblem?: (error: Error) => void): LocalIndex {
    try {
      const folder = store.indexFolder?.();
      if (folder) return LocalIndex.#inFolder(folder, reuses);
    } catch (error) {
      onProblem?.(error as Error);
    }
    const scratch = new Scratch();
    return new LocalIndex(
      () => scratch.table(),
      () => scratch.close(),
    );
  }

  static #inFolder(folder: string, reuses: boolean): LocalIndex {
    const file = IndexFile.take(folder, reuses);
    const disk = new BufferedDisk(file);
    const checkpoint = readCheckpoint(disk);
    if (checkpoint || !reuses)
      return new LocalIndex(tablesOn(disk), () => disk.close(), { folder, file, disk }, checkpoint);
    file.hasCheckpoint = false;
    disk.close();
    return LocalIndex.#inFolder(folder, false);
  }

  /** Its disk has failed for so long that memory is filling. */
  get isOverfull(): boolean {
    return (this.lasting?.disk.fullness ?? 0) > 1;
  }

  /** Saving now spares a write in the middle of a batch, or makes up for one. */
  get isWorthSaving(): boolean {
    return this.lasting !== undefined && (this.lasting.disk.fullness > 0.5 || !this.lasting.file.hasCheckpoint);
  }

  openScratch(): Scratch {
    return new Scratch(this.lasting?.folder);
  }

  requireUnaltered(): void {
    this.lasting?.file.requireUnaltered();
  }

  /** Call when the index holds what is committed, and no more. */
  save(checkpoint: Omit<Checkpoint, 'totals'>): void {
    this.lasting?.disk.flush([[CHECKPOINT, JSON.stringify({ ...checkpoint, totals: this.manifest.totals })]]);
  }
}
