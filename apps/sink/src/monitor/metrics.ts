import { OUTCOMES } from '@pagemill/corpus';
import type { Sink } from '@pagemill/pipeline';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Readings } from './readings.js';

const BUCKETS = {
  fetch: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
  extract: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5, 15],
  store: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60],
};

/** The `/metrics` route. Every label has a fixed set of values: none is a host, a URL, a run or a worker. */
export function metricsRoute(sink: Sink, readings: Readings): () => Promise<Response> {
  const registry = new Registry();
  countEvents(sink, registry);
  return processMetricsRoute(registry, createGauges(sink, readings, registry));
}

/** The process's own figures, beside those of `registry`. */
export function processMetricsRoute(
  registry = new Registry(),
  updateGauges?: () => Promise<void>,
): () => Promise<Response> {
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  return async () => {
    await updateGauges?.();
    return new Response(await registry.metrics(), { headers: { 'content-type': registry.contentType } });
  };
}

function describe(
  registry: Registry,
  name: string,
  help: string,
  ...labelNames: string[]
): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
  return { name: `pagemill_${name}`, help, labelNames, registers: [registry] };
}

function countEvents({ events }: Sink, registry: Registry): void {
  const counter = (name: string, help: string, ...labels: string[]): Counter =>
    new Counter(describe(registry, name, help, ...labels));
  const histogram = (stage: keyof typeof BUCKETS, help: string): Histogram =>
    new Histogram({ ...describe(registry, `${stage}_duration_seconds`, help), buckets: BUCKETS[stage] });

  const pages = counter('pages_total', 'URLs that reached their outcome.', 'outcome');
  const failures = counter('failures_total', 'Failed URLs.', 'reason');
  const skips = counter('skips_total', 'Skipped URLs.', 'reason');
  const runs = counter(
    'runs_total',
    'Runs that ended: ok, failed (more failures than --max-failed) or incomplete.',
    'result',
  );
  const bytesIn = counter('fetched_bytes_total', 'Bytes of pages that workers fetched.');
  const bytesOut = counter('stored_bytes_total', 'Bytes of documents written.');
  const fetchTime = histogram('fetch', 'Time to fetch one page.');
  const extractTime = histogram('extract', 'Time to extract one page.');
  const storeTime = histogram('store', 'Time to make one batch of results durable.');

  // A series that starts at zero lets `increase` see its first step.
  for (const outcome of OUTCOMES) pages.inc({ outcome }, 0);
  for (const result of ['ok', 'failed', 'incomplete']) runs.inc({ result }, 0);

  events.on('visited', (_host, cost) => {
    bytesIn.inc(cost.bytesIn);
    fetchTime.observe(cost.fetchMs / 1000);
    if (cost.extractMs !== undefined) extractTime.observe(cost.extractMs / 1000);
  });
  events.on('committed', (batch) => {
    bytesOut.inc(batch.bytes);
    storeTime.observe(batch.ms / 1000);
    for (const { record } of batch.outcomes) {
      pages.inc({ outcome: record.outcome });
      if (record.outcome === 'failed') failures.inc({ reason: record.reason });
      if (record.outcome === 'skipped') skips.inc({ reason: record.reason });
    }
  });
  events.on('ended', ({ state, ok }) => {
    if (state === 'complete') runs.inc({ result: ok ? 'ok' : 'failed' });
    else runs.inc({ result: 'incomplete' });
  });
}

function createGauges(sink: Sink, readings: Readings, registry: Registry): () => Promise<void> {
  const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
    new Gauge(describe(registry, name, help, ...labels));

  const up = gauge('up', 'Whether the queue and the store answer.', 'component');
  const documents = gauge('documents', 'Live documents in the corpus.');
  const activeRuns = gauge('active_runs', 'Runs under way.');
  const lastSuccess = gauge(
    'last_success_timestamp_seconds',
    'When a run last completed within --max-failed; 0 if none has.',
  );
  const fromQueue = {
    jobs: gauge('queue_jobs', 'Jobs waiting in the frontier or leased to workers, over all corpora.', 'state'),
    hosts: gauge('queue_hosts', 'Hosts that have jobs, over all corpora.'),
    readyHosts: gauge('queue_ready_hosts', 'Hosts whose limits would admit a job right now.'),
    inboxMessages: gauge('inbox_messages', 'Results that wait for this sink.'),
    inboxBytes: gauge('inbox_bytes', 'Bytes of the results that wait for this sink.'),
    inboxFull: gauge('inbox_full', 'Whether this corpus’s jobs are held back until the sink catches up.'),
    workers: gauge('workers', 'Live workers.'),
    slots: gauge('worker_slots', 'Requests that the live workers can have open at once.'),
    load: gauge('worker_load', 'The mean share of time in which the live workers had work for their CPU.'),
  };

  return async () => {
    const [fleet, store] = await Promise.all([readings.fleet(), readings.store()]);
    up.set({ component: 'queue' }, Number(fleet.ok));
    up.set({ component: 'store' }, Number(store.ok));
    documents.set(sink.documentCount());
    activeRuns.set(sink.runs().length);
    if (readings.history.isLoaded) lastSuccess.set(readings.history.lastSuccess / 1000);
    else lastSuccess.remove();

    if (!fleet.ok) {
      // What is unknown has no sample. A zero would scale the workers down.
      for (const unknown of Object.values(fromQueue)) {
        unknown.reset();
        unknown.remove({});
      }
      return;
    }
    const { stats, workers } = fleet.value;
    fromQueue.jobs.set({ state: 'waiting' }, stats.waiting);
    fromQueue.jobs.set({ state: 'leased' }, stats.leased);
    fromQueue.hosts.set(stats.hosts);
    fromQueue.readyHosts.set(stats.readyHosts);
    fromQueue.inboxMessages.set(stats.inboxMessages);
    fromQueue.inboxBytes.set(stats.inboxBytes);
    fromQueue.inboxFull.set(Number(stats.inboxFull));
    fromQueue.workers.set(workers.length);
    fromQueue.slots.set(workers.reduce((sum, worker) => sum + worker.concurrency, 0));
    fromQueue.load.set(workers.reduce((sum, worker) => sum + worker.load / workers.length, 0));
  };
}
