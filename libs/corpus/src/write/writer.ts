import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { isSameMeta, type Meta } from '@pagemill/core';
import pLimit from 'p-limit';
import { inParallel } from '../concurrency.js';
import { digestOf } from '../digest.js';
import { type DocumentContent, parseDocument, titleIn } from '../document.js';
import { versionKey } from '../history.js';
import { encodeIntent, intentKey, listBatches } from '../journal.js';
import { toJson } from '../json.js';
import { EXCLUSIONS, keyFor } from '../layout.js';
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
import { writeSnapshot } from '../snapshot.js';
import { sourceKey } from '../sources.js';
import { copyKey } from '../url-notes.js';
import type { Writer, WriterOptions } from '../writer-port.js';
import { Batch, carryOut } from './batch.js';
import type { Claim } from './claim.js';
import { guardedStore, once, type Persist, persistence } from './guarded-store.js';
import { History, type HistorySettings } from './history.js';
import { ManifestIndex } from './manifest-index.js';
import { findStaleWrites } from './stale-writes.js';

/** A snapshot is due once replaying the journal would cost as much as reading one. The unit is a manifest entry. */
const LEAST_BACKLOG = 20_000;
const COST_OF_A_BATCH = 50;

export class CorpusWriter implements Writer {
  readonly store: Store;
  readonly manifest: Map<string, ManifestEntry>;
  readonly lookups = new ManifestIndex();
  readonly history: History;
  readonly #bareStore: Store;
  readonly #claim: Claim;
  readonly #closing = new AbortController();
  readonly #persist: Persist;
  readonly #inTurn = pLimit(1);
  readonly #unfinishedRuns: Set<string>;
  #committed: { seq: number; batch: number; unfinishedRuns: string[] };
  #staged = new Batch();
  #seq: number;
  #backlog: number;
  #snapshotSize: number;
  /** After a failed commit the manifest in memory is ahead of the store, and only a new writer can go on. */
  #failure: unknown;

  constructor(store: Store, claim: Claim, loaded: Manifest, options: WriterOptions, history?: HistorySettings) {
    const { entries, seq, batch, unfinishedRuns, head } = loaded;
    this.#bareStore = store;
    this.manifest = entries;
    for (const entry of entries.values()) this.lookups.update(entry.url, undefined, entry);
    this.history = new History(this, history);
    this.#claim = claim;
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, signal);
    this.#persist = persistence({ ...options, signal });
    this.store = guardedStore(store, claim, this.#persist);
    this.#unfinishedRuns = new Set(unfinishedRuns);
    this.#committed = { seq, batch, unfinishedRuns };
    this.#seq = seq;
    this.#snapshotSize = head.documents;
    this.#backlog = seq - head.seq + (batch - head.batch) * COST_OF_A_BATCH + (loaded.damage ? 1 : 0);
  }

  get seq(): number {
    return this.#seq;
  }

  get batch(): number {
    return this.#committed.batch + 1;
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

  saveSourceUrls(name: string, depths: ReadonlyMap<string, number>, meta?: ReadonlyMap<string, Meta>): void {
    this.#staged.sourceUrls.set(name, { depths, meta });
  }

  deleteSource(name: string): void {
    this.#staged.files.delete(sourceKey(name));
    this.#staged.sourceUrls.delete(name);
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
      // The batch is safe without the snapshot, which the next commit tries again.
      if (this.#backlog > Math.max(LEAST_BACKLOG, this.#snapshotSize)) await this.#snapshot().catch(() => {});
      return staged.changes;
    });
  }

  snapshot(): Promise<void> {
    return this.#inTurn(() => this.#snapshot(this.#persist));
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#inTurn(async () => {
      await this.#snapshot().catch(() => {});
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
        const document = this.lookups.originalsOf(copy).at(-1);
        staged.files.set(copyKey(copy), document === undefined ? undefined : toJson({ url: copy, document }));
      }
    }
  }

  #replace(url: string, entry: ManifestEntry | undefined): void {
    this.lookups.update(url, this.manifest.get(url), entry);
    if (!this.#staged.replaced.has(url)) this.#staged.replaced.set(url, this.manifest.get(url));
    if (entry) this.manifest.set(url, entry);
    else this.manifest.delete(url);
  }

  async #write(staged: Batch): Promise<void> {
    const { store } = this;
    const next = { batch: this.#committed.batch + 1, seq: this.#seq, unfinishedRuns: this.unfinishedRuns() };
    const entries = [...staged.replaced.keys()].flatMap((url) => this.manifest.get(url) ?? []);
    this.#noteCopies(staged);
    const writes = await staged.plan(store, next.batch);
    const { whole, spent } = encodeIntent({ ...next, entries, writes });
    const created = await store.create(intentKey(next.batch), whole);
    // While the claim stands, any later writer is bound to find this intent.
    await this.#persist(() => this.#claim.confirm());
    // What was in the way is our own attempt whose answer was lost, or one that a fenced writer never acted on.
    if (!created) await store.put(intentKey(next.batch), whole);
    await store.flush?.();
    await carryOut(store, next.batch, writes, spent);
    this.#committed = next;
    this.#backlog += staged.replaced.size + COST_OF_A_BATCH;
  }

  async #snapshot(persist: Persist = once): Promise<void> {
    if (this.#failure) throw this.#failure;
    if (this.#backlog === 0) return;
    const store = guardedStore(this.#bareStore, this.#claim, persist);
    const { replaced } = this.#staged;
    const entries = [...this.manifest.values()].filter(({ url }) => !replaced.has(url));
    for (const entry of replaced.values()) if (entry) entries.push(entry);
    await persist(() => this.#claim.confirm());
    await writeSnapshot(store, this.#committed, entries);
    this.#backlog = 0;
    this.#snapshotSize = entries.length;
    const covered = (await listBatches(store, 0)).filter((batch) => batch <= this.#committed.batch);
    await inParallel(covered, (batch) => store.delete(intentKey(batch)));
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
