import { type Failure, FetchError } from '../fetched.js';

/** The side of an exchange that its body's reader steers. */
export interface Flow {
  pause(): void;
  resume(): void;
  cancel(): void;
}

/** The bytes that have arrived and are not yet read. The socket is paused while there are too many. */
export class ReadAhead {
  readonly #chunks: Buffer[] = [];
  #ending?: Failure | 'complete';
  #wake?: () => void;
  size = 0;

  constructor(
    private readonly flow: Flow,
    private limit: number,
  ) {}

  push(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.size += chunk.length;
    if (this.size > this.limit) this.flow.pause();
    this.#wake?.();
  }

  end(ending: Failure | 'complete'): void {
    this.#ending ??= ending;
    this.#wake?.();
  }

  /** All that is waiting, which stays unread. */
  peek(): Buffer {
    return this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks, this.size);
  }

  lowerLimit(limit: number): void {
    this.limit = Math.min(limit, this.limit);
  }

  /** Hangs up if the reader stops early. */
  async *read(): AsyncGenerator<Buffer> {
    try {
      for (;;) {
        for (const chunk of this.#chunks.splice(0)) {
          this.size -= chunk.length;
          if (this.size <= this.limit / 2) this.flow.resume();
          yield chunk;
        }
        if (this.#chunks.length > 0) continue;
        if (this.#ending === 'complete') return;
        if (this.#ending) throw new FetchError(this.#ending);
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    } finally {
      this.flow.cancel();
    }
  }
}
