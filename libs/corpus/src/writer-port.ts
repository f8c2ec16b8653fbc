import type { Meta } from '@pagemill/core';
import type { Scratch } from '@pagemill/tables';
import type { DocumentContent } from './document.js';
import type { Store } from './port.js';
import type {
  Change,
  Exclusions,
  Freshness,
  Labelled,
  ManifestEntry,
  RunRecord,
  RunSummary,
  SourceRecord,
} from './records.js';
import type { Listed } from './sources.js';

export interface WriterOptions {
  /** How long a commit keeps trying through an outage or a full disk before it gives up. */
  patienceMs: number;
  /** Told when the store starts failing, and with `undefined` when it works again. */
  onTrouble?(error: Error | undefined): void;
  /** Told, in a line, how a long rebuild of the local index is going. */
  onIndexing?(message: string): void;
  /** Ends the waiting on a failing store or on another writer's claim. */
  signal?: AbortSignal;
  /** How long a claim may stand still before it is taken over: 20 s. All writers of a corpus must agree on it. */
  leaseMs?: number;
}

/** The live documents. But for `values`, nothing here costs more in a large corpus. */
export interface ManifestReader {
  readonly size: number;
  /** Whether some document has `meta`, or several sources. */
  readonly hasLabels: boolean;
  get(url: string): ManifestEntry | undefined;
  /** In the order of their seq. One that has changed since the walk began may come as it was, or twice. */
  values(): Iterable<ManifestEntry>;
  /** The other documents whose `via` has this URL. */
  reachedVia(url: string): ManifestEntry[];
  /** The documents whose `copies` have this URL. */
  originalsOf(copy: string): ManifestEntry[];
  withText(textHash: string): ManifestEntry[];
  countOnHost(host: string): number;
}

/** The URLs that a source has led to, in the order they came. */
export interface Listing extends Iterable<Listed> {
  readonly size: number;
  readonly hasMeta: boolean;
  /** Some of it could not be read. Changing it would then lose that part for good. */
  readonly damage?: Error;
  get(url: string): Listed | undefined;
  /** Says whether that changed anything. */
  set(url: string, depth: number, meta?: Meta): boolean;
  delete(url: string): void;
  clear(): void;
  /** Has it stored even if it stays empty. */
  ensureStored(): void;
}

/** Open one at a time. */
export interface ListingsReader {
  open(name: string): Promise<Listing>;
  openAll(names: Iterable<string>): Promise<void>;
  /** The opened sources that have a URL. */
  listersOf(url: string): string[];
}

/** Call these with no document staged. */
export interface HistoryWriter {
  /** As a run begins: deletes the versions and the runs that are too old. The corpus remembers `keepMs`; 0 keeps none. */
  maintain(keepMs?: number): Promise<void>;
  /** Deletes every version of `urls`, and of the URLs whose changes match. Says whether it could read the whole log. */
  erase(urls: AsyncIterable<string>, matches: (change: Change) => boolean): Promise<boolean>;
}

/**
 * A corpus's one writer. The methods that change things only stage: `manifest` shows their effect at once, and `commit`
 * makes all of it durable together or not at all. The caller stages nothing while a commit is under way.
 */
export interface Writer {
  /** Its calls keep trying through an outage, as a commit does. */
  readonly store: Store;
  readonly manifest: ManifestReader;
  readonly listings: ListingsReader;
  readonly history: HistoryWriter;
  /** The last change, staged ones included. */
  readonly seq: number;
  /** The number that what is staged will be committed under. It only ever rises. */
  readonly batch: number;
  /** What a live document holds, unless its file is damaged. */
  read(url: string): Promise<DocumentContent | undefined>;
  /** Adds or changes a document. `text` is the whole file. */
  put(document: { url: string; hash: string; text: string } & Labelled & Freshness, run: string): void;
  /** Replaces a live document's freshness, with no change logged. */
  touch(url: string, freshness: Freshness): void;
  /** With `erase`, no version of it goes into the history. */
  remove(url: string, run: string, erase?: boolean): void;
  /** Call as a run begins, with no document staged: what a frozen writer has overwritten is then fetched in full. */
  distrustStaleWrites(): Promise<void>;
  log(run: string, record: RunRecord): void;
  saveRunSettings(run: string, settings: object): void;
  saveRunSummary(summary: RunSummary): void;
  saveSource(source: SourceRecord): void;
  deleteSource(name: string): void;
  saveExclusions(exclusions: Exclusions): void;
  /** For the small records that have a module of their own, which knows their keys. */
  saveFile(key: string, content: Buffer): void;
  deleteFolder(folder: string): void;
  /** The runs whose last summary is `running` or `interrupted`, found without reading the whole history. */
  unfinishedRuns(): string[];
  /** Room on the index's disk for what is too large for memory. The caller closes it. */
  openScratch(): Scratch;
  /** Resolves to the changes that it logged. */
  commit(): Promise<Change[]>;
  /** With nothing staged, brings the manifest's snapshot up to date. `commit` and `close` do so when it pays. */
  snapshot(): Promise<void>;
  /** Drops what is staged, and gives up the claim. */
  close(): Promise<void>;
}
