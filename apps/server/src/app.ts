import {
  corpusRoutes,
  createApp,
  errorBodyOf,
  MAX_BODY_BYTES,
  mount,
  openApiDocument,
  runRoutes,
  tooLarge,
} from '@pagemill/api';
import { addDashboardFiles } from '@pagemill/sink';
import type { Backend } from '@pagemill/use-cases';
import type { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import manifest from '../../../package.json' with { type: 'json' };
import { requireToken } from './auth.js';
import { firecrawlErrorBody, firecrawlRoutes } from './firecrawl/routes.js';
import { sendWatcherToPoll } from './firecrawl/watcher.js';
import { limitOpenRequests, MAX_OPEN_REQUESTS } from './limits.js';
import { workRoutes } from './work-routes.js';

const limitMcpBody = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => Promise.reject(tooLarge(MAX_BODY_BYTES)) });

/** The MCP SDK is loaded by its first request. */
async function mcpHandler(backend: Backend): Promise<(request: Request) => Promise<Response>> {
  const [{ createMcpHandler }, { mcpServers }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('./mcp/tools.js'),
  ]);
  return createMcpHandler(mcpServers(backend)).fetch;
}

/** All routes but the live figures, metrics and health, which depend on where the sink is. */
export function createServerApp(backend: Backend, token: string, onFault: (error: Error) => void): Hono {
  const { store } = backend;
  const routes = [...workRoutes(backend), ...runRoutes(store, (run) => backend.status(run)), ...corpusRoutes(store)];
  let mcp: ReturnType<typeof mcpHandler> | undefined;
  const app = createApp(onFault, (error, path) => (path.startsWith('/v2/') ? firecrawlErrorBody : errorBodyOf)(error))
    .use(requireToken(token))
    .on('GET', ['/v2/crawl/:id', '/v2/batch/scrape/:id'], sendWatcherToPoll)
    .on(['GET', 'POST', 'DELETE'], ['/api/*', '/v2/*', '/mcp'], limitOpenRequests(MAX_OPEN_REQUESTS))
    .get('/api/openapi.json', (context) => context.json(openApiDocument(routes, manifest.version)))
    .all('/mcp', limitMcpBody, async (context) => {
      mcp ??= mcpHandler(backend);
      return (await mcp)(context.req.raw);
    });
  addDashboardFiles(mount(app, [...routes, ...firecrawlRoutes(backend)]));
  return app;
}
