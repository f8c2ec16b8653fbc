import { readFile } from 'node:fs/promises';
import { ApiError, corpusRoutes, createApp, mount, runRoutes } from '@pagemill/api';
import type { PipelineQueue, Sink } from '@pagemill/pipeline';
import type { Schedules } from '@pagemill/queue';
import { type Address, addHealth, type Listening, listen, probe } from '@pagemill/service';
import type { Hono } from 'hono';
import type { Overview } from '../overview.js';
import { broadcast } from './broadcast.js';
import { metricsRoute } from './metrics.js';
import { previewDocument } from './preview.js';
import { takeReadings } from './readings.js';
import { takeOverview, viewSchedules } from './take-overview.js';

const SCHEDULES_FRESH_MS = 3000;

const FILES = {
  '/': ['index.html', 'text/html'],
  '/main.js': ['main.js', 'text/javascript'],
  '/style.css': ['style.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
};

export interface Monitored {
  sink: Sink;
  queue: PipelineQueue;
  /** An embedded run has none. */
  schedules?: Schedules;
}

export type MonitorOptions = Address & Monitored;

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

/** Adds the routes that need the sink in this process: its live figures, metrics and health. Returns their closer. */
export function addSinkRoutes(app: Hono, { sink, queue, schedules }: Monitored): () => Promise<void> {
  const closing = new AbortController();
  const readings = takeReadings(sink, queue, closing.signal);
  const readSchedules = probe(
    async () => viewSchedules((await schedules?.list()) ?? [], sink.store.location),
    SCHEDULES_FRESH_MS,
  );
  const overview = (): Promise<Overview> => takeOverview(sink, readings, readSchedules);
  const live = broadcast(overview);
  addHealth(app, { queue: readings.fleet, store: readings.store })
    .get('/api/overview', async (context) => context.json(await overview()))
    .get('/api/events', live.route)
    .get('/api/document', (context) => previewDocument(sink.store, context.req.query('url') ?? ''))
    .get('/metrics', metricsRoute(sink, readings));
  return () => {
    closing.abort();
    return live.close();
  };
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
  const stop = addSinkRoutes(app, options);
  const server = await listen(options, app).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { url: server.url, close: () => stop().then(() => server.close()) };
}
