/** How a sink's figures reach a server that is another process: through the queue's cache, while somebody watches. */
import { setTimeout as sleep } from 'node:timers/promises';
import { readSize, type Store } from '@pagemill/corpus';
import { type PipelineQueue, Topic } from '@pagemill/pipeline';
import type { Schedules } from '@pagemill/queue';
import { probe } from '@pagemill/service';
import { pageOfRuns } from '@pagemill/use-cases';
import type { Overview, Verdict } from '../overview.js';
import { fleetAccess } from './access.js';
import { Activity } from './activity.js';
import { checkFleet } from './readings.js';
import { KEPT_RUNS, RunHistory } from './run-history.js';
import { checkSchedules } from './schedules.js';
import { takeOverview } from './take-overview.js';

const SHARE_EVERY_MS = 1000;
const WATCHED_MS = 20_000;
const OVERVIEW_LASTS_MS = 6000;
/** How long a live sink may take to notice that it is watched. */
const FIRST_OVERVIEW_MS = 3000;
const POLL_MS = 200;
const STORE_FRESH_MS = 10_000;

const NO_SINK: Verdict = {
  limit: 'sink',
  stalled: true,
  headline: 'No sink is running',
  advice: 'Nothing is written to this corpus, and its runs wait until one starts.',
};
const SILENT_SINK: Verdict = { ...NO_SINK, headline: 'The sink doesn’t answer', advice: 'It is stuck, or has died.' };

export interface RemoteSink {
  store: Store;
  queue: PipelineQueue;
  schedules?: Schedules;
  redis: string;
}

/** Never rejects. An overview asks the store, which may cost money, so none is taken for nobody. */
export async function shareOverview(
  { cache }: PipelineQueue,
  corpus: string,
  take: () => Promise<Overview>,
  signal: AbortSignal,
): Promise<void> {
  const share = async (): Promise<void> => {
    if (await cache.get(Topic.watched, corpus))
      await cache.put(Topic.overviews, corpus, await take(), OVERVIEW_LASTS_MS);
  };
  while (!signal.aborted) {
    // The queue reports an outage itself.
    await Promise.allSettled([share(), sleep(SHARE_EVERY_MS, undefined, { signal, ref: false })]);
  }
}

export function readSharedOverview(remote: RemoteSink): () => Promise<Overview> {
  const { cache } = remote.queue;
  const corpus = remote.store.location;
  const access = fleetAccess(remote.redis);
  const withoutSink = readWithoutSink(remote);
  const ask = probe(async () => {
    const [shared, sink] = await Promise.all([
      cache.get<Overview>(Topic.overviews, corpus),
      cache.get(Topic.sinks, corpus),
      cache.put(Topic.watched, corpus, true, WATCHED_MS),
    ]);
    return { shared, hasSink: sink !== undefined };
  }, POLL_MS);

  return async () => {
    for (const began = performance.now(); ; await sleep(POLL_MS)) {
      const answer = await ask();
      if (!answer.ok) return withoutSink(SILENT_SINK);
      if (!answer.value.hasSink) return withoutSink(NO_SINK);
      // The sink may know Redis under another name.
      if (answer.value.shared) return { ...answer.value.shared, access };
      if (performance.now() - began > FIRST_OVERVIEW_MS) return withoutSink(SILENT_SINK);
    }
  };
}

/** What Redis and the store can tell by themselves. An outage of Redis is named in place of `verdict`. */
function readWithoutSink({ store, queue, schedules, redis }: RemoteSink): (verdict: Verdict) => Promise<Overview> {
  const corpus = store.location;
  const state = { corpus, access: fleetAccess(redis), documents: 0, running: [] };
  const history = new RunHistory();
  const readings = {
    history,
    fleet: checkFleet(queue, corpus),
    schedules: checkSchedules(queue, corpus, schedules),
    store: probe(async () => {
      const [size, runs] = await Promise.all([readSize(store), pageOfRuns(store, { limit: KEPT_RUNS })]);
      state.documents = size.documents;
      history.ended = runs.items;
    }, STORE_FRESH_MS),
  };
  return async (verdict) => {
    const overview = await takeOverview({ ...readings, activity: new Activity(Date.now()) }, () => state);
    return overview.queue ? { ...overview, verdict } : overview;
  };
}
