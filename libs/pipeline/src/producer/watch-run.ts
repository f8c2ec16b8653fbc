import { setTimeout as sleep } from 'node:timers/promises';
import type { RunSummary } from '@pagemill/corpus';
import { RunError } from '../errors.js';
import { type PipelineQueue, Topic } from '../messages.js';
import type { StartedRun } from './start-run.js';

const POLL_MS = 200;
/** A live sink with an empty inbox speaks of each of its runs every second. */
const SILENCE_MS = 20_000;

/** What the sink last said of a run, if it has heard of it. */
export function peekRun(queue: PipelineQueue, ticket: string): Promise<RunSummary | undefined> {
  return queue.cache.get<RunSummary>(Topic.runs, ticket);
}

/** Follows a run on the fleet to its end. */
export async function watchRun(
  queue: PipelineQueue,
  { ticket, corpus }: Pick<StartedRun, 'ticket' | 'corpus'>,
  { onProgress, signal }: { onProgress?(summary: RunSummary): void; signal?: AbortSignal } = {},
): Promise<RunSummary> {
  let lastHope = Date.now();
  for (;;) {
    const summary = await peekRun(queue, ticket);
    if (summary && summary.state !== 'running') return summary;
    if (summary) onProgress?.(summary);
    const isUnheard = !summary && (await queue.stats(corpus).catch(() => undefined))?.inboxMessages === 0;
    if (!isUnheard || !(await queue.cache.get(Topic.sinks, corpus))) lastHope = Date.now();
    if (Date.now() - lastHope > SILENCE_MS) {
      throw new RunError('run-lost', 'Redis has lost the run; the corpus is whole, so run the command again');
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}
