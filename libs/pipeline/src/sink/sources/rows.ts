import { type Meta, uniteMeta } from '@pagemill/core';
import type { OrderedTable, Scratch } from '@pagemill/tables';

/** The fields of the URLs that a run has read from a source with `meta` columns. */
export class Rows {
  /** Counts how often the list was opened. It may have been edited in between, so a later reading replaces a row. */
  #reading = 0;
  readonly #rows: OrderedTable<{ meta?: Meta; reading: number }>;

  constructor(scratch: Scratch) {
    this.#rows = scratch.orderedTable();
  }

  get size(): number {
    return this.#rows.size;
  }

  has(url: string): boolean {
    return this.#rows.has(url);
  }

  get(url: string): Meta | undefined {
    return this.#rows.get(url)?.meta;
  }

  *[Symbol.iterator](): Generator<[url: string, meta: Meta | undefined]> {
    for (const [url, { meta }] of this.#rows) yield [url, meta];
  }

  add(url: string, meta: Meta | undefined, replaces = false): void {
    const known = this.#rows.get(url);
    if (replaces) this.#rows.set(url, { meta, reading: known?.reading ?? this.#reading });
    else {
      const isSameReading = !known || known.reading === this.#reading;
      this.#rows.set(url, { meta: isSameReading ? uniteMeta([known?.meta, meta]) : meta, reading: this.#reading });
    }
  }

  readAgain(): void {
    this.#reading++;
  }
}

export type RowsView = Omit<Rows, 'add' | 'readAgain'>;
