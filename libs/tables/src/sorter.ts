import { sortable, type Table } from './table.js';

/** Gives items back sorted by a text of printable ASCII with no spaces, and equal ones in the order they came. */
export class Sorter<Item> {
  #length = 0;

  constructor(private readonly table: Table<Item>) {}

  get length(): number {
    return this.#length;
  }

  add(order: string, item: Item): void {
    this.table.setText(`${order} ${sortable(this.#length++)}`, JSON.stringify(item));
  }

  [Symbol.iterator](): Iterator<Item> {
    return this.#length === 0 ? [].values() : this.table.values();
  }
}
