import { randomBytes } from 'node:crypto';
import { type Sink, startSink } from '@pagemill/pipeline';
import {
  type Address,
  addHealth,
  createLog,
  type LogLevel,
  limitStopTime,
  listen,
  probe,
  untilSignal,
} from '@pagemill/service';
import { addRemoteSinkRoutes, addSinkRoutes, loggedEvents } from '@pagemill/sink';
import { type BackendSettings, openBackend } from '@pagemill/use-cases';
import { createServerApp } from './app.js';

export const DEFAULT_SERVER_PORT = 3002;

export interface ServerSettings extends BackendSettings, Address {
  logLevel?: LogLevel;
}

/** Serves the API, MCP and the dashboard until a signal comes. `announce` is for what must stay out of the log. */
export async function runServer(settings: ServerSettings, announce: (line: string) => void): Promise<void> {
  const log = await createLog('server', settings.logLevel);
  const onProblem = (message: string): void => log.warn(message);
  const given = process.env.PAGEMILL_TOKEN?.trim();
  const token = given || randomBytes(24).toString('base64url');
  // It also signs webhooks, where they have no secret of their own.
  process.env.PAGEMILL_TOKEN = token;

  const { backend, queue, schedules, stopWork, close } = await openBackend(settings, onProblem);
  const { store } = backend;
  /** Undone last to first. */
  const cleanUps: (() => unknown)[] = [close, stopWork];
  try {
    const app = createServerApp(backend, token, (error) => log.error({ stack: error.stack }, error.message));
    let sink: Sink | undefined;
    if (settings.redis) {
      addHealth(app, { queue: probe(() => queue.stats(store.location)) });
      cleanUps.push(addRemoteSinkRoutes(app, { store, queue, schedules, redis: settings.redis }));
    } else {
      const { allowPrivate } = settings;
      const events = loggedEvents(log);
      sink = await startSink({
        store,
        queue,
        events,
        allowPrivate,
        onProblem,
        resume: true,
        patienceMs: Number.POSITIVE_INFINITY,
      });
      // The worker stops first, so that the sink stores all that it finished.
      cleanUps.splice(1, 0, () => sink?.stop());
      cleanUps.push(addSinkRoutes(app, { sink, queue }, { via: 'server' }));
    }
    const ending = Promise.race([untilSignal(), ...(sink ? [sink.stopped] : [])]);
    ending.catch(() => {});
    const server = await listen(settings, app);
    cleanUps.push(() => server.close());
    log.info({ corpus: store.location }, `server ready at ${server.url}`);
    if (!given) announce(`PAGEMILL_TOKEN is not set, so this one holds until the server stops: ${token}`);
    announce(`Dashboard: ${server.url}/?token=${given ? 'YOUR_TOKEN' : token}`);
    log.info({ signal: await ending }, 'stopping');
  } finally {
    limitStopTime(log);
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
  log.info('stopped');
}
