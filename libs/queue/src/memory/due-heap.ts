/** An item's place in a heap. It starts outside, at `Infinity`. */
export class HeapEntry<Item> {
  at = Infinity;
  index = -1;
  constructor(readonly item: Item) {}
}

/** A binary heap by time, whose items can be moved. */
export class DueHeap<Item> {
  private readonly entries: HeapEntry<Item>[] = [];

  get nextAt(): number {
    return this.entries[0]?.at ?? Infinity;
  }

  get first(): Item | undefined {
    return this.entries[0]?.item;
  }

  due(now: number): Item | undefined {
    return this.nextAt <= now ? this.entries[0].item : undefined;
  }

  /** Takes out the earliest item, due or not. */
  shift(): Item | undefined {
    const [first] = this.entries;
    if (first) this.set(first, Infinity);
    return first?.item;
  }

  countDue(now: number, index = 0): number {
    if (index >= this.entries.length || this.entries[index].at > now) return 0;
    return 1 + this.countDue(now, 2 * index + 1) + this.countDue(now, 2 * index + 2);
  }

  /** Adds or moves an entry. `Infinity` takes it out. */
  set(entry: HeapEntry<Item>, at: number): void {
    if (at === entry.at) return;
    entry.at = at;
    if (at !== Infinity) {
      this.sift(entry, entry.index < 0 ? this.entries.push(entry) - 1 : entry.index);
      return;
    }
    const last = this.entries.pop();
    if (last && last !== entry) this.sift(last, entry.index);
    entry.index = -1;
  }

  private sift(entry: HeapEntry<Item>, from: number): void {
    const { entries } = this;
    let index = from;
    while (index > 0 && entries[(index - 1) >> 1].at > entry.at) {
      const parent = (index - 1) >> 1;
      this.place(entries[parent], index);
      index = parent;
    }
    for (let child = 2 * index + 1; child < entries.length; child = 2 * index + 1) {
      if (child + 1 < entries.length && entries[child + 1].at < entries[child].at) child++;
      if (entries[child].at >= entry.at) break;
      this.place(entries[child], index);
      index = child;
    }
    this.place(entry, index);
  }

  private place(entry: HeapEntry<Item>, index: number): void {
    this.entries[index] = entry;
    entry.index = index;
  }
}
