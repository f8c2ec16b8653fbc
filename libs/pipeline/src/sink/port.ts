import type { EventEmitter } from 'node:events';
import type { Change, OutcomeRecord, RunSummary, Store } from '@pagemill/corpus';

/** What one request cost its worker. */
export interface Cost {
  bytesIn: number;
  fetchMs: number;
  /** Absent when there was nothing to extract. */
  extractMs?: number;
}

export interface CommittedBatch {
  outcomes: { run: string; record: OutcomeRecord }[];
  changes: Change[];
  bytes: number;
  ms: number;
}

export interface SinkEvents {
  /** A worker's result arrived. */
  visited: [host: string, cost: Cost];
  /** A batch is durable. Each outcome and change is told once. */
  committed: [batch: CommittedBatch];
  began: [summary: RunSummary];
  ended: [summary: RunSummary];
  /** A line on how a long rebuild of the local index is going. */
  indexing: [message: string];
  /** The store began to fail, or with `undefined` works again. */
  trouble: [error: Error | undefined];
}

export interface Sink {
  readonly store: Store;
  readonly events: EventEmitter<SinkEvents>;
  /** The runs under way, as they stand right now. */
  runs(): RunSummary[];
  documentCount(): number;
  /** How many URLs wait here for room in the frontier. */
  undispatched(): number;
  /** Settles when the sink stops; rejects if it can't go on, as when another writer took the corpus. */
  readonly stopped: Promise<void>;
  /** Commits what is in hand and gives up the corpus. */
  stop(): Promise<void>;
}

/** What a worker says of itself every second or two, under the cache's topic `workers`. */
export interface WorkerNote {
  id: string;
  hostname: string;
  started: string;
  concurrency: number;
  /** How many pages it renders at once. */
  tabs?: number;
  busy: number;
  /** The share of the last interval in which its event loop, or its extraction threads, had work. */
  load: number;
  pages: number;
  rssBytes: number;
}
