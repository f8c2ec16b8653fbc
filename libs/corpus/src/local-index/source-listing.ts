import { collect, readAhead } from '../concurrency.js';
import { Damage, orDamage } from '../errors.js';
import { linesOf } from '../json.js';
import { readPartFile, writePart } from '../parts.js';
import type { Store } from '../port.js';
import { type Listed, readListingParts, urlsFolder } from '../sources.js';
import type { Listing } from '../writer-port.js';
import { type ListedUrls, type Part, SLOTS_PER_PART } from './listed-urls.js';

/** Small, since a change to one URL rewrites its part. */
const LINES_PER_PART = 2000;

/** One source's URLs. Changes show at once, and the next commit stores the parts that they are in. */
export class SourceListing implements Listing {
  damage?: Damage;
  isStored = false;
  #parts: Part[] = [];

  constructor(
    readonly name: string,
    private readonly urls: ListedUrls,
    private readonly onChange: (listing: SourceListing) => void,
  ) {}

  get size(): number {
    return this.#parts.reduce((sum, { size }) => sum + size, 0);
  }

  get hasMeta(): boolean {
    return this.#parts.some(({ hasMeta }) => hasMeta);
  }

  get(url: string): Listed | undefined {
    return this.#find(url)?.listed;
  }

  *[Symbol.iterator](): Generator<Listed> {
    for (const part of this.#parts) for (const line of this.#linesOf(part)) yield JSON.parse(line);
  }

  set(url: string, depth: number, meta?: Listed[2]): boolean {
    const line = JSON.stringify(meta ? [url, depth, meta] : [url, depth]);
    const known = this.#find(url);
    if (known && JSON.stringify(known.listed) === line) return false;
    const { part, slot } = known ?? this.#append(url);
    this.urls.lines.set(slot, line);
    part.hasMeta ||= meta !== undefined;
    this.#alter(part);
    return true;
  }

  delete(url: string): void {
    const known = this.#find(url);
    if (!known) return;
    this.urls.free(url, known.slot);
    known.part.size--;
    this.#alter(known.part);
  }

  ensureStored(): void {
    if (!this.isStored) this.onChange(this);
  }

  clear(): void {
    for (const part of this.#parts.splice(0)) this.urls.drop(part);
    this.damage = undefined;
    this.isStored = false;
  }

  /** Takes in the parts that the index lacks. `known` are those that it has of this source. */
  async load(store: Store, known: Part[]): Promise<void> {
    const keys = await orDamage(readListingParts(store, this.name));
    if (keys instanceof Damage) this.damage = keys;
    this.isStored = keys !== undefined;
    const byKey = new Map(known.map((part) => [part.key, part]));
    const read = async (key: string): Promise<[string, Part | Buffer | Damage]> => [
      key,
      byKey.get(key) ?? (await orDamage(readPartFile(store, key))),
    ];
    for await (const [key, part] of readAhead(Array.isArray(keys) ? keys : [], read, store.local ? 1 : 16)) {
      if (part instanceof Damage) this.damage ??= part;
      else this.#parts.push(Buffer.isBuffer(part) ? this.#loadPart(key, part) : part);
    }
    const kept = new Set(this.#parts);
    for (const part of known) if (!kept.has(part)) this.urls.drop(part);
  }

  /** Writes the parts that were altered, and gives the keys of all. */
  async writeParts(store: Store): Promise<string[]> {
    for (const part of this.#parts) if (part.size === 0) this.urls.drop(part);
    this.#parts = this.#parts.filter(({ size }) => size > 0);
    const write = async ([number, part]: [number, Part]): Promise<string> => {
      if (part.key) return part.key;
      const lines = [...this.#linesOf(part)];
      part.hasMeta = lines.some((line) => line.endsWith('}]'));
      part.key = await writePart(store, `${urlsFolder(this.name)}part`, number, lines);
      this.urls.keep(part);
      return part.key;
    };
    this.isStored = true;
    return collect(readAhead(this.#parts.entries(), write, 8));
  }

  #loadPart(key: string, content: Buffer): Part {
    const part = Object.assign(this.urls.newPart(this.name), { key });
    for (const line of linesOf(content)) {
      const [url, , meta]: Listed = JSON.parse(line);
      const slot = part.id * SLOTS_PER_PART + part.slots++;
      this.urls.lines.load(slot, line);
      this.urls.slots.load(url, slot);
      part.hasMeta ||= meta !== undefined;
    }
    part.size = part.slots;
    this.urls.keep(part);
    return part;
  }

  #find(url: string): ReturnType<ListedUrls['find']>[number] | undefined {
    return this.#parts.length === 0 ? undefined : this.urls.find(url).find(({ part }) => part.source === this.name);
  }

  #append(url: string): { part: Part; slot: number } {
    let part = this.#parts.at(-1);
    if (!part || part.slots >= LINES_PER_PART) {
      part = this.urls.newPart(this.name);
      this.#parts.push(part);
    }
    const slot = part.id * SLOTS_PER_PART + part.slots++;
    part.size++;
    this.urls.slots.add(url, slot);
    return { part, slot };
  }

  #alter(part: Part): void {
    part.key = undefined;
    this.onChange(this);
  }

  *#linesOf({ id, slots }: Part): Generator<string> {
    for (let slot = id * SLOTS_PER_PART; slot < id * SLOTS_PER_PART + slots; slot++) {
      const line = this.urls.lines.get(slot);
      if (line) yield line;
    }
  }
}
