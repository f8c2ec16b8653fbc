import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { createRenderer, findBrowser } from '@pagemill/browser';
import { DEFAULTS, type ProcessOptions, type Reason } from '@pagemill/core';
import { createFetcher } from '@pagemill/fetch';
import type { Lease, Settlement } from '@pagemill/queue';
import { type Answer, type Job, type PipelineQueue, type Result, Topic } from '../messages.js';
import { announce } from '../presence.js';
import { RobotsCache } from '../robots-cache.js';
import type { WorkerNote } from '../sink/port.js';
import { type ConverterOptions, Converters } from './converters.js';
import { handleJob, type Tools } from './handle-job.js';
import { Plans } from './plans.js';
import { ShellHosts } from './shell-hosts.js';

/** So many at once will bring more pages than one thread can convert. */
const MANY_REQUESTS = 128;

export interface WorkerOptions extends ProcessOptions, Pick<ConverterOptions, 'isShortRun'> {
  queue: PipelineQueue;
  onResult?(visited: { run: string; url: string; kind: Answer['kind']; reason?: Reason; result: Result }): void;
  /** With this, a browser that does not start fails no page: the worker leaves rendering to the rest of its fleet. */
  onBrowserLost?(cause: string): void;
}

export interface RunningWorker {
  /** How many pages it renders at once: none, if it has no browser. */
  readonly tabs: number;
  /** Lets the pages in hand finish for up to `graceMs`, and gives the rest back. */
  stop(graceMs: number): Promise<void>;
}

function tabsOf({ browser, tabs = DEFAULTS.tabs, concurrency = tabs }: ProcessOptions): number {
  return tabs > 0 && findBrowser(browser) ? Math.min(tabs, concurrency) : 0;
}

export function startWorker(options: WorkerOptions): RunningWorker {
  const {
    queue,
    allowPrivate = false,
    concurrency = DEFAULTS.concurrency,
    threads = 0,
    onResult,
    onBrowserLost,
  } = options;
  const fetcher = createFetcher({ allowPrivate });
  const tools: Tools = {
    queue,
    fetcher,
    robots: new RobotsCache(queue.cache, fetcher),
    converters: new Converters({ maxThreads: threads, isShortRun: options.isShortRun }),
    shellHosts: new ShellHosts(),
  };
  const tabs = tabsOf(options);
  const renderer = createRenderer({ browser: options.browser, tabs });
  const plans = new Plans(queue.cache);
  const identity = { id: randomUUID(), hostname: hostname(), started: new Date().toISOString(), concurrency, tabs };
  let busy = 0;
  let pages = 0;
  let lastUse = performance.eventLoopUtilization();

  const withdraw = announce(queue.cache, Topic.workers, identity.id, (): WorkerNote => {
    const load = performance.eventLoopUtilization(lastUse).utilization || 0;
    lastUse = performance.eventLoopUtilization();
    return { ...identity, busy, load, pages, rssBytes: process.memoryUsage.rss() };
  });

  async function handle(lease: Lease<Job>, signal: AbortSignal, tools: Tools): Promise<Settlement<Job, Result>> {
    if (++busy === MANY_REQUESTS) tools.converters.prepare();
    try {
      const settled = await handleJob(lease, await plans.get(lease.run, lease.job.revision), tools, signal);
      if (settled.kind !== 'done' || signal.aborted) return settled;
      const result = settled.message;
      const refusal = 'reason' in result.answer ? result.answer : undefined;
      if (refusal?.reason === 'no-browser' && onBrowserLost) {
        leaveRenderingToOthers(refusal.message);
        return { kind: 'again', job: lease.job, afterMs: 0, host: settled.host };
      }
      pages++;
      onResult?.({ run: lease.run, url: lease.job.url, kind: result.answer.kind, reason: refusal?.reason, result });
      return settled;
    } finally {
      busy--;
    }
  }

  function leaveRenderingToOthers(cause: string): void {
    if (identity.tabs === 0) return;
    identity.tabs = 0;
    onBrowserLost?.(cause);
    void browserConsumer?.stop(0);
  }

  const consumer = queue.work(concurrency, (lease, signal) => handle(lease, signal, tools));
  const browserTools = { ...tools, renderer };
  const browserConsumer =
    tabs > 0 ? queue.work(tabs, (lease, signal) => handle(lease, signal, browserTools), 'browser-pages') : undefined;

  return {
    tabs,
    async stop(graceMs: number): Promise<void> {
      withdraw();
      await Promise.all([consumer.stop(graceMs), identity.tabs > 0 && browserConsumer?.stop(graceMs)]);
      await Promise.all([fetcher.close(), tools.converters.close(), renderer.close()]);
    },
  };
}
