import type { SourceOptions } from '@pagemill/core';
import { isReason, REASONS, type Reason, type Refusal } from '@pagemill/core';
import type { DeferralRecord, OutcomeRecord, RemovalRecord, RunRecord } from '@pagemill/corpus';
import type { Counts, List, OrderedTable, Scratch } from '@pagemill/tables';
import { SourceState, type SourceView } from '../sources/source-state.js';
import { Producers } from './producers.js';
import { RunUrls } from './run-urls.js';
import { Tally } from './tally.js';
import { Waiting } from './waiting.js';

type WaitingView<Record extends { url: string }> = Omit<Waiting<Record>, 'add' | 'close'>;

/** What a settled URL came to, for the URLs that redirect to the same place. */
export type Resolution = { document: string } | Refusal;

function resolutionOfRemoval({ url, moved, reason }: RemovalRecord): Resolution {
  return moved ? { document: moved.to } : { reason, message: `it redirects to ${url}` };
}

/** A run's logged state, on disk. It changes only by `apply`, so replaying the run's log rebuilds it exactly. */
export class RunState {
  readonly #tally = new Tally();
  readonly #producers = new Producers();
  readonly #sources: SourceState[];
  readonly #urls: RunUrls;
  /** For the URLs that did not simply end at their own document. */
  readonly #resolutions: OrderedTable<Resolution>;
  /** By document, the URL whose redirects got there. */
  readonly #arrivals: OrderedTable<string>;
  /** By the URL that gets the outcome. */
  readonly #removals: Waiting<RemovalRecord>;
  /** By document, the URL whose removal takes it. */
  readonly #removing: OrderedTable<string>;
  readonly #deferrals: Waiting<DeferralRecord>;
  /** By URL, how many pages have been deferred until it answers. */
  readonly #awaiting: Counts;

  constructor(sources: readonly { options: SourceOptions }[], scratch: Scratch) {
    this.#urls = new RunUrls(scratch);
    this.#sources = sources.map(({ options }, index) => new SourceState(options, index, this.#urls, scratch));
    this.#resolutions = scratch.orderedTable();
    this.#arrivals = scratch.orderedTable();
    this.#removals = new Waiting(scratch);
    this.#removing = scratch.orderedTable();
    this.#deferrals = new Waiting(scratch);
    this.#awaiting = scratch.counts();
  }

  get total(): number {
    return this.#urls.total;
  }

  /** How many URLs still wait for an answer. */
  get pending(): number {
    return this.#urls.pending;
  }

  /** The URLs that have needed a job, in the order they came. */
  get admitted(): Omit<List<string>, 'push'> {
    return this.#urls.admitted;
  }

  get removals(): WaitingView<RemovalRecord> {
    return this.#removals;
  }

  /** The answers that can be judged only at the run's end. */
  get deferrals(): WaitingView<DeferralRecord> {
    return this.#deferrals;
  }

  get producers(): Omit<Producers, 'hear' | 'seal'> {
    return this.#producers;
  }

  get sources(): readonly SourceView[] {
    return this.#sources;
  }

  counts(): ReturnType<Tally['counts']> {
    return this.#tally.counts();
  }

  has(url: string): boolean {
    return this.#urls.has(url);
  }

  /** The source of a URL that is pending. */
  pendingSource(url: string): number | undefined {
    return this.#urls.pendingSource(url);
  }

  /** Every source that has led to a URL. */
  sourcesOf(url: string): number[] {
    return this.#urls.sourcesOf(url);
  }

  isPending(url: string): boolean {
    return this.pendingSource(url) !== undefined;
  }

  pendingUrls(): Iterable<string> {
    return this.#urls.pendingUrls();
  }

  resolutionOf(url: string): Resolution {
    return this.#resolutions.get(url) ?? { document: url };
  }

  /** Why a settled URL led to no document, if it did not. */
  reasonOf(url: string): Reason | undefined {
    const resolution = this.resolutionOf(url);
    return 'reason' in resolution ? resolution.reason : undefined;
  }

  /** The URL whose redirects ended at a document in this run. */
  arrivalAt(document: string): string | undefined {
    return this.#arrivals.get(document);
  }

  isRemoving(document: string): boolean {
    const url = this.#removing.get(document);
    return url !== undefined && this.#removals.has(url);
  }

  isDeferred(url: string): boolean {
    return this.#deferrals.has(url);
  }

  countAwaiting(url: string): number {
    return this.#awaiting.of(url);
  }

  apply(record: RunRecord): void {
    switch (record.type) {
      case 'found':
        for (const url of record.urls) this.#sources[record.source].find(url, record.depth ?? 0, !!record.recorded);
        break;
      case 'rows':
        for (const [at, url] of record.urls.entries())
          this.#sources[record.source].rows.add(url, record.meta[at] ?? undefined, record.replaces);
        break;
      case 'outcome':
        this.#conclude(record);
        break;
      case 'removal':
        this.#deferrals.close(record.url);
        this.#removals.add(record);
        for (const document of record.documents) this.#removing.set(document, record.url);
        this.#resolutions.set(record.url, resolutionOfRemoval(record));
        this.#settle(record.url, record.moved?.outcome !== undefined, record.reason);
        break;
      case 'deferral':
        this.#defer(record);
        break;
      case 'root':
        this.#sources[record.source].addRoot(record.url, record.from);
        break;
      case 'producer':
        if (record.sent === 0) for (const source of this.#sources) source.rows.readAgain();
        if (this.#producers.hear(record.ticket, record.sent)) this.#startReading();
        break;
      case 'problem':
        this.#tally.countProblem(record.message, !record.partial);
        if (record.partial && this.#sources[record.source]) this.#sources[record.source].unreadable = true;
        break;
      case 'revisit':
        this.#sources[record.source].awaitsRevisit = !record.done;
        break;
      case 'notice':
        this.#tally.countProblem(record.message, false);
        break;
      case 'sealed':
        this.#producers.seal(record.ticket);
    }
  }

  #startReading(): void {
    this.#tally.forgetProblems();
    for (const source of this.#sources) source.unreadable = false;
  }

  #defer(record: DeferralRecord): void {
    const { url, to, awaits, follows } = record;
    this.#deferrals.add(record);
    if (awaits) this.#awaiting.add(awaits);
    if (to !== url && !follows) this.#arrivals.set(to, url);
    this.#settle(url, !follows, 'duplicate');
  }

  #conclude(record: OutcomeRecord): void {
    const { url, outcome, reason, message = '', document } = record;
    this.#tally.count(record);
    this.#removals.close(url);
    this.#deferrals.close(url);
    if (document) this.#resolutions.set(url, { document });
    else if (reason && (outcome === 'failed' || outcome === 'skipped')) this.#resolutions.set(url, { reason, message });
    if (record.kept || reason === 'change-held') for (const source of this.#sources) source.missLinksOf(url);
    if (document && reason !== 'duplicate') this.#arrivals.set(document, url);
    this.#settle(url, outcome === 'added' || outcome === 'changed' || outcome === 'unchanged', reason);
  }

  #settle(url: string, isStored: boolean, reason: Reason = 'unexpected'): void {
    const source = this.#urls.settle(url);
    if (source === undefined) return;
    // The log may be another release's, with reasons of its own.
    this.#sources[source].settle(url, isStored, !isReason(reason) || REASONS[reason].hidesLinks);
  }
}
