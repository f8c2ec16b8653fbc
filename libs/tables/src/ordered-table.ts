import type { List } from './list.js';
import type { Table } from './table.js';

/** A table that, like a `Map`, keeps its keys in the order they came, and whose iterators meet those that come meanwhile. */
export class OrderedTable<Value> {
  #size = 0;

  constructor(
    private readonly table: Table<[place: number, value: Value]>,
    private readonly keys: List<string>,
  ) {}

  get size(): number {
    return this.#size;
  }

  get(key: string): Value | undefined {
    return this.#size === 0 ? undefined : this.table.get(key)?.[1];
  }

  has(key: string): boolean {
    return this.#size > 0 && this.table.has(key);
  }

  set(key: string, value: Value): void {
    const known = this.table.get(key);
    this.table.set(key, [known?.[0] ?? this.keys.length, value]);
    if (known) return;
    this.keys.push(key);
    this.#size++;
  }

  delete(key: string): void {
    if (!this.has(key)) return;
    this.table.delete(key);
    this.#size--;
  }

  *[Symbol.iterator](): Generator<[key: string, value: Value]> {
    let place = 0;
    for (const key of this.keys) {
      const known = this.table.get(key);
      if (known?.[0] === place) yield [key, known[1]];
      place++;
    }
  }

  *values(): Generator<Value> {
    for (const [, value] of this) yield value;
  }
}
