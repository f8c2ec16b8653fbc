import { addHealth } from '@pagemill/service';
import type { Hono } from 'hono';
import type { Access, Overview } from '../overview.js';
import { broadcast } from './broadcast.js';
import { metricsRoute, processMetricsRoute } from './metrics.js';
import { type Monitored, takeReadings } from './readings.js';
import { type RemoteSink, readSharedOverview, shareOverview } from './shared-overview.js';
import { takeOverview } from './take-overview.js';

function addOverview(app: Hono, overview: () => Promise<Overview>): () => Promise<void> {
  const live = broadcast(overview);
  app.get('/api/overview', async (context) => context.json(await overview())).get('/api/events', live.route);
  return live.close;
}

/** Adds the routes that need the sink in this process: its live figures, metrics and health. Returns their closer. */
export function addSinkRoutes(app: Hono, monitored: Monitored, access: Access): () => Promise<void> {
  const { sink, queue } = monitored;
  const corpus = sink.store.location;
  const closing = new AbortController();
  const readings = takeReadings(monitored, closing.signal);
  const overview = (): Promise<Overview> =>
    takeOverview(readings, () => ({ corpus, access, documents: sink.documentCount(), running: sink.runs() }));
  if (access.via === 'fleet') void shareOverview(queue, corpus, overview, closing.signal);
  addHealth(app, { queue: readings.fleet, store: readings.store }).get('/metrics', metricsRoute(sink, readings));
  const close = addOverview(app, overview);
  return () => {
    closing.abort();
    return close();
  };
}

/** Adds the live figures of a sink that is another process, and this one's metrics. Returns their closer. */
export function addRemoteSinkRoutes(app: Hono, remote: RemoteSink): () => Promise<void> {
  return addOverview(app.get('/metrics', processMetricsRoute()), readSharedOverview(remote));
}
