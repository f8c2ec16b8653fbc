const initialBytes = 32 * 1024;

/**
 * The bytes of a page that are worth keeping. A chunk is appended whole, and what the scanner drops from it leaves a gap:
 *
 *     | kept, in place | gap | not yet moved, or not yet read |
 *
 * The tokenizer counts positions with the gap. The page's table counts offsets without it: `position - gap`.
 */
export class Source {
  bytes: Buffer = Buffer.allocUnsafeSlow(initialBytes);
  length = 0;
  gap = 0;
  /** The position just after the gap. */
  private unmoved = 0;
  /** The bytes from the position `textStart` on, one character each, for native searches and slices. */
  text = '';
  textStart = 0;
  /** Before this position, `text` is absent or out of date. */
  private staleUntil = 0;

  clear(): void {
    this.length = this.gap = this.unmoved = 0;
    this.text = '';
  }

  append(chunk: Uint8Array): void {
    const length = this.length + chunk.length;
    if (length > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(length, this.bytes.length * 2));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    this.bytes.set(chunk, this.length);
    this.length = length;
  }

  /** Makes `text` start at this position. Call it after `append` and `closeGap`. */
  openText(position: number): void {
    this.text = this.bytes.toString('latin1', position, this.length);
    this.textStart = this.staleUntil = position;
  }

  /** The text between two positions. */
  slice(start: number, stop: number): string {
    const { textStart } = this;
    return start >= this.staleUntil
      ? this.text.slice(start - textStart, stop - textStart)
      : this.bytes.toString('latin1', start, stop);
  }

  /** Drops the bytes between two positions, if there are any. Earlier positions mean nothing afterwards. */
  drop(start: number, stop: number): void {
    if (stop <= start) return;
    this.moveUpTo(start);
    this.gap += stop - start;
    this.unmoved = stop;
  }

  /** Where the character that has a byte at this position starts. */
  characterStart(position: number): number {
    let at = position;
    while (at > position - 3 && (this.bytes[at] & 0xc0) === 0x80) at--;
    return at;
  }

  /** Drops any middle of a token by moving its head up to its tail, and returns the position where it now starts. */
  shorten(start: number, stop: number, head: number, tail: number): number {
    if (stop - start <= head + tail) return start;
    const from = this.characterStart(start + head);
    const to = this.characterStart(stop - tail);
    const moved = to - (from - start);
    this.drop(start, moved);
    this.bytes.copyWithin(moved, start, from);
    this.staleUntil = stop;
    return moved;
  }

  /** What was kept from an offset up to a position, one character a byte. */
  keptText(offset: number, position: number): string {
    this.moveUpTo(position);
    return this.bytes.toString('latin1', offset, position - this.gap);
  }

  /** Makes positions equal offsets again, and returns how far they have moved back. */
  closeGap(): number {
    const { gap } = this;
    this.moveUpTo(this.length);
    this.length -= gap;
    this.gap = this.unmoved = 0;
    return gap;
  }

  private moveUpTo(position: number): void {
    if (this.gap > 0) this.bytes.copyWithin(this.unmoved - this.gap, this.unmoved, position);
    this.unmoved = position;
  }
}
