import { ExtractError } from '../../errors.js';

/** Collects output, and refuses as soon as it is certain to pass the limit. */
export class Output {
  private text = '';

  constructor(private readonly maxBytes: number) {}

  get length(): number {
    return this.text.length;
  }

  write(text: string): void {
    this.expect(text.length);
    this.text += text;
  }

  /** A character takes at least one byte, so lengths are enough to refuse early. */
  expect(length: number): void {
    if (this.text.length + length > this.maxBytes) throw outputLimit(this.maxBytes);
  }

  finish(): string {
    const mayBeOver = this.text.length * 3 > this.maxBytes;
    if (mayBeOver && Buffer.byteLength(this.text) > this.maxBytes) throw outputLimit(this.maxBytes);
    return this.text;
  }
}

export function outputLimit(maxBytes: number): ExtractError {
  return new ExtractError('output-limit', `the output is over ${maxBytes} bytes; raise maxOutputBytes to allow it`);
}
