import type { Meta } from '@pagemill/core';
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

export interface WriterOptions {
  /** How long a commit keeps trying through an outage or a full disk before it gives up. */
  patienceMs: number;
  /** Told when the store starts failing, and with `undefined` when it works again. */
  onTrouble?(error: Error | undefined): void;
  /** Ends the waiting on a failing store or on another writer's claim. */
  signal?: AbortSignal;
  /** How long a claim may stand still before it is taken over: 20 s. All writers of a corpus must agree on it. */
  leaseMs?: number;
}

/** Each finds documents' URLs, at a cost that does not follow the corpus. */
export interface ManifestLookups {
  /** The other documents whose `via` has this URL. */
  reachedVia(url: string): string[];
  /** The documents whose `copies` have this URL. */
  originalsOf(copy: string): string[];
  withText(textHash: string): Iterable<string>;
  countOnHost(host: string): number;
}

/** Call these with no document staged. */
export interface HistoryWriter {
  /** As a run begins: deletes the versions that are too old. The corpus remembers `keepMs`; 0 keeps none. */
  maintain(keepMs?: number): Promise<void>;
  /** Deletes every version of `urls`, and of the URLs whose changes match. Says whether it could read the whole log. */
  erase(urls: Iterable<string>, matches: (change: Change) => boolean): Promise<boolean>;
}

/**
 * A corpus's one writer. The methods that change things only stage: `manifest` shows their effect at once, and `commit`
 * makes all of it durable together or not at all. The caller stages nothing while a commit is under way.
 */
export interface Writer {
  /** Its calls keep trying through an outage, as a commit does. */
  readonly store: Store;
  /** Live documents by URL. */
  readonly manifest: ReadonlyMap<string, ManifestEntry>;
  readonly lookups: ManifestLookups;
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
  /** Replaces the URLs that a source led to, each with its crawl depth (0 for a listed one) and its row's fields. */
  saveSourceUrls(name: string, urls: ReadonlyMap<string, number>, meta?: ReadonlyMap<string, Meta>): void;
  deleteSource(name: string): void;
  saveExclusions(exclusions: Exclusions): void;
  /** For the small records that have a module of their own, which knows their keys. */
  saveFile(key: string, content: Buffer): void;
  deleteFolder(folder: string): void;
  /** The runs whose last summary is `running` or `interrupted`, found without reading the whole history. */
  unfinishedRuns(): string[];
  /** Resolves to the changes that it logged. */
  commit(): Promise<Change[]>;
  /** Brings the manifest's snapshot up to date. `commit` does so too, as often as keeps the cost linear. */
  snapshot(): Promise<void>;
  /** Drops what is staged, snapshots if it can, and gives up the claim. */
  close(): Promise<void>;
}
