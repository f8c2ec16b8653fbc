import { sortable, type Table } from './table.js';

const ITEMS_PER_CHUNK = 64;

/** A list that only grows. Like an array's, its iterator also meets what is added meanwhile. */
export class List<Item> {
  /** The items after the last full chunk. */
  #tail: Item[] = [];
  #fullChunks = 0;

  constructor(private readonly chunks: Table<Item[]>) {}

  get length(): number {
    return this.#fullChunks * ITEMS_PER_CHUNK + this.#tail.length;
  }

  push(item: Item): void {
    if (this.#tail.push(item) < ITEMS_PER_CHUNK) return;
    this.chunks.set(sortable(this.#fullChunks++), this.#tail);
    this.#tail = [];
  }

  at(index: number): Item | undefined {
    return this.#chunkWith(index)?.[index % ITEMS_PER_CHUNK];
  }

  *slice(start: number, end = Number.POSITIVE_INFINITY): Generator<Item> {
    let chunk: Item[] | undefined;
    for (let index = start; index < end && index < this.length; index++) {
      if (!chunk || index % ITEMS_PER_CHUNK === 0) chunk = this.#chunkWith(index);
      yield (chunk as Item[])[index % ITEMS_PER_CHUNK];
    }
  }

  [Symbol.iterator](): Generator<Item> {
    return this.slice(0);
  }

  #chunkWith(index: number): Item[] | undefined {
    const chunk = Math.floor(index / ITEMS_PER_CHUNK);
    return chunk === this.#fullChunks ? this.#tail : this.chunks.get(sortable(chunk));
  }
}
