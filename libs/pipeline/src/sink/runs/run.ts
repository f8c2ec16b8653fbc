import type { DeferralRecord, OutcomeRecord, RemovalRecord, RunRecord, RunSummary, Writer } from '@pagemill/corpus';
import { readDeferredPage, saveDeferredPage } from '@pagemill/corpus';
import type { Scratch } from '@pagemill/tables';
import type { Job, Plan, RunSettings, RunSource } from '../../messages.js';
import { isWithinMaxFailed } from '../../options.js';
import { hasSecretsFor, type Secrets } from '../../secrets.js';
import { Outbox } from '../jobs/outbox.js';
import { SharedRequests } from '../jobs/shared-requests.js';
import type { FetchedPage } from '../outcomes/decision.js';
import type { RowsView } from '../sources/rows.js';
import { type Phase, type RunEvent, type Stop, stopAfter } from './lifecycle.js';
import { RunState } from './run-state.js';

const MAX_LIMITS_NAMED = 100;
const GATHERING_MS = 500;

/** A run that the sink is carrying on: its logged state, and what is only in memory and may be lost without harm. */
export class Run {
  /** Holds its state, and what its end has to gather. */
  readonly scratch: Scratch;
  readonly outbox: Outbox;
  readonly requests: SharedRequests;
  secrets: Secrets = {};
  /** Of the plan. Jobs carry it once it is above 0. */
  revision = 0;
  planIsPublished = false;
  /** It was interrupted, and is awake only to be ended. What it had read went on record then, and may have been replaced since. */
  isOutdated = false;
  /** An earlier sink's jobs were dropped. Results of theirs may still be in the inbox, and must be read before new ones go out. */
  awaitsEarlierResults = false;
  /** For a retry: whether a crawl already knows a URL, so that only new links are followed. */
  isOnRecord: (source: number, url: string) => boolean = () => false;
  /** When each producer was last known to be alive. */
  readonly lastSeen = new Map<string, number>();
  readonly #state: RunState;
  #settings: RunSettings;
  #stop?: Stop;
  /** Absent while nothing has been logged since the last commit. */
  #uncommitted?: OutcomeRecord[];
  readonly #since = performance.now();
  #pagesSince = 0;
  /** When a producer's last message came. */
  #heardAt = 0;

  constructor(
    readonly id: string,
    settings: RunSettings,
    private readonly writer: Writer,
  ) {
    this.#settings = settings;
    this.scratch = writer.openScratch();
    this.#state = new RunState(settings.sources, this.scratch);
    this.outbox = new Outbox(this.#state, this.scratch);
    this.requests = new SharedRequests(this.#state, this.scratch);
  }

  get settings(): Readonly<RunSettings> {
    return this.#settings;
  }

  get state(): Omit<RunState, 'apply'> {
    return this.#state;
  }

  get stop(): Stop | undefined {
    return this.#stop;
  }

  get phase(): Phase {
    return this.#stop ?? (this.#state.producers.allSealed && this.#state.pending === 0 ? 'drained' : 'running');
  }

  get isEnding(): boolean {
    return this.phase !== 'running';
  }

  get hasUncommitted(): boolean {
    return this.#uncommitted !== undefined;
  }

  /** A resumed run lacks the logins in its list until the producer has read that far again. */
  get hasSecrets(): boolean {
    return this.#settings.sources.every(({ options }) => hasSecretsFor(options, this.secrets));
  }

  /** A URL's last row may be the list's last, so its `meta` is known only once every source is read. */
  get awaitsRows(): boolean {
    const { sources } = this.#settings;
    return (
      !this.#state.producers.allSealed &&
      sources.some(({ options }) => options.meta || (options.tags && sources.length > 1))
    );
  }

  get canDispatch(): boolean {
    if (this.#stop || this.awaitsEarlierResults || !this.outbox.hasWork) return false;
    if (this.#state.producers.allSealed) return true;
    // A refresh that prunes has its URLs from the sources, and lets them gather to put the stalest first.
    const awaitsUrls =
      this.#settings.kind === 'refresh' && this.#settings.prune && performance.now() - this.#heardAt < GATHERING_MS;
    return !awaitsUrls && !this.awaitsRows && (this.planIsPublished || this.hasSecrets);
  }

  rowsOf(name: string): RowsView | undefined {
    return this.#state.sources[this.#settings.sources.findIndex((source) => source.name === name)]?.rows;
  }

  sourceOf(job: Job): RunSource {
    return this.#settings.sources[job.source ?? 0];
  }

  mergesDuplicates(job: Job): boolean {
    return !this.sourceOf(job).options.keepDuplicates;
  }

  on(event: RunEvent): void {
    this.#stop = stopAfter(this.phase, event) ?? this.#stop;
  }

  /** Applies a record of its log. */
  replay(record: RunRecord): void {
    this.#state.apply(record);
    if (record.type === 'stopped') [this.#stop, this.isOutdated] = [record.stop, record.outdated ?? false];
  }

  /** The one way to change the run's state. */
  record(record: RunRecord): void {
    this.#state.apply(record);
    if (record.type === 'outcome' || record.type === 'removal' || record.type === 'deferral')
      this.outbox.release(record.url);
    if (record.type === 'producer') this.#heardAt = performance.now();
    this.writer.log(this.id, record);
    this.#uncommitted ??= [];
    if (record.type !== 'outcome') return;
    this.#uncommitted.push(record);
    this.#pagesSince++;
  }

  conclude(url: string, outcome: Omit<OutcomeRecord, 'type' | 'url' | 'at'>): void {
    this.record({ type: 'outcome', url, ...outcome, at: new Date().toISOString() });
  }

  /** The removal takes effect at the run's end. */
  remove(removal: Required<Pick<RemovalRecord, 'batch'>> & Omit<RemovalRecord, 'type' | 'at'>): void {
    this.record({ type: 'removal', ...removal, at: new Date().toISOString() });
  }

  defer(deferral: Omit<DeferralRecord, 'type'>, saved: FetchedPage | { job: Job }): void {
    saveDeferredPage(this.writer, this.id, deferral.url, saved);
    this.record({ type: 'deferral', ...deferral });
  }

  readDeferred(url: string): Promise<FetchedPage | { job: Job } | undefined> {
    return readDeferredPage(this.writer.store, this.id, url);
  }

  notice(message: string): void {
    this.record({ type: 'notice', message });
  }

  /** It has staged something that its log does not show. */
  markUncommitted(): void {
    this.#uncommitted ??= [];
  }

  /** Returns the outcomes that the commit made durable. */
  markCommitted(): OutcomeRecord[] {
    const outcomes = this.#uncommitted ?? [];
    this.#uncommitted = undefined;
    return outcomes;
  }

  /** The same request has come again. Its controls replace the earlier ones. */
  takeUp(settings: RunSettings): void {
    const { started, sources, sinceSeq } = this.#settings;
    this.#settings = { ...settings, started, sources, sinceSeq };
    this.revisePlan();
  }

  /** Makes workers read the plan again. A clock serves as the revision, so it also rises across restarts. */
  revisePlan(): void {
    this.revision = Math.max(this.revision + 1, Math.floor(Date.now() / 1000));
    this.planIsPublished = false;
  }

  /** Starts every pending URL again from its beginning. */
  redoPending(): void {
    this.outbox.reset();
    this.awaitsEarlierResults = false;
    this.requests.forgetPending();
    this.planIsPublished = false;
  }

  /** With `expireAfterMs`, documents that last answered well before this go. It counts from the run's start. */
  expiryCutoff(): string | undefined {
    const { expireAfterMs, started } = this.#settings;
    return expireAfterMs ? new Date(Math.max(0, Date.parse(started) - expireAfterMs)).toISOString() : undefined;
  }

  plan(): Plan {
    const { started, sources } = this.#settings;
    return { revision: this.revision, started, options: sources.map(({ options }) => options), secrets: this.secrets };
  }

  summary(): RunSummary {
    const { kind, started, maxFailed, schedule } = this.#settings;
    const { total, sources, producers } = this.#state;
    const counts = this.#state.counts();
    const limits = sources
      .flatMap((source) => source.sitesAtLimit())
      .slice(0, MAX_LIMITS_NAMED)
      .map(({ host, limit }) => `the crawl of ${host} reached its limit of ${limit} pages; raise \`limit\` to go on`);
    const isWithin = isWithinMaxFailed(counts.failed + counts.malformed, total + counts.malformed, maxFailed);
    const seconds = (performance.now() - this.#since) / 1000;
    return {
      run: this.id,
      kind,
      state: 'running',
      total,
      ...counts,
      problems: [...counts.problems, ...limits],
      sealed: producers.allSealed,
      pagesPerSecond: Math.round((this.#pagesSince / seconds) * 10) / 10,
      started,
      ok: isWithin && !sources.some((source) => source.unreadable),
      schedule,
    };
  }
}
