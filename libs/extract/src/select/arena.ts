/**
 * The working memory of one page's selection. That needs some fifty arrays, and each fresh one costs an allocation
 * outside the heap and later a sweep, so they are cut from one buffer. What does not fit there is allocated as usual.
 * The arrays are valid until the buffer's owner gives it to another arena.
 */
export class Arena {
  private used = 0;

  constructor(private readonly buffer: Uint8Array<ArrayBuffer> = new Uint8Array(0)) {}

  floats(length: number): Float32Array {
    const at = this.reserve(length);
    return at < 0 ? new Float32Array(length) : new Float32Array(this.buffer.buffer, at, length);
  }

  integers(length: number): Int32Array {
    const at = this.reserve(length);
    return at < 0 ? new Int32Array(length) : new Int32Array(this.buffer.buffer, at, length);
  }

  /** Where `length` zeroed words start, or -1 where they do not fit. */
  private reserve(length: number): number {
    const at = this.used;
    if (at + 4 * length >= this.buffer.length) return -1;
    this.used += 4 * length;
    this.buffer.fill(0, at, this.used);
    return at;
  }
}
