import type { OrderedTable } from './ordered-table.js';

/** How often each key was counted. */
export class Counts {
  constructor(private readonly table: OrderedTable<number>) {}

  add(key: string): void {
    this.table.set(key, this.of(key) + 1);
  }

  of(key: string): number {
    return this.table.get(key) ?? 0;
  }

  [Symbol.iterator](): Iterator<[key: string, count: number]> {
    return this.table[Symbol.iterator]();
  }
}
