import { ApiError, corpusRoutes, createApp, mount, runRoutes } from '@pagemill/api';
import { type Address, type Listening, listen } from '@pagemill/service';
import type { Access } from '../overview.js';
import { addDashboardFiles } from './dashboard-files.js';
import type { Monitored } from './readings.js';
import { addSinkRoutes } from './sink-routes.js';

export type MonitorOptions = Address & Monitored & { access?: Access };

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
