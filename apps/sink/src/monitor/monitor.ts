import { readFile } from 'node:fs/promises';
import { ApiError, corpusRoutes, createApp, mount, runRoutes } from '@pagemill/api';
import { type Address, addHealth, type Listening, listen } from '@pagemill/service';
import type { Hono } from 'hono';
import type { Access, Overview } from '../overview.js';
import { broadcast } from './broadcast.js';
import { metricsRoute, processMetricsRoute } from './metrics.js';
import { type Monitored, takeReadings } from './readings.js';
import { type RemoteSink, readSharedOverview, shareOverview } from './shared-overview.js';
import { takeOverview } from './take-overview.js';

const FILES = {
  '/': ['index.html', 'text/html'],
  '/main.js': ['main.js', 'text/javascript'],
  '/style.css': ['style.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
};

export type MonitorOptions = Address & Monitored & { access?: Access };

/** The build puts the dashboard's files in a folder beside the bundle. */
export function addDashboardFiles(app: Hono): void {
  for (const [path, [name, type]] of Object.entries(FILES)) {
    app.get(path, async (context) =>
      context.body(await readFile(new URL(`dashboard/${name}`, import.meta.url)), 200, {
        'content-type': `${type}; charset=utf-8`,
      }),
    );
  }
}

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

/** Serves a sink's dashboard, the routes that read its corpus, its metrics and its health. It changes nothing. */
export async function startMonitor(options: MonitorOptions): Promise<Listening> {
  const { store } = options.sink;
  const app = createApp().use((context, next) => {
    if (context.req.method === 'GET' || context.req.method === 'HEAD') return next();
    context.header('allow', 'GET, HEAD');
    throw new ApiError(405, 'read-only', 'this server is read-only');
  });
  addDashboardFiles(mount(app, [...runRoutes(store), ...corpusRoutes(store)]));
  const stop = addSinkRoutes(app, options, options.access ?? { via: 'command' });
  const server = await listen(options, app).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { url: server.url, close: () => stop().then(() => server.close()) };
}
