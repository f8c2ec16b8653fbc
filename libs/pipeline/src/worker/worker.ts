import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { DEFAULTS, type ProcessOptions, type Reason } from '@pagemill/core';
import { createFetcher } from '@pagemill/fetch';
import { type Answer, type PipelineQueue, type Result, Topic } from '../messages.js';
import { announce } from '../presence.js';
import { RobotsCache } from '../robots-cache.js';
import type { WorkerNote } from '../sink/port.js';
import { Converters } from './converters.js';
import { handleJob, type Tools } from './handle-job.js';
import { Plans } from './plans.js';

export interface WorkerOptions extends ProcessOptions {
  queue: PipelineQueue;
  onResult?(visited: { run: string; url: string; kind: Answer['kind']; reason?: Reason; result: Result }): void;
}

export interface RunningWorker {
  /** Lets the pages in hand finish for up to `graceMs`, and gives the rest back. */
  stop(graceMs: number): Promise<void>;
}

export function startWorker(options: WorkerOptions): RunningWorker {
  const { queue, allowPrivate = false, concurrency = DEFAULTS.concurrency, threads = 0, onResult } = options;
  const fetcher = createFetcher({ allowPrivate });
  const tools: Tools = {
    queue,
    fetcher,
    robots: new RobotsCache(queue.cache, fetcher),
    converters: new Converters(threads),
  };
  const plans = new Plans(queue.cache);
  const identity = { id: randomUUID(), hostname: hostname(), started: new Date().toISOString(), concurrency };
  let busy = 0;
  let pages = 0;
  let lastUse = performance.eventLoopUtilization();

  const withdraw = announce(queue.cache, Topic.workers, identity.id, (): WorkerNote => {
    const load = performance.eventLoopUtilization(lastUse).utilization || 0;
    lastUse = performance.eventLoopUtilization();
    return { ...identity, busy, load, pages, rssBytes: process.memoryUsage.rss() };
  });

  const consumer = queue.work(concurrency, async (lease, signal) => {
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
  });

  return {
    async stop(graceMs: number): Promise<void> {
      withdraw();
      await consumer.stop(graceMs);
      await Promise.all([fetcher.close(), tools.converters.close()]);
    },
  };
}
