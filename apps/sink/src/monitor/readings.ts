import { setTimeout as sleep } from 'node:timers/promises';
import { readLatestChanges, requireCorpus } from '@pagemill/corpus';
import { listWorkers, type PipelineQueue, type Sink } from '@pagemill/pipeline';
import type { Schedules } from '@pagemill/queue';
import { type Check, probe } from '@pagemill/service';
import type { ScheduleView } from '../overview.js';
import { Activity, RECENT_CHANGES } from './activity.js';
import type { Fleet } from './bottleneck.js';
import { RunHistory } from './run-history.js';
import { checkSchedules } from './schedules.js';

/** A request to S3 costs money, and the sink's own writes tell of trouble sooner. */
const STORE_FRESH_MS = 2000;
const RELOAD_MS = 10_000;

/** What the metrics, the health routes and the dashboard all read. Redis and the store are asked only on demand. */
export interface Readings {
  fleet: Check<Fleet>;
  store: Check;
  schedules: Check<ScheduleView[]>;
  activity: Activity;
  history: RunHistory;
}

export interface Monitored {
  sink: Sink;
  queue: PipelineQueue;
  /** Only a fleet has them. */
  schedules?: Schedules;
}

/** The URLs that the sink has yet to put in the frontier count as waiting too. */
export function checkFleet(queue: PipelineQueue, corpus: string, undispatched = (): number => 0): Check<Fleet> {
  return probe(async () => {
    const [stats, workers] = await Promise.all([queue.stats(corpus), listWorkers(queue)]);
    const held = undispatched();
    const own = { ...stats.own, waiting: stats.own.waiting + held };
    return { stats: { ...stats, waiting: stats.waiting + held, own }, workers };
  }, 250);
}

export function takeReadings({ sink, queue, schedules }: Monitored, signal: AbortSignal): Readings {
  const activity = new Activity(Date.now());
  const history = new RunHistory();
  let trouble: Error | undefined;
  sink.events
    .on('visited', (host, cost) => activity.recordVisit(host, cost.fetchMs, Date.now()))
    .on('committed', (batch) => activity.recordBatch(batch, Date.now()))
    .on('ended', (summary) => history.record(summary))
    .on('trouble', (error) => {
      trouble = error;
    });

  async function loadThePast(): Promise<void> {
    await history.load(sink.store, signal);
    activity.recordEarlierChanges(await readLatestChanges(sink.store, RECENT_CHANGES));
  }
  // The store's check reports a failure, so here it only needs another try.
  const keepLoading = (): Promise<void> =>
    loadThePast().catch(() => sleep(RELOAD_MS, undefined, { signal, ref: false }).then(keepLoading, () => {}));
  void keepLoading();

  const isReadable = probe(() => requireCorpus(sink.store), STORE_FRESH_MS);
  return {
    activity,
    history,
    store: async () => (trouble ? { ok: false, error: trouble.message } : isReadable()),
    fleet: checkFleet(queue, sink.store.location, () => sink.undispatched()),
    schedules: checkSchedules(queue, sink.store.location, schedules),
  };
}
