import { randomInt } from 'node:crypto';
import { HashIndex, type Scratch, Slots, type Table } from '@pagemill/tables';
import type { ManifestEntry } from './records.js';
import type { ManifestReader } from './writer-port.js';

/** What an entry is found by. */
const [BY_URL, BY_VIA, BY_COPY, BY_TEXT] = [0, 1, 2, 3];
const KINDS = [BY_URL, BY_VIA, BY_COPY, BY_TEXT];
const RECENT_ENTRIES = 2000;
const HOSTS_LOADED_AT_ONCE = 20_000;
const NONE: readonly string[] = [];

/** All of a manifest that is not in its tables. */
export interface ManifestTotals {
  documents: number;
  /** The documents that have `meta` or several sources. */
  labelled: number;
  seed: number;
}

function keysOf(entry: ManifestEntry | undefined, kind: number): readonly string[] {
  if (!entry) return NONE;
  if (kind === BY_URL) return [entry.url];
  if (kind === BY_TEXT) return entry.textHash === undefined ? NONE : [entry.textHash];
  return (kind === BY_VIA ? entry.via : entry.copies) ?? NONE;
}

function lacking(keys: readonly string[], others: readonly string[]): readonly string[] {
  if (keys.length === 0 || others.length === 0) return keys;
  if (keys.length === 1) return others.includes(keys[0]) ? NONE : keys;
  const known = new Set(others);
  return keys.filter((key) => !known.has(key));
}

function hostIn(url: string): string {
  const start = url.indexOf('//') + 2;
  return url.slice(start, url.indexOf('/', start));
}

const labelsIn = (entry?: ManifestEntry): number => Number(Boolean(entry?.meta ?? entry?.sources));

/** The live documents' entries, on disk. They lie in the order of their seq, as a snapshot has them. */
export class Manifest implements ManifestReader {
  readonly #lines: Slots;
  readonly #seqs: HashIndex;
  readonly #hostSizes: Table<number>;
  readonly #loadedHosts = new Map<string, number>();
  /** By URL. Judging one answer looks its document up many times. */
  #recent = new Map<string, ManifestEntry | undefined>();

  constructor(
    table: <Value>(name: string) => Table<Value>,
    readonly totals: ManifestTotals = { documents: 0, labelled: 0, seed: randomInt(2 ** 30) },
  ) {
    this.#lines = new Slots(table('entries'));
    this.#seqs = new HashIndex(table('seqs'), totals.seed);
    this.#hostSizes = table('hosts');
  }

  static on(scratch: Scratch): Manifest {
    return new Manifest(() => scratch.table());
  }

  get size(): number {
    return this.totals.documents;
  }

  get hasLabels(): boolean {
    return this.totals.labelled > 0;
  }

  get(url: string): ManifestEntry | undefined {
    const known = this.#recent.get(url);
    return known || this.#recent.has(url) ? known : this.#remember(url, this.#find(url, BY_URL)[0]);
  }

  *values(): Generator<ManifestEntry> {
    for (const line of this.lines()) yield JSON.parse(line);
  }

  lines(): Iterable<string> {
    return this.#lines.lines();
  }

  reachedVia(url: string): ManifestEntry[] {
    return this.#find(url, BY_VIA).filter((entry) => entry.url !== url);
  }

  originalsOf(copy: string): ManifestEntry[] {
    return this.#find(copy, BY_COPY);
  }

  withText(textHash: string): ManifestEntry[] {
    return this.#find(textHash, BY_TEXT);
  }

  countOnHost(host: string): number {
    return this.#hostSizes.get(host) ?? 0;
  }

  /** `undefined` removes. */
  set(url: string, entry: ManifestEntry | undefined): void {
    const before = this.get(url);
    const stays = before?.seq === entry?.seq;
    for (const kind of KINDS) {
      const [were, are] = [keysOf(before, kind), keysOf(entry, kind)];
      if (before) for (const key of stays ? lacking(were, are) : were) this.#seqs.remove(key, before.seq, kind);
      if (entry) for (const key of stays ? lacking(are, were) : are) this.#seqs.add(key, entry.seq, kind);
    }
    if (before && !stays) this.#lines.set(before.seq, '');
    if (entry) this.#lines.set(entry.seq, JSON.stringify(entry));
    this.#count(url, before, entry);
    this.#remember(url, entry);
  }

  /** Takes an entry from the journal, unless the log has a later version of its document. */
  renew(entry: ManifestEntry): void {
    if (this.get(entry.url)?.seq === entry.seq) this.set(entry.url, entry);
  }

  /** Takes a snapshot's line into a manifest that holds nothing else. Call `endLoading` after the last. */
  load(line: string): void {
    const entry: ManifestEntry = JSON.parse(line);
    this.#lines.load(entry.seq, line);
    for (const kind of KINDS) for (const key of keysOf(entry, kind)) this.#seqs.load(key, entry.seq, kind);
    this.totals.documents++;
    this.totals.labelled += labelsIn(entry);
    const host = hostIn(entry.url);
    this.#loadedHosts.set(host, (this.#loadedHosts.get(host) ?? 0) + 1);
    if (this.#loadedHosts.size >= HOSTS_LOADED_AT_ONCE) this.#addLoadedHosts();
  }

  endLoading(): void {
    this.#lines.endLoading();
    this.#seqs.endLoading();
    this.#addLoadedHosts();
  }

  #addLoadedHosts(): void {
    for (const [host, count] of this.#loadedHosts) this.#hostSizes.set(host, this.countOnHost(host) + count);
    this.#loadedHosts.clear();
  }

  #find(key: string, kind: number): ManifestEntry[] {
    const found: ManifestEntry[] = [];
    for (const seq of this.#seqs.candidates(key, kind)) {
      const entry: ManifestEntry | undefined = JSON.parse(this.#lines.get(seq) ?? 'null') ?? undefined;
      if (entry && keysOf(entry, kind).includes(key)) found.push(entry);
    }
    return found;
  }

  #remember(url: string, entry: ManifestEntry | undefined): ManifestEntry | undefined {
    if (this.#recent.size >= RECENT_ENTRIES) this.#recent = new Map();
    this.#recent.set(url, entry);
    return entry;
  }

  #count(url: string, before: ManifestEntry | undefined, after: ManifestEntry | undefined): void {
    this.totals.labelled += labelsIn(after) - labelsIn(before);
    if (!before === !after) return;
    const [host, growth] = [hostIn(url), after ? 1 : -1];
    this.totals.documents += growth;
    this.#hostSizes.set(host, this.countOnHost(host) + growth);
  }
}
