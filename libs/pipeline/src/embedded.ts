import { EventEmitter } from 'node:events';
import { availableParallelism } from 'node:os';
import { requireBrowser } from '@pagemill/browser';
import { DEFAULTS, OptionError } from '@pagemill/core';
import type { RunSummary, Store } from '@pagemill/corpus';
import { createMemoryQueue } from '@pagemill/queue';
import type { Job, Message, PipelineQueue } from './messages.js';
import type { RunRequest } from './producer/requests.js';
import { startRun } from './producer/start-run.js';
import { peekRun } from './producer/watch-run.js';
import type { CommittedBatch, Sink, SinkEvents } from './sink/port.js';
import { startSink } from './sink/sink.js';
import { startWorker, type WorkerOptions } from './worker/worker.js';

const PROGRESS_MS = 200;
/** Past this, the one thread that fetches and writes is the limit. */
const MAX_THREADS = 4;
/** A thread spends seconds compiling the extractor. In the main one's spare time, fewer pages don't earn that back. */
const LONG_RUN = 10_000;
/** How long an outage or a full disk is waited out. After that the run stops, and can be resumed. */
const PATIENCE_MS = 10 * 60_000;

export interface EmbeddedOptions extends Omit<WorkerOptions, 'queue' | 'onBrowserLost' | 'isShortRun'> {
  /** Stops the run cleanly; it ends `incomplete`, and the same request resumes it. */
  signal?: AbortSignal;
  onProgress?(summary: RunSummary): void;
  onProblem?(message: string): void;
  /** Told of each batch of outcomes and changes once it is durable. */
  onCommit?(batch: CommittedBatch): void;
  /** Told when the store starts failing, and with `undefined` when it works again. */
  onTrouble?(error: Error | undefined): void;
  /** Told, in a line, how a long rebuild of the local index is going. */
  onIndexing?(message: string): void;
  /** Runs something beside the sink, such as a dashboard. */
  attach?(parts: { sink: Sink; queue: PipelineQueue }): Promise<{ close(): Promise<void> }>;
}

/** How many extraction threads a process takes when it has the machine to itself. */
export function spareThreads(): number {
  return Math.min(MAX_THREADS, availableParallelism() - 1);
}

/** Producer, worker and sink in this process, on a queue in memory. */
export async function runEmbedded(
  request: RunRequest,
  store: Store,
  options: EmbeddedOptions = {},
): Promise<RunSummary> {
  const { allowPrivate, onProblem, onProgress, onCommit, onTrouble } = options;
  const queue = createMemoryQueue<Job, Message>();
  const over = new AbortController();
  const abort = (): void => over.abort();
  options.signal?.throwIfAborted();
  options.signal?.addEventListener('abort', abort);
  /** Undone last to first. */
  const cleanUps: (() => unknown)[] = [() => queue.close(), () => options.signal?.removeEventListener('abort', abort)];
  let tabs = 0;
  try {
    const { ticket, seeded } = await startRun(request, {
      queue,
      corpus: store,
      isEmbedded: true,
      allowPrivate,
      onProblem,
      signal: over.signal,
      checkBrowser(): void {
        requireBrowser(options.browser);
        tabs = options.tabs ?? DEFAULTS.tabs;
        if (tabs === 0) throw new OptionError('`render` needs `tabs` to be 1 or more');
      },
    });
    const events = new EventEmitter<SinkEvents>();
    const ended = new Promise<void>((resolve, reject) => {
      seeded.catch((error: unknown) => over.signal.aborted || reject(error));
      over.signal.addEventListener('abort', () => resolve());
      // Older runs end here too: those that a kill left open.
      events.on('began', ({ run }) => events.on('ended', (summary) => summary.run === run && resolve()));
    });
    ended.catch(() => {});
    if (onTrouble) events.on('trouble', onTrouble);
    if (options.onIndexing) events.on('indexing', options.onIndexing);
    if (onCommit) events.on('committed', onCommit);

    const sink = await startSink({
      store,
      queue,
      events,
      allowPrivate,
      onProblem,
      resume: false,
      patienceMs: PATIENCE_MS,
      signal: over.signal,
    });
    cleanUps.push(() => sink.stop().catch(() => {}));
    sink.stopped.catch(() => {});
    const attached = await options.attach?.({ sink, queue });
    cleanUps.push(() => attached?.close());
    const threads = options.threads ?? spareThreads();
    const isShortRun = (): boolean => sink.runs().every(({ total }) => total < LONG_RUN);
    const worker = startWorker({ ...options, queue, threads, tabs, isShortRun });
    const ticker = onProgress && setInterval(() => sink.runs().forEach((run) => void onProgress(run)), PROGRESS_MS);

    try {
      await Promise.race([ended, sink.stopped]);
    } finally {
      clearInterval(ticker);
      await worker.stop(0);
      await sink.stop();
    }
    const summary = await peekRun(queue, ticket);
    if (!summary) throw options.signal?.reason;
    return summary.state === 'running' ? { ...summary, state: 'incomplete', stopped: 'interrupted' } : summary;
  } finally {
    over.abort();
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
