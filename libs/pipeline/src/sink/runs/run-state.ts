import type { SourceOptions } from '@pagemill/core';
import { isReason, REASONS, type Reason, type Refusal } from '@pagemill/core';
import type { DeferralRecord, OutcomeRecord, RemovalRecord, RunRecord } from '@pagemill/corpus';
import { SourceState, type SourceView } from '../sources/source-state.js';
import { Producers } from './producers.js';
import { Tally } from './tally.js';

/** For a URL that has an outcome and no source, such as one removed by hand. */
const NO_SOURCE = 2 ** 29;

/** What a settled URL came to, for the URLs that redirect to the same place. */
export type Resolution = { document: string } | Refusal;

function resolutionOfRemoval({ url, moved, reason }: RemovalRecord): Resolution {
  return moved ? { document: moved.to } : { reason, message: `it redirects to ${url}` };
}

/** A run's logged state. It changes only by `apply`, so replaying the run's log rebuilds it exactly. */
export class RunState {
  readonly #tally = new Tally();
  readonly #producers = new Producers();
  readonly #sources: SourceState[];
  /** Every URL of the run, with the index of its source, whose bits are flipped once the URL is settled. */
  readonly #urls = new Map<string, number>();
  /** The further sources of the URLs that several have led to. */
  readonly #otherSources = new Map<string, number[]>();
  /** For the URLs that did not simply end at their own document. */
  readonly #resolutions = new Map<string, Resolution>();
  /** By document, the URL whose redirects got there. */
  readonly #arrivals = new Map<string, string>();
  /** By the URL that gets the outcome. */
  readonly #removals = new Map<string, RemovalRecord>();
  /** By document, the URL whose removal takes it. */
  readonly #removing = new Map<string, string>();
  readonly #deferrals = new Map<string, DeferralRecord>();
  /** By URL, how many pages have been deferred until it answers. */
  readonly #awaiting = new Map<string, number>();
  #hasEverDeferred = false;
  #pending = 0;
  #admitted: string[] = [];

  constructor(sources: readonly { options: SourceOptions }[]) {
    this.#sources = sources.map(({ options }, index) => new SourceState(options, (url) => this.#admit(url, index)));
  }

  get total(): number {
    return this.#urls.size;
  }

  /** How many URLs still wait for an answer. */
  get pending(): number {
    return this.#pending;
  }

  get hasEverDeferred(): boolean {
    return this.#hasEverDeferred;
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
    const source = this.#urls.get(url);
    return source === undefined || source < 0 ? undefined : source;
  }

  /** Every source that has led to a URL. */
  sourcesOf(url: string): number[] {
    const first = this.#urls.get(url);
    const sources = first === undefined || first === ~NO_SOURCE ? [] : [first < 0 ? ~first : first];
    return [...sources, ...(this.#otherSources.get(url) ?? [])];
  }

  isPending(url: string): boolean {
    return this.pendingSource(url) !== undefined;
  }

  *pendingUrls(): Iterable<string> {
    for (const [url, source] of this.#urls) if (source >= 0) yield url;
  }

  resolutionOf(url: string): Resolution {
    return this.#resolutions.get(url) ?? { document: url };
  }

  /** The URL whose redirects ended at a document in this run. */
  arrivalAt(document: string): string | undefined {
    return this.#arrivals.get(document);
  }

  hasRemoval(url: string): boolean {
    return this.#removals.has(url);
  }

  /** The removals that wait for the run's end. Each may be concluded as it is met. */
  removals(): Iterable<Readonly<RemovalRecord>> {
    return this.#removals.values();
  }

  isRemoving(document: string): boolean {
    const url = this.#removing.get(document);
    return url !== undefined && this.#removals.has(url);
  }

  isDeferred(url: string): boolean {
    return this.#deferrals.has(url);
  }

  /** The answers that wait for the run's end. Each may be concluded as it is met. */
  deferrals(): Iterable<Readonly<DeferralRecord>> {
    return this.#deferrals.values();
  }

  countAwaiting(url: string): number {
    return this.#awaiting.get(url) ?? 0;
  }

  /** Returns the URLs that the record lets in, which now need jobs. */
  apply(record: RunRecord): string[] {
    this.#admitted = [];
    switch (record.type) {
      case 'found':
        for (const url of record.urls) this.#sources[record.source].find(url, record.depth ?? 0, !!record.recorded);
        break;
      case 'rows':
        for (const [at, url] of record.urls.entries())
          this.#sources[record.source].addRow(url, record.meta[at] ?? undefined, record.replaces);
        break;
      case 'outcome':
        this.#conclude(record);
        break;
      case 'removal':
        this.#deferrals.delete(record.url);
        this.#removals.set(record.url, record);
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
        if (record.sent === 0) for (const source of this.#sources) source.readAgain();
        if (this.#producers.hear(record.ticket, record.sent)) this.#startReading();
        break;
      case 'problem':
        this.#tally.countProblem(record.message, !record.partial);
        if (record.partial && this.#sources[record.source]) this.#sources[record.source].unreadable = true;
        break;
      case 'notice':
        this.#tally.countProblem(record.message, false);
        break;
      case 'sealed':
        this.#producers.seal(record.ticket);
    }
    return this.#admitted;
  }

  #startReading(): void {
    this.#tally.forgetProblems();
    for (const source of this.#sources) source.unreadable = false;
  }

  #admit(url: string, source: number): boolean {
    if (this.#urls.has(url)) {
      if (!this.#otherSources.get(url)?.push(source)) this.#otherSources.set(url, [source]);
      return false;
    }
    this.#urls.set(url, source);
    this.#pending++;
    this.#admitted.push(url);
    return true;
  }

  #defer(record: DeferralRecord): void {
    const { url, to, awaits, follows } = record;
    this.#hasEverDeferred = true;
    this.#deferrals.set(url, record);
    if (awaits) this.#awaiting.set(awaits, this.countAwaiting(awaits) + 1);
    if (to !== url && !follows) this.#arrivals.set(to, url);
    this.#settle(url, !follows, 'duplicate');
  }

  #conclude(record: OutcomeRecord): void {
    const { url, outcome, reason, message = '', document } = record;
    this.#tally.count(record);
    this.#removals.delete(url);
    this.#deferrals.delete(url);
    if (document) this.#resolutions.set(url, { document });
    else if (reason && (outcome === 'failed' || outcome === 'skipped')) this.#resolutions.set(url, { reason, message });
    if (record.kept || reason === 'change-held') for (const source of this.#sources) source.missLinksOf(url);
    if (document && reason !== 'duplicate') this.#arrivals.set(document, url);
    this.#settle(url, outcome === 'added' || outcome === 'changed' || outcome === 'unchanged', reason);
  }

  #settle(url: string, isStored: boolean, reason: Reason = 'unexpected'): void {
    const source = this.pendingSource(url);
    if (!this.#urls.has(url)) this.#urls.set(url, ~NO_SOURCE);
    if (source === undefined) return;
    this.#urls.set(url, ~source);
    this.#pending--;
    // The log may be another release's, with reasons of its own.
    this.#sources[source].settle(url, isStored, !isReason(reason) || REASONS[reason].hidesLinks);
  }
}
