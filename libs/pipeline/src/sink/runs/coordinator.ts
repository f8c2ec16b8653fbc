import type { EventEmitter } from 'node:events';
import { isCancelRequested, type RunSummary, readAhead, saveRunOrder, type Writer } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { type Message, type PipelineQueue, type Plan, Topic } from '../../messages.js';
import type { Documents } from '../documents.js';
import { finish } from '../ending/finish.js';
import { Dispatcher } from '../jobs/dispatch.js';
import { readAheadFor } from '../outcomes/decide.js';
import { acceptResult } from '../outcomes/settle.js';
import type { SinkEvents } from '../port.js';
import { Intake } from '../sources/intake.js';
import { SourceRecords } from '../sources/source-records.js';
import type { RunEvent } from './lifecycle.js';
import { Run } from './run.js';
import { isResumable, readRecentRuns, readUnfinishedRuns, replay, type StoredRun } from './stored-runs.js';
import { acceptCheck, watch } from './watchdog.js';

/** How long a run's last summary stays on the queue, for a producer that is slow to look. */
const SUMMARY_MS = 3600_000;

/** Begins and resumes a corpus's runs, routes their messages, commits their work and ends them. */
export class RunCoordinator {
  readonly #active = new Map<string, Run>();
  /** Interrupted runs, which wait to be resumed. */
  readonly #dormant = new Map<string, StoredRun>();
  /** Tickets from before this sink started, whose `begin` may come again. */
  readonly #oldTickets = new Set<string>();
  readonly #corpus: string;
  readonly #sourceRecords: SourceRecords;
  readonly #intake: Intake;
  readonly #dispatcher: Dispatcher;

  constructor(
    private readonly writer: Writer,
    private readonly documents: Documents,
    private readonly queue: PipelineQueue,
    private readonly events: EventEmitter<SinkEvents>,
    private readonly onFleet: boolean,
  ) {
    this.#corpus = writer.store.location;
    this.#sourceRecords = new SourceRecords(writer, documents, () => this.#active.values());
    documents.labels.follow(() => this.#currentRuns());
    this.#intake = new Intake(writer, documents, this.#sourceRecords, () => this.#commitStaged());
    this.#dispatcher = new Dispatcher(queue, this.#corpus, documents);
  }

  /** Picks up the runs that an earlier sink left, or `only` one of them. */
  async open(only?: string): Promise<void> {
    for (const { id, settings, summary } of this.onFleet ? await readRecentRuns(this.writer) : []) {
      if (summary.state === 'running') continue;
      this.#oldTickets.add(settings.ticket);
      await this.#release(id, [id, settings.ticket], summary);
    }
    // What an unfinished run has read may withdraw values, and that must not wait for it.
    if (this.writer.unfinishedRuns().length > 0) this.documents.labels.suspects.addAll();
    for (const stored of await readUnfinishedRuns(this.writer)) {
      if (only && stored.id !== only) continue;
      this.#oldTickets.add(stored.settings.ticket);
      this.#dormant.set(stored.id, stored);
      // The fleet's runs wait for its own sink, whatever else takes the corpus in the meantime.
      if (stored.summary.state !== 'running' || (stored.settings.onFleet && !this.onFleet)) continue;
      const run = await this.#wake(stored);
      const plan = await this.queue.cache.get<Plan>(Topic.plans, run.id);
      run.secrets = plan?.secrets ?? {};
      run.revision = plan?.revision ?? 0;
      if (!this.onFleet || !run.hasSecrets) run.on('input-lost');
      else {
        // Nothing tells which of its URLs have a job, so the window is filled afresh.
        await this.queue.drop(run.id);
        run.awaitsEarlierResults = true;
        await this.#intake.revisit(run);
      }
    }
    await this.commit();
    await this.#endDormant();
    await this.commit();
  }

  /** Whether some run is ready to end. */
  get hasEnding(): boolean {
    for (const run of this.#active.values()) if (run.isEnding) return true;
    return false;
  }

  get pending(): number {
    let pending = 0;
    for (const { state } of this.#active.values()) pending += state.pending;
    return pending;
  }

  /** The pending URLs that have no job yet. */
  get undispatched(): number {
    let count = 0;
    for (const { state, outbox } of this.#active.values()) count += Math.max(0, state.pending - outbox.out);
    return count;
  }

  get canDispatch(): boolean {
    for (const run of this.#active.values()) if (run.canDispatch) return true;
    return false;
  }

  close(): void {
    for (const { scratch } of this.#active.values()) scratch.close();
    this.documents.labels.suspects.close();
  }

  summaries(): RunSummary[] {
    return [...this.#active.values()].map((run) => run.summary());
  }

  interrupt(): void {
    for (const run of this.#active.values()) run.on('shutdown');
  }

  async accept(messages: Message[]): Promise<void> {
    const results = this.writer.store.local ? [] : messages.filter((message) => message.type === 'result');
    for await (const _ of readAhead(results, (result) => readAheadFor(this.documents, result)));
    for (const message of messages) await this.#accept(message);
    this.documents.forgetReads();
  }

  async #accept(message: Message): Promise<void> {
    if (message.type === 'begin') return this.#begin(message);
    if (message.type === 'seeds' || message.type === 'sealed') {
      const run = this.#runOf(message.ticket);
      return run && this.#intake.accept(run, message);
    }
    const run = this.#active.get(message.run);
    if (message.type === 'result') {
      const { job, cost } = message;
      if (cost) this.events.emit('visited', hostOf(job.hop?.url ?? job.url), cost);
      if (run) await acceptResult(run, this.documents, message);
      else if (message.answer.kind === 'unplanned') await this.queue.drop(message.run);
    } else if (run) {
      acceptCheck(run, message);
    }
  }

  async dispatch(): Promise<void> {
    for (const run of this.#active.values()) await this.#dispatcher.dispatch(run);
  }

  async watch(): Promise<void> {
    for (const run of this.#active.values()) {
      await watch(run, this.writer.store, this.queue);
      await this.#publish(run.state.producers.tickets(), run.summary());
    }
    await this.#endDormant();
  }

  *#currentRuns(): Iterable<Run> {
    for (const run of this.#active.values()) if (!run.isOutdated) yield run;
  }

  #runOf(ticket: string): Run | undefined {
    return [...this.#active.values()].find(({ state }) => state.producers.tickets().includes(ticket));
  }

  /** Makes all that was accepted durable, and ends the runs that are ready. */
  async commit(): Promise<void> {
    await this.#commitStaged();
    // One at a time, because a run's end reads its sources' records, which the one before may have rewritten.
    for (const run of [...this.#active.values()].filter((each) => each.isEnding)) {
      if (run.state.producers.lostSeeds) run.on('input-lost');
      const summary = await finish(run, this.#intake, () => this.#commitStaged());
      await this.#commitStaged({ run, summary });
      this.#active.delete(run.id);
      run.scratch.close();
      const { id, settings } = run;
      if (summary.stopped === 'interrupted') this.#dormant.set(id, { id, settings, summary });
      await this.#release(id, run.state.producers.tickets(), summary);
      this.events.emit('ended', summary);
    }
  }

  async #commitStaged(ending?: { run: Run; summary: RunSummary }): Promise<void> {
    const dirty = [...this.#active.values()].filter((run) => run.hasUncommitted || run === ending?.run);
    if (dirty.length === 0) return;
    for (const run of dirty) this.writer.saveRunSummary(run === ending?.run ? ending.summary : run.summary());
    this.documents.forgetReads();
    const began = performance.now();
    const changes = await this.writer.commit();
    const outcomes = dirty.flatMap((run) => run.markCommitted().map((record) => ({ run: run.id, record })));
    const bytes = outcomes.reduce((sum, { record }) => sum + (record.bytes ?? 0), 0);
    this.events.emit('committed', { outcomes, changes, bytes, ms: performance.now() - began });
  }

  async #begin({ settings, secrets }: Extract<Message, { type: 'begin' }>): Promise<void> {
    const { ticket, signature } = settings;
    if (this.#oldTickets.has(ticket) || this.#runOf(ticket)) return;
    await this.#cancel(settings.undoes);
    // What follows reads the store, so nothing may still be staged.
    await this.commit();
    // Two lists on standard input look alike, so one never joins the other while it runs.
    const mayJoin = !settings.sources.some(({ location }) => location === '-');
    const matches = (other: typeof settings): boolean => other.signature === signature && isResumable(other);
    const dormant = [...this.#dormant.values()].find((stored) => matches(stored.settings));
    let run = dormant
      ? await this.#wake(dormant)
      : [...this.#active.values()].find((each) => mayJoin && matches(each.settings));
    if (run) {
      run.takeUp({ ...settings, onFleet: this.onFleet });
      if (dormant) {
        for (const earlier of run.state.producers.reading()) run.record({ type: 'sealed', ticket: earlier });
        run.redoPending();
      }
    } else {
      run = new Run(ticket, { ...settings, onFleet: this.onFleet, sinceSeq: this.writer.seq }, this.writer);
      await saveRunOrder(this.writer, ticket);
      this.#active.set(run.id, run);
    }
    run.secrets = { ...run.secrets, ...secrets };
    await this.#intake.begin(run);
    await this.#commitStaged();
    await this.#publish([ticket], run.summary());
    this.events.emit('began', run.summary());
  }

  async #wake(stored: StoredRun): Promise<Run> {
    const run = await replay(this.writer, stored);
    await this.documents.labels.prepare(run);
    this.documents.labels.suspects.addAll();
    await this.#intake.recallKnown(run);
    this.#dormant.delete(run.id);
    this.#active.set(run.id, run);
    return run;
  }

  /** A run that is to be undone must first be over. */
  async #cancel(id = ''): Promise<void> {
    const dormant = this.#dormant.get(id);
    if (dormant) await this.#end(dormant, 'cancel');
    else this.#active.get(id)?.on('cancel');
  }

  async #endDormant(): Promise<void> {
    for (const stored of this.#dormant.values()) {
      const isCancelled = await isCancelRequested(this.writer.store, stored.id);
      if (isCancelled || !isResumable(stored.settings)) await this.#end(stored, isCancelled ? 'cancel' : 'not-resumed');
    }
  }

  async #end(dormant: StoredRun, event: RunEvent): Promise<void> {
    const run = await this.#wake(dormant);
    run.isOutdated ||= dormant.summary.stopped === 'interrupted';
    run.on(event);
  }

  async #release(run: string, tickets: Iterable<string>, summary: RunSummary): Promise<void> {
    await this.queue.drop(run);
    await this.queue.cache.delete(Topic.plans, run);
    await this.#publish(tickets, summary);
  }

  async #publish(tickets: Iterable<string>, summary: RunSummary): Promise<void> {
    for (const ticket of tickets) await this.queue.cache.put(Topic.runs, ticket, summary, SUMMARY_MS);
  }
}
