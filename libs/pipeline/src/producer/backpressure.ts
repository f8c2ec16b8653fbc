import { setTimeout as sleep } from 'node:timers/promises';
import { type PipelineQueue, Topic } from '../messages.js';

/** How many bytes of seeds may wait for the sink: in its own process, and in Redis. */
const AHEAD_IN_MEMORY = 12 * 2 ** 20;
const AHEAD_IN_REDIS = 128 * 2 ** 20;
const URLS_PER_LOOK = 5000;
const POLL_MS = 50;

/** Gives the function that a producer awaits after sending some URLs. With no sink on the fleet, they gather in Redis. */
export function backpressure(
  queue: PipelineQueue,
  corpus: string,
  isEmbedded = false,
  signal?: AbortSignal,
): (urls: number) => Promise<void> {
  let unseen = 0;
  const isAhead = async (): Promise<boolean> => {
    const { inboxSentBytes } = await queue.stats(corpus);
    if (isEmbedded) return inboxSentBytes > AHEAD_IN_MEMORY;
    return inboxSentBytes > AHEAD_IN_REDIS && (await queue.cache.get(Topic.sinks, corpus)) !== undefined;
  };
  return async (urls) => {
    unseen += urls;
    if (unseen < URLS_PER_LOOK) return;
    unseen = 0;
    // While Redis is away, the next send does the waiting.
    while (await isAhead().catch(() => false)) await sleep(POLL_MS, undefined, { signal });
  };
}
