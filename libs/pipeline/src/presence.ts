import type { SharedCache } from '@pagemill/queue';
import { type PipelineQueue, Topic } from './messages.js';
import type { WorkerNote } from './sink/port.js';

const BEAT_MS = 1500;
const SILENCE_MS = 10_000;

/** Keeps a cache entry alive for as long as this process is. Returns the function that withdraws it. */
export function announce(cache: SharedCache, topic: string, key: string, describe: () => unknown): () => void {
  // A missed beat needs no handling: the entry expires, which is the truth as others see it.
  const ignore = (): void => {};
  let beating = false;
  const beat = async (): Promise<void> => {
    if (beating) return;
    beating = true;
    await cache.put(topic, key, describe(), SILENCE_MS).catch(ignore);
    beating = false;
  };
  void beat();
  const timer = setInterval(beat, BEAT_MS).unref();
  return () => {
    clearInterval(timer);
    cache.delete(topic, key).catch(ignore);
  };
}

export function listWorkers(queue: PipelineQueue): Promise<WorkerNote[]> {
  return queue.cache.all<WorkerNote>(Topic.workers);
}

/** The roles that a corpus needs and that the fleet lacks right now. */
export async function missingRoles(queue: PipelineQueue, corpus: string): Promise<('sink' | 'worker')[]> {
  const [sink, workers] = await Promise.all([queue.cache.get(Topic.sinks, corpus), listWorkers(queue)]);
  return [...(sink ? [] : ['sink' as const]), ...(workers.length > 0 ? [] : ['worker' as const])];
}

export async function warnIfNoBrowser(queue: PipelineQueue, warn?: (message: string) => void): Promise<void> {
  if ((await listWorkers(queue)).some(({ tabs }) => tabs)) return;
  warn?.('no worker has a browser; the pages to render wait for one');
}
