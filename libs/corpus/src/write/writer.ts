import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { isSameMeta } from '@pagemill/core';
import type { Scratch } from '@pagemill/tables';
import pLimit from 'p-limit';
import { digestOf } from '../digest.js';
import { type DocumentContent, parseDocument, titleIn } from '../document.js';
import { versionKey } from '../history.js';
import { encodeIntent, intentKey } from '../journal.js';
import { toJson } from '../json.js';
import { EXCLUSIONS, keyFor } from '../layout.js';
import { Listings } from '../local-index/listings.js';
import type { OpenedIndex } from '../local-index/open-index.js';
import type { Manifest } from '../manifest.js';
import type { Store } from '../port.js';
import {
  type Change,
  type Exclusions,
  type Freshness,
  type Labelled,
  type ManifestEntry,
  type RunRecord,
  type RunSummary,
  type SourceRecord,
  sourcesOf,
} from '../records.js';
import { isUnfinished, settingsKey, summaryKey } from '../runs.js';
import { sourceKey } from '../sources.js';
import { copyKey } from '../url-notes.js';
import type { Writer, WriterOptions } from '../writer-port.js';
import { Batch, carryOut } from './batch.js';
import { Checkpoints } from './checkpoints.js';
import type { Claim } from './claim.js';
import { guardedStore, type Persist, persistence } from './guarded-store.js';
import { History, type HistorySettings } from './history.js';
import { findStaleWrites } from './stale-writes.js';

export class CorpusWriter implements Writer {
  readonly store: Store;
  readonly manifest: Manifest;
  readonly listings: Listings;
  readonly history: History;
  readonly #claim: Claim;
  readonly #closing = new AbortController();
  readonly #persist: Persist;
  readonly #inTurn = pLimit(1);
  readonly #unfinishedRuns: Set<string>;
  readonly #index: OpenedIndex['index'];
  readonly #checkpoints: Checkpoints;
  #staged = new Batch();
  #seq: number;
  /** After a failed commit the index is ahead of the store, and only a new writer can go on. */
  #failure: unknown;

  constructor(store: Store, claim: Claim, opened: OpenedIndex, options: WriterOptions, history?: HistorySettings) {
    const { index, position } = opened;
    this.#index = index;
    this.manifest = index.manifest;
    this.history = new History(this, history);
    this.#claim = claim;
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, signal);
    this.#persist = persistence({ ...options, signal });
    this.store = guardedStore(store, claim, this.#persist);
    this.listings = new Listings(index.table, this.manifest.totals.seed, this.store, (listing) =>
      this.#staged.listings.set(listing.name, listing),
    );
    this.#checkpoints = new Checkpoints(store, claim, opened);
    this.#unfinishedRuns = new Set(position.unfinishedRuns);
    this.#seq = position.seq;
  }

  get seq(): number {
    return this.#seq;
  }

  get batch(): number {
    return this.#checkpoints.position.batch + 1;
  }

  async read(url: string): Promise<DocumentContent | undefined> {
    const entry = this.manifest.get(url);
    const content = entry && (this.#staged.documents.get(entry.key) ?? (await this.store.get(entry.key)));
    try {
      return content && digestOf(content) === entry?.digest ? parseDocument(content.toString()) : undefined;
    } catch {
      return undefined;
    }
  }

  put(document: { url: string; hash: string; text: string } & Labelled & Freshness, run: string): void {
    const { url, hash, source, meta } = document;
    const sources = sourcesOf(document).every((name) => name === source) ? undefined : document.sources;
    const stored = this.manifest.get(url);
    const key = stored?.key ?? keyFor(url);
    const content = Buffer.from(document.text);
    if (stored) this.#keepVersion(stored);
    this.#staged.documents.set(key, content);
    this.announce(
      stored ? 'changed' : 'added',
      entryWith(
        { url, key, hash, digest: digestOf(content), title: titleIn(document.text), source, sources, meta, seq: 0 },
        document,
      ),
      run,
    );
  }

  touch(url: string, freshness: Freshness): void {
    const stored = this.manifest.get(url);
    if (stored) this.#replace(url, entryWith(stored, freshness));
  }

  remove(url: string, run: string, erase = false): void {
    const stored = this.manifest.get(url);
    if (!stored) return;
    if (!erase) this.#keepVersion(stored);
    this.#staged.documents.set(stored.key, undefined);
    this.announce('removed', stored, run);
  }

  /** Logs a change and applies it to the manifest, leaving the document's file alone. */
  announce(change: Change['change'], entry: ManifestEntry, run: string): void {
    const { url, key, hash, title, source, sources, meta, via, copies } = entry;
    const seq = ++this.#seq;
    const digest = change === 'removed' ? undefined : entry.digest;
    const previous = labelReplaced(this.manifest.get(url), entry);
    const at = new Date().toISOString();
    this.#staged.changes.push({
      seq,
      change,
      url,
      key,
      hash,
      digest,
      title,
      source,
      sources,
      meta,
      previous,
      run,
      at,
      via,
      copies,
    });
    this.#replace(url, change === 'removed' ? undefined : { ...entry, seq });
  }

  /** Forgets a document's hash and validators, so that its next fetch writes it whatever the page says. */
  distrust(url: string): void {
    const stored = this.manifest.get(url);
    if (!stored) return;
    const { checked, via, copies } = stored;
    this.#replace(url, entryWith({ ...stored, hash: '' }, { checked, via, copies }));
  }

  async distrustStaleWrites(): Promise<void> {
    for (const url of await findStaleWrites(this.store, (each) => this.manifest.get(each))) this.distrust(url);
  }

  log(run: string, record: RunRecord): void {
    const records = this.#staged.logs.get(run);
    if (records) records.push(record);
    else this.#staged.logs.set(run, [record]);
    if (record.type === 'outcome') this.#index.outcomes.note(record, this.batch);
  }

  saveRunSettings(run: string, settings: object): void {
    this.#staged.files.set(settingsKey(run), toJson(settings));
  }

  saveRunSummary(summary: RunSummary): void {
    this.#staged.files.set(summaryKey(summary.run), toJson(summary));
    if (isUnfinished(summary)) this.#unfinishedRuns.add(summary.run);
    else this.#unfinishedRuns.delete(summary.run);
  }

  saveSource(source: SourceRecord): void {
    this.#staged.files.set(sourceKey(source.name), toJson(source));
  }

  deleteSource(name: string): void {
    this.#staged.files.delete(sourceKey(name));
    this.listings.forget(name);
    this.#staged.listings.delete(name);
    this.#staged.deletedSources.add(name);
  }

  saveExclusions(exclusions: Exclusions): void {
    this.#staged.files.set(EXCLUSIONS, toJson(exclusions));
  }

  saveFile(key: string, content: Buffer): void {
    this.#staged.files.set(key, content);
  }

  deleteFolder(folder: string): void {
    this.#staged.deletedFolders.add(folder);
  }

  unfinishedRuns(): string[] {
    return [...this.#unfinishedRuns].sort();
  }

  openScratch(): Scratch {
    return this.#index.openScratch();
  }

  commit(): Promise<Change[]> {
    return this.#inTurn(async () => {
      if (this.#failure) throw this.#failure;
      const staged = this.#staged;
      if (staged.isEmpty) return [];
      this.#staged = new Batch();
      try {
        await this.#write(staged);
      } catch (error) {
        this.#failure = error;
        throw error;
      }
      await this.#checkpoints.afterCommit(this.#persist);
      return staged.changes;
    });
  }

  snapshot(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#failure) throw this.#failure;
      if (this.#staged.isEmpty) await this.#checkpoints.snapshot(this.#persist);
    });
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#inTurn(async () => {
      await this.#checkpoints.close(!this.#failure && this.#staged.isEmpty && !this.listings.isLoading);
      await this.#claim.release();
    });
  }

  /** The next change replaces or removes this version. */
  #keepVersion(stored: ManifestEntry): void {
    if (!this.history.isKept) return;
    const key = versionKey({ url: stored.url, seq: this.#seq + 1 });
    this.#staged.versions.set(key, this.#staged.documents.get(stored.key) ?? stored);
  }

  /** Keeps the notes that lead readers from a copy to its document in step with the manifest. */
  #noteCopies(staged: Batch): void {
    for (const [url, before] of staged.replaced) {
      const after = this.manifest.get(url);
      if (before?.copies === after?.copies) continue;
      const [were, are] = [new Set(before?.copies), new Set(after?.copies)];
      for (const copy of [...were, ...are].filter((each) => were.has(each) !== are.has(each))) {
        const document = this.manifest.originalsOf(copy).at(-1)?.url;
        staged.files.set(copyKey(copy), document === undefined ? undefined : toJson({ url: copy, document }));
      }
    }
  }

  #replace(url: string, entry: ManifestEntry | undefined): void {
    const before = this.manifest.get(url);
    if (before && entry?.checkedIn === undefined) this.#index.outcomes.keep(before);
    if (!this.#staged.replaced.has(url)) this.#staged.replaced.set(url, before);
    this.manifest.set(url, entry);
  }

  async #write(staged: Batch): Promise<void> {
    const { store } = this;
    const next = { batch: this.batch, seq: this.#seq, unfinishedRuns: this.unfinishedRuns() };
    const id = randomUUID();
    const entries = [...staged.replaced.keys()].flatMap((url) => this.manifest.get(url) ?? []);
    this.#noteCopies(staged);
    const writes = await staged.plan(store, next.batch);
    this.#index.requireUnaltered();
    const { whole, spent } = encodeIntent({ ...next, id, documents: this.manifest.size, entries, writes });
    const created = await store.create(intentKey(next.batch), whole);
    // While the claim stands, any later writer is bound to find this intent.
    await this.#persist(() => this.#claim.confirm());
    // What was in the way is our own attempt whose answer was lost, or one that a fenced writer never acted on.
    if (!created) await store.put(intentKey(next.batch), whole);
    await store.flush?.();
    await carryOut(store, next.batch, writes, spent);
    this.#checkpoints.advance({ ...next, intent: id }, staged.replaced.size);
  }
}

function labelReplaced(stored: Labelled | undefined, next: Labelled): Change['previous'] {
  if (!stored || (isSameMeta(stored.meta, next.meta) && isDeepStrictEqual(sourcesOf(stored), sourcesOf(next))))
    return undefined;
  return { sources: sourcesOf(stored), meta: stored.meta };
}

/** Spelled out, so that every entry has one shape and keeps nothing else of its arguments alive. */
function entryWith(document: Omit<ManifestEntry, keyof Freshness>, freshness: Freshness): ManifestEntry {
  return {
    url: document.url,
    key: document.key,
    hash: document.hash,
    digest: document.digest,
    title: document.title,
    source: document.source,
    sources: document.sources,
    meta: document.meta,
    seq: document.seq,
    checked: freshness.checked,
    checkedIn: freshness.checkedIn,
    fullFetchDay: freshness.fullFetchDay,
    etag: freshness.etag,
    lastModified: freshness.lastModified,
    scanDigest: freshness.scanDigest,
    bodyDigest: freshness.bodyDigest,
    recipe: freshness.recipe,
    via: freshness.via,
    textHash: freshness.textHash,
    copies: freshness.copies,
    canonical: freshness.canonical,
    held: freshness.held,
  } satisfies Record<keyof ManifestEntry, unknown>;
}
