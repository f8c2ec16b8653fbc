/** What a corpus stores, apart from the documents' text. Times are ISO 8601 in UTC; URLs are normalised. */
import type { Meta, Reason } from '@pagemill/core';

/** What a document has from its sources. */
export interface Labelled {
  /** The source whose page wrote it. */
  source: string;
  /** All that list it, sorted. Absent where that is `source` alone. */
  sources?: string[];
  meta?: Meta;
}

export function sourcesOf({ source, sources }: Labelled): string[] {
  return sources ?? [source];
}

/** Stands as the run of the changes that a repair logs. */
export const REPAIR_RUN = 'repair';

export interface Change extends Labelled {
  seq: number;
  change: 'added' | 'changed' | 'removed';
  url: string;
  key: string;
  hash: string;
  /** Of the file's bytes, so that damage shows. A removal has none. */
  digest?: string;
  /** Its first 200 characters. Empty where the document has none, and absent in what 0.1.0 logged. */
  title?: string;
  run: string;
  at: string;
  /** Where the change alters the document's sources or `meta`, what they were. */
  previous?: { sources: string[]; meta?: Meta };
  /** Where redirects led to the document, the URLs that led to it then. */
  via?: string[];
  /** The URLs that had its text then, but did not lead to its page. */
  copies?: string[];
}

/** What is known of a document beyond the change log. Losing it only costs a refetch. */
export interface Freshness {
  /** When the page last answered well. */
  checked: string;
  /** The batch that recorded that answer. It orders answers, which no clock can be trusted to do. */
  checkedIn?: number;
  /** When the page was last fetched whole, in days since 1970. */
  fullFetchDay?: number;
  etag?: string;
  lastModified?: string;
  /** Of what was scanned of the page. While that stays the same, so does the document. */
  scanDigest?: string;
  /** Of its last answer, byte for byte. */
  bodyDigest?: string;
  /** Names the extractor version and options that the validators are good for. */
  recipe?: string;
  /** The URLs that lead to this document, its own among them if a source gave it. Absent when that is the only one. */
  via?: string[];
  /** Equal for the pages that are to be one document. Absent where duplicates are kept. */
  textHash?: string;
  /** The other pages that have its text, and the URLs that redirect to those. They add nothing to its `meta`. */
  copies?: string[];
  /** The canonical URL that it or a copy names; `true` for its own. */
  canonical?: string | true;
  held?: HeldChange;
}

/** What a page has answered with in place of its document, and was refused. */
export interface HeldChange {
  /** When the first run that found it began. */
  since: string;
  /** Of the text. */
  sketch?: string;
  /** Where the page redirected. */
  to?: string;
  /** Other pages did the like, so time alone does not clear it. */
  withOthers?: boolean;
}

export interface ManifestEntry extends Freshness, Labelled {
  url: string;
  key: string;
  /** Empty while a damaged document waits to be fetched again. */
  hash: string;
  digest?: string;
  title?: string;
  /** The document's latest change. */
  seq: number;
}

export interface SourceRecord {
  /** `--name`, else the location. */
  name: string;
  /** A URL without credentials, an absolute path, an `s3://` object, or `-`. */
  location: string;
  /** The run options it was last ingested with. They hold no secret. */
  options: Record<string, unknown>;
  /** The location is a page and not a list, so a refresh has nothing to read again. */
  page?: boolean;
}

/** URLs that the user removed, and that no run may bring back. */
export interface Exclusions {
  urls: string[];
  hosts: string[];
}

export const OUTCOMES = ['added', 'changed', 'unchanged', 'removed', 'skipped', 'failed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface OutcomeRecord {
  type: 'outcome';
  /** The URL that the source gave. */
  url: string;
  outcome: Outcome;
  /** Always there for `skipped`, `failed` and `removed`. */
  reason?: Reason;
  message?: string;
  /** The document's URL, where redirects led elsewhere. */
  document?: string;
  /** The URL's own document stays as it was. */
  kept?: boolean;
  /** The size of the document that was written. */
  bytes?: number;
  at: string;
}

/** Where a permanent redirect led, and what the URL's own request wrote there, if anything. */
export interface Move {
  to: string;
  /** Where it shared another URL's request: the page that it reached, which may be a copy of `to`. */
  through?: string;
  outcome?: 'added' | 'changed';
  bytes?: number;
}

/** A removal that waits for the run's end, when `url` gets its outcome. */
export interface RemovalRecord {
  type: 'removal';
  url: string;
  documents: string[];
  reason: Reason;
  moved?: Move;
  /** The batch that logged it. A document that has answered well in or after it stays. */
  batch?: number;
  at: string;
}

/** A new text that may be a site's bad night. The sketches stand for texts, and are alike where those are. */
export interface Suspicion {
  /** The stored document that the URL led to before. */
  document: string;
  /** That document would be overwritten or removed. */
  isAtRisk: boolean;
  hasShrunk: boolean;
  /** Of the new text, less the page's own title and address. */
  sketch: string;
  /** A digest of all its words, numbers aside. */
  words?: string;
  /** A hash of the new text, where it has kept half of the old. */
  edited?: string;
  /** Of what the new text has kept of the old, if that is more than a title. */
  kept?: string;
  /** Of the old text: digests of it and its title, and the sketch of what the new text has dropped. */
  was: { text: string; title: string; sketch: string };
}

/** An answer that can be judged only at the run's end, when `url` gets its outcome. */
export interface DeferralRecord {
  type: 'deferral';
  url: string;
  /** Where its redirects ended. */
  to: string;
  batch: number;
  suspicion?: Suspicion;
  /** A URL that may turn out to have the same text. */
  awaits?: string;
  /** It has no page of its own, and shares the outcome of this URL, which redirects to the same place. */
  follows?: string;
  /** It is a follower, and its own document would be removed. */
  leaves?: boolean;
}

/** A line of a run's log. Replaying the lines in order rebuilds the run. `source` is an index into its sources. */
export type RunRecord =
  | OutcomeRecord
  /** URLs that a source gave, that a crawl found (`depth`), or that the corpus had on record (`recorded`). */
  | { type: 'found'; source: number; urls: string[]; depth?: number; recorded?: boolean }
  /** The fields of some rows of a list. With `replaces`, a later run has read them otherwise. */
  | { type: 'rows'; source: number; urls: string[]; meta: (Meta | null)[]; replaces?: boolean }
  | RemovalRecord
  | DeferralRecord
  /** A crawl's first URL redirected here. */
  | { type: 'root'; source: number; url: string; from: string }
  /** A producer took up the run, or its message number `sent` arrived. */
  | { type: 'producer'; ticket: string; sent: number }
  /** A problem with a source; `partial` when it means that the source was not read whole. */
  | { type: 'problem'; source: number; message: string; partial: boolean }
  /** A source's URLs on record are about to be added, over many batches; with `done`, they have been. */
  | { type: 'revisit'; source: number; done: boolean }
  /** The run is ending early, and for good. With `outdated`, it had been interrupted before. */
  | { type: 'stopped'; stop: 'cancelled' | 'deadline' | 'abandoned'; outdated?: boolean }
  /** Something that the user should know, and that is no fault. */
  | { type: 'notice'; message: string }
  /** A producer has read every source, or another has taken its place. */
  | { type: 'sealed'; ticket: string };

export type RunKind = 'ingest' | 'refresh' | 'retry' | 'remove' | 'undo';

export interface RunSummary extends Record<Outcome, number> {
  /** It starts with the time that the run began, by the clock of the machine that began it. */
  run: string;
  kind: RunKind;
  state: 'running' | 'complete' | 'incomplete';
  /** Why it is incomplete. Only an `interrupted` run can be resumed. */
  stopped?: 'cancelled' | 'deadline' | 'interrupted' | 'abandoned';
  /** URLs so far; final once `sealed`, unless a crawl is still finding more. */
  total: number;
  sealed: boolean;
  /** Bytes of documents written. */
  bytes: number;
  pagesPerSecond: number;
  started: string;
  ended?: string;
  /** Whether it has no more failures than its `--max-failed`. */
  ok: boolean;
  /** By reason, each with a few examples. */
  failures: Record<string, { count: number; examples: { url: string; message: string }[] }>;
  skips: Record<string, number>;
  /** Malformed lines, unreadable sources, crawl limits reached: the first hundred. */
  problems: string[];
  /** Lines of its sources that held no URL. They count against `--max-failed`. */
  malformed: number;
  schedule?: string;
}
