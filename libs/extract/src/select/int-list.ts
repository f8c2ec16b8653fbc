import type { Arena } from './arena.js';

/** A growing list of 32-bit integers. */
export class IntList {
  values: Int32Array;
  length = 0;

  constructor(
    private readonly arena: Arena,
    capacity: number,
  ) {
    this.values = arena.integers(capacity);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.grow();
    this.values[this.length++] = value;
  }

  private grow(): void {
    const larger = this.arena.integers(this.length * 2);
    larger.set(this.values);
    this.values = larger;
  }
}
