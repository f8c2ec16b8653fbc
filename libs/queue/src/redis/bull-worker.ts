import { setTimeout as sleep } from 'node:timers/promises';
import type { Job as BullJob, Worker, WorkerOptions } from 'bullmq';
import type { Connection } from './connection.js';
import { BULL_PREFIX } from './keys.js';
import { withTimeout } from './with-timeout.js';

const CLOSE_MS = 5000;

export interface BullWorker {
  /** Settles when the Worker is listening, or closed. */
  started: Promise<void>;
  /** Takes no more jobs, but for one that it may be fetching. */
  pause(): void;
  close(): Promise<void>;
}

/** A BullMQ Worker that keeps no finished job, starts even in the middle of an outage, and closes in bounded time. */
export function startBullWorker<Data>(
  connection: Connection,
  queue: string,
  process: (job: BullJob<Data>) => Promise<unknown>,
  options: Omit<WorkerOptions, 'connection'>,
): BullWorker {
  let worker: Worker<Data> | undefined;
  let isStopping = false;

  async function start(): Promise<void> {
    const bullmq = await import('bullmq');
    while (!isStopping && !connection.isClosed) {
      worker = new bullmq.Worker<Data>(queue, process, {
        connection: connection.client,
        prefix: BULL_PREFIX,
        removeOnComplete: { count: 0 },
        removeOnFail: { count: 0 },
        runRetryDelay: 250,
        autorun: false,
        ...options,
      });
      // An outage is reported by the connection, and BullMQ tries again by itself.
      worker.on('error', () => undefined);
      try {
        await worker.waitUntilReady();
        if (!isStopping) worker.run().catch((error: Error) => connection.tell(`BullMQ stopped: ${error.message}`));
        return;
      } catch {
        // A Worker whose first connection failed stays broken.
        await worker.close(true);
        await sleep(250);
      }
    }
  }

  return {
    started: start(),
    pause() {
      isStopping = true;
      void worker?.pause(true);
    },
    async close() {
      isStopping = true;
      if (!worker) return;
      // Unless forced, closing waits for the jobs in hand to be marked as done, and so for Redis.
      const closing = worker.close(!connection.isUp);
      await withTimeout(CLOSE_MS, closing).catch(() => void worker?.disconnect().catch(() => undefined));
    },
  };
}
