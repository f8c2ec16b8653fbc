import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { createRenderer, findBrowser } from '@pagemill/browser';
import { DEFAULTS, type ProcessOptions, type Reason } from '@pagemill/core';
import { createFetcher } from '@pagemill/fetch';
import type { Consumer, QueueName } from '@pagemill/queue';
import { type Answer, type PipelineQueue, type Result, Topic } from '../messages.js';
import { announce } from '../presence.js';
import { RobotsCache } from '../robots-cache.js';
import type { WorkerNote } from '../sink/port.js';
import { Converters } from './converters.js';
import { handleJob, type Tools } from './handle-job.js';
import { Plans } from './plans.js';
import { ShellHosts } from './shell-hosts.js';

export interface WorkerOptions extends ProcessOptions {
  queue: PipelineQueue;
  onResult?(visited: { run: string; url: string; kind: Answer['kind']; reason?: Reason; result: Result }): void;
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
  const { queue, allowPrivate = false, concurrency = DEFAULTS.concurrency, threads = 0, onResult } = options;
  const fetcher = createFetcher({ allowPrivate });
  const tools: Tools = {
    queue,
    fetcher,
    robots: new RobotsCache(queue.cache, fetcher),
    converters: new Converters(threads),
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

  const consume = (name: QueueName, slots: number, tools: Tools): Consumer =>
    queue.work(
      slots,
      async (lease, signal) => {
        busy++;
        try {
          const settled = await handleJob(lease, await plans.get(lease.run, lease.job.revision), tools, signal);
          if (settled.kind === 'done' && !signal.aborted) {
            pages++;
            const result = settled.message;
            const reason = 'reason' in result.answer ? result.answer.reason : undefined;
            onResult?.({ run: lease.run, url: lease.job.url, kind: result.answer.kind, reason, result });
          }
          return settled;
        } finally {
          busy--;
        }
      },
      name,
    );
  const consumers = [consume('pages', concurrency, tools)];
  if (tabs > 0) consumers.push(consume('browser-pages', tabs, { ...tools, renderer }));

  return {
    tabs,
    async stop(graceMs: number): Promise<void> {
      withdraw();
      await Promise.all(consumers.map((consumer) => consumer.stop(graceMs)));
      await Promise.all([fetcher.close(), tools.converters.close(), renderer.close()]);
    },
  };
}
