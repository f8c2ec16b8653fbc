import type { Disk, Put } from './port.js';

const BUFFER_BYTES = 8 * 2 ** 20;
const PARSED_BYTES = 2 * 2 ** 20;
/** What a map spends on an entry, besides its strings' characters. */
const ENTRY_BYTES = 80;
const KEYS_PER_READ = 128;
/** Sorts after every key's characters. */
const LAST_CHARACTER = '\x7f';

/**
 * JSON values by key. Writes gather in memory and go to the disk together, in order, so that little data needs no disk
 * at all. While the disk fails, they go on gathering.
 */
export class BufferedDisk {
  #buffer = new Map<string, string | undefined>();
  #bytes = 0;
  #spillsAt = BUFFER_BYTES;
  /** The values that were used last, and the keys that were found missing. */
  #parsed = new Map<string, unknown>();
  #parsedBytes = 0;
  #flushes = 0;

  /** `disk` may be a function that opens an empty one, once it is needed. */
  constructor(private disk: Disk | (() => Disk)) {}

  /** From 0 to 1; more while the disk fails. */
  get fullness(): number {
    return this.#bytes / BUFFER_BYTES;
  }

  get(key: string): unknown {
    const known = this.#parsed.get(key);
    if (known !== undefined) return known ?? undefined;
    const text = this.getText(key);
    const value = text === undefined ? undefined : JSON.parse(text);
    this.#remember(key, value, text);
    return value;
  }

  getText(key: string): string | undefined {
    const text = this.#buffer.get(key);
    return text !== undefined || this.#buffer.has(key) ? text : this.#openDisk?.get(key);
  }

  /** `undefined` deletes. The value must not be changed afterwards, but to be set again. */
  set(key: string, value: unknown): void {
    const text = value === undefined ? undefined : JSON.stringify(value);
    this.#remember(key, value, text);
    this.#write(key, text);
  }

  setText(key: string, text: string): void {
    this.#parsed.delete(key);
    this.#write(key, text);
  }

  /** The texts whose keys have this prefix, in order, each as it is when it is reached. Keys added meanwhile may be missed. */
  *scan(prefix: string): Generator<string> {
    const buffered = [...this.#buffer.keys()].filter((key) => key.startsWith(prefix)).sort();
    let next = 0;
    const read = (key: string): string | undefined => this.getText(key);
    function* bufferedBelow(end: string): Generator<string> {
      while (buffered[next] < end) {
        const text = read(buffered[next++]);
        if (text !== undefined) yield text;
      }
    }
    const end = prefix + LAST_CHARACTER;
    for (let start = prefix; ; ) {
      const flushes = this.#flushes;
      const page = this.#openDisk?.range(start, end, KEYS_PER_READ) ?? [];
      for (const { key, value } of page) {
        if (buffered[next] < key) yield* bufferedBelow(key);
        if (buffered[next] === key) next++;
        const text = flushes !== this.#flushes || this.#buffer.has(key) ? this.getText(key) : value;
        if (text !== undefined) yield text;
      }
      if (page.length < KEYS_PER_READ) return yield* bufferedBelow(end);
      start = `${page[page.length - 1].key} `;
    }
  }

  /** Writes the buffer out, and then `last`. */
  flush(last: Put[] = []): void {
    if (typeof this.disk === 'function') this.disk = this.disk();
    const buffer = this.#buffer;
    const puts = [...buffer.keys()].sort().map((key): Put => [key, buffer.get(key)]);
    this.disk.write(puts.concat(last));
    this.#buffer = new Map();
    this.#bytes = 0;
    this.#spillsAt = BUFFER_BYTES;
    this.#flushes++;
  }

  /** What is still in the buffer is dropped. */
  close(): void {
    this.#openDisk?.close();
    this.#buffer.clear();
    this.#parsed.clear();
  }

  get #openDisk(): Disk | undefined {
    return typeof this.disk === 'function' ? undefined : this.disk;
  }

  #remember(key: string, value: unknown, text = ''): void {
    this.#parsedBytes += key.length + text.length + ENTRY_BYTES;
    if (this.#parsedBytes > PARSED_BYTES) [this.#parsed, this.#parsedBytes] = [new Map(), text.length];
    this.#parsed.set(key, value ?? null);
  }

  #write(key: string, text: string | undefined): void {
    const before = this.#buffer.get(key)?.length ?? -(key.length + ENTRY_BYTES);
    this.#bytes += (text?.length ?? 0) - before;
    this.#buffer.set(key, text);
    if (this.#bytes < this.#spillsAt) return;
    try {
      this.flush();
    } catch {
      this.#spillsAt = this.#bytes * 1.5;
    }
  }
}
