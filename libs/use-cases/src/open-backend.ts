import { OptionError, type Options, pickOptions, rowsIn } from '@pagemill/core';
import { openStore } from '@pagemill/corpus';
import {
  checkControls,
  checkSourceOptions,
  type Job,
  listWorkers,
  type Message,
  type PipelineQueue,
  spareThreads,
  startWorker,
} from '@pagemill/pipeline';
import { connectQueue, createMemoryQueue, type Schedules } from '@pagemill/queue';
import { Backend } from './backend.js';

export interface BackendSettings extends Options {
  to: string;
  /** Hand the work to the fleet at this Redis. Without it, a worker runs in this process. */
  redis?: string;
}

export interface OpenBackend {
  backend: Backend;
  queue: PipelineQueue;
  /** Only a fleet has them. */
  schedules?: Schedules;
  /** Stops the worker in this process, if there is one. Stop its sink after this, and close last. */
  stopWork(): Promise<void>;
  close(): Promise<void>;
}

/** Starts no sink: without a fleet, the caller runs one on `queue` whenever it has runs. */
export async function openBackend(
  settings: BackendSettings,
  onProblem: (message: string) => void,
): Promise<OpenBackend> {
  const { to, redis, allowPrivate, webhook, threads = spareThreads() } = settings;
  const defaults = checkSourceOptions(pickOptions(settings, rowsIn('host', 'source')));
  checkControls({ webhook });
  const store = await openStore(to);
  const fleet = redis ? await connectQueue<Job, Message>(redis, { role: 'service', onTrouble: onProblem }) : undefined;
  const queue = fleet ?? createMemoryQueue<Job, Message>();
  const worker = fleet ? undefined : startWorker({ ...settings, threads, queue });
  const checkBrowser = async (): Promise<void> => {
    if ((await listWorkers(queue)).some(({ tabs }) => tabs)) return;
    throw new OptionError('`render` needs a worker with Chromium or Chrome, and there is none');
  };
  const backend = new Backend({ store, queue, allowPrivate, webhook, defaults, checkBrowser, onProblem });
  return {
    backend,
    queue,
    schedules: fleet?.schedules(),
    stopWork: async () => worker?.stop(0),
    close: () => backend.close().finally(() => queue.close()),
  };
}
