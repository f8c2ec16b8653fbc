import type { OrderedTable, Scratch } from '@pagemill/tables';

/**
 * Records that wait for a run's end, by URL. One that has had its outcome is kept as evidence, so that a run that is
 * resumed in the middle of its end judges the rest as it would have.
 */
export class Waiting<Record extends { url: string }> {
  readonly #records: OrderedTable<[record: Record, isOpen: boolean]>;

  constructor(scratch: Scratch) {
    this.#records = scratch.orderedTable();
  }

  get wasEverUsed(): boolean {
    return this.#records.size > 0;
  }

  has(url: string): boolean {
    return this.#records.get(url)?.[1] ?? false;
  }

  /** Whether or not it still waits. */
  recordOf(url: string): Readonly<Record> | undefined {
    return this.#records.get(url)?.[0];
  }

  add(record: Record): void {
    this.#records.set(record.url, [record, true]);
  }

  close(url: string): void {
    const [record, isOpen] = this.#records.get(url) ?? [];
    if (record && isOpen) this.#records.set(url, [record, false]);
  }

  /** Each may be concluded as it is met. */
  *open(): Generator<Readonly<Record>> {
    for (const [record, isOpen] of this.#records.values()) if (isOpen) yield record;
  }

  *evidence(): Generator<Readonly<Record>> {
    for (const [record] of this.#records.values()) yield record;
  }
}
