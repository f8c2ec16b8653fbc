import type { Table } from './table.js';

const BUCKETS = 2 ** 16;
const FINGERPRINTS = 2 ** 20;
const LOADED_AT_ONCE = 2 ** 20;

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  return once ^ (once >>> 13);
}

/** Postings that wait to be added to their buckets. Each bucket's are chained, the last first; 0 ends a chain. */
class Loaded {
  readonly last = new Int32Array(BUCKETS);
  readonly previous = new Int32Array(LOADED_AT_ONCE + 1);
  readonly fingerprints = new Int32Array(LOADED_AT_ONCE + 1);
  readonly numbers = new Float64Array(LOADED_AT_ONCE + 1);
  count = 0;
}

/**
 * From keys to numbers, at about 15 bytes each. A bucket is one record, ` fingerprint:number` over and over, so millions
 * can be loaded in few writes. Keys are not kept: the caller checks each candidate against what its number stands for.
 */
export class HashIndex {
  #loaded?: Loaded;
  /** Of the key that was hashed last. */
  #bucket = 0;
  #fingerprint = 0;
  /** The key that was looked up last, and its bucket's text. One URL is often looked up as several kinds. */
  #last?: { key: string; text: string };

  /** With a random `seed`, no site can choose URLs that share a bucket. */
  constructor(
    private readonly buckets: Table<never>,
    private readonly seed: number,
  ) {}

  /** In the order they were added. `kind` keeps equal keys of different meaning apart. */
  candidates(key: string, kind = 0): number[] {
    const bucket = this.#read(key);
    const mark = this.#markOf(kind);
    const numbers: number[] = [];
    for (let at = bucket.indexOf(mark); at >= 0; at = bucket.indexOf(mark, at + 1)) {
      const number = Number.parseInt(bucket.slice(at + mark.length, at + mark.length + 16), 10);
      if (!numbers.includes(number)) numbers.push(number);
    }
    return numbers;
  }

  add(key: string, number: number, kind = 0): void {
    this.#write(key, this.#read(key) + this.#markOf(kind) + number);
  }

  remove(key: string, number: number, kind = 0): void {
    const bucket = `${this.#read(key)} `;
    this.#write(key, bucket.replace(`${this.#markOf(kind)}${number} `, ' ').slice(0, -1));
  }

  /** Adds many quickly. They are found only after `endLoading`. */
  load(key: string, number: number, kind = 0): void {
    this.#loaded ??= new Loaded();
    const loaded = this.#loaded;
    const at = ++loaded.count;
    this.#hash(key);
    loaded.fingerprints[at] = this.#fingerprint + kind;
    loaded.numbers[at] = number;
    loaded.previous[at] = loaded.last[this.#bucket];
    loaded.last[this.#bucket] = at;
    if (at === LOADED_AT_ONCE) this.#addLoaded(loaded);
  }

  endLoading(): void {
    if (this.#loaded) this.#addLoaded(this.#loaded);
    this.#loaded = undefined;
  }

  #addLoaded(loaded: Loaded): void {
    const { last, previous, fingerprints, numbers } = loaded;
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      if (last[bucket] === 0) continue;
      const postings: string[] = [];
      for (let at = last[bucket]; at > 0; at = previous[at]) postings.push(`${fingerprints[at]}:${numbers[at]}`);
      postings.push(this.buckets.getText(`${bucket}`) ?? '');
      this.buckets.setText(`${bucket}`, postings.reverse().join(' '));
    }
    last.fill(0);
    loaded.count = 0;
    this.#last = undefined;
  }

  #read(key: string): string {
    if (this.#last?.key !== key) {
      this.#hash(key);
      this.#last = { key, text: this.buckets.getText(`${this.#bucket}`) ?? '' };
    }
    return this.#last.text;
  }

  #write(key: string, text: string): void {
    this.#last = { key, text };
    this.buckets.setText(`${this.#bucket}`, text);
  }

  #markOf(kind: number): string {
    return ` ${this.#fingerprint + kind}:`;
  }

  #hash(key: string): void {
    this.#last = undefined;
    let first = this.seed;
    let second = ~this.seed;
    for (let index = 0; index < key.length; index++) {
      first = Math.imul(first ^ key.charCodeAt(index), 0x9e3779b1);
      first ^= first >>> 15;
      second = Math.imul(second + first, 0xc2b2ae35);
    }
    this.#bucket = mix(first) & (BUCKETS - 1);
    this.#fingerprint = mix(second) & (FINGERPRINTS - 1);
  }
}
