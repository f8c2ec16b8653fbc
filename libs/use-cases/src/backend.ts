import { setTimeout as sleep } from 'node:timers/promises';
import type { Options, SourceOptions } from '@pagemill/core';
import { type RunSummary, readRunSummary, type Store } from '@pagemill/corpus';
import {
  cancelRun,
  type PipelineQueue,
  peekRun,
  RunError,
  type RunRequest,
  SinglePages,
  startRun,
  Topic,
} from '@pagemill/pipeline';
import { findRun, isRunId } from './status.js';

const QUEUED_TTL_MS = 24 * 3600_000;
const POLL_MS = 100;
/** A live sink commits a new run within a second or two. */
const FIRST_COMMIT_MS = 5000;

/** A run that no sink has taken up yet. */
export interface QueuedRun {
  run: string;
  state: 'queued';
}

export function hasEnded({ state }: { state: string }): boolean {
  return state !== 'queued' && state !== 'running';
}

export interface BackendParts {
  store: Store;
  queue: PipelineQueue;
  /** For the sources that this process reads. */
  allowPrivate?: boolean;
  /** What holds for every page, unless a request says otherwise. */
  defaults: SourceOptions;
  /** For the runs that name none. */
  webhook?: string;
  /** Throws where a run may render and nothing could. */
  checkBrowser(): Promise<void>;
  onProblem(message: string): void;
}

/** What a front end that stays up works through: one corpus and one queue, for many callers at once. */
export class Backend {
  readonly store: Store;
  readonly pages: SinglePages;
  readonly #closing = new AbortController();
  /** The runs begun here that were not yet seen to end. */
  readonly #open = new Set<string>();
  #starting = 0;

  constructor(readonly parts: BackendParts) {
    this.store = parts.store;
    this.pages = new SinglePages(parts.queue);
  }

  /**
   * Resolves once the request is known to be sound, and reads the rest of its sources in the background.
   * Starts nothing while `mostOpen` of the runs begun here are open.
   */
  async start(request: RunRequest, mostOpen: number): Promise<QueuedRun | undefined> {
    const isFull = (): boolean => this.#open.size + this.#starting >= mostOpen;
    if (isFull()) await this.#forgetEnded();
    if (isFull()) return undefined;
    this.#starting++;
    return this.#begin(request).finally(() => this.#starting--);
  }

  async #begin(request: RunRequest): Promise<QueuedRun> {
    const { store: corpus, queue, allowPrivate, webhook, checkBrowser, onProblem } = this.parts;
    const { signal } = this.#closing;
    const producing = { queue, corpus, allowPrivate, checkBrowser, signal, alwaysNew: true, forCaller: true };
    const { ticket: run, seeded } = await startRun({ webhook, ...request }, producing);
    seeded.catch(
      (error: Error) => signal.aborted || onProblem(`the sources of run ${run} were not read: ${error.message}`),
    );
    await queue.cache.put(Topic.queued, run, true, QUEUED_TTL_MS);
    this.#open.add(run);
    return { run, state: 'queued' };
  }

  async #forgetEnded(): Promise<void> {
    const forgetIfOver = async (run: string): Promise<void> => {
      const status = await this.status(run).catch(() => ({ state: 'unknown' }));
      if (hasEnded(status)) this.#open.delete(run);
    };
    await Promise.all([...this.#open].map(forgetIfOver));
  }

  /** Throws `no-run`. A run's end is told only once all its outcomes can be read. */
  async status(run: string): Promise<RunSummary | QueuedRun> {
    const { store, queue } = this.parts;
    const live = isRunId(run) ? await peekRun(queue, run) : undefined;
    if (live) return live;
    const isQueued = isRunId(run) && (await queue.cache.get(Topic.queued, run)) && !(await readRunSummary(store, run));
    return isQueued ? { run, state: 'queued' } : findRun(store, run);
  }

  /** The run's status when it ends, or after `patienceMs`. */
  async awaitEnd(run: string, patienceMs: number, signal?: AbortSignal): Promise<RunSummary | QueuedRun> {
    const began = performance.now();
    for (;;) {
      const status = await this.status(run);
      if (
        hasEnded(status) ||
        performance.now() - began >= patienceMs ||
        signal?.aborted ||
        this.#closing.signal.aborted
      )
        return status;
      await sleep(POLL_MS);
    }
  }

  async cancel(run: string): Promise<RunSummary | QueuedRun> {
    await this.status(run);
    for (const began = performance.now(); !(await readRunSummary(this.store, run)); await sleep(POLL_MS)) {
      if (performance.now() - began > FIRST_COMMIT_MS)
        throw new RunError('no-sink', `no sink has taken up run ${run} yet`);
    }
    return (await cancelRun(this.store, run)) ?? this.status(run);
  }

  /** A request's options over this backend's own. */
  withDefaults(options: Options): Options {
    return { ...this.parts.defaults, ...JSON.parse(JSON.stringify(options)) };
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.pages.close();
  }
}
