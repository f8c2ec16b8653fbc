import { openStore } from '@pagemill/corpus';
import { type Job, type Message, startSink } from '@pagemill/pipeline';
import { connectQueue } from '@pagemill/queue';
import { type Address, createLog, type Listening, type LogLevel, limitStopTime, untilSignal } from '@pagemill/service';
import { loggedEvents } from './logged-events.js';
import { fleetAccess } from './monitor/access.js';
import { type MonitorOptions, startMonitor } from './monitor/monitor.js';

export const DEFAULT_PORT = 9464;

export interface SinkSettings extends Partial<Address> {
  redis: string;
  /** The corpus: a folder or `s3://bucket/prefix`. */
  to: string;
  /** For webhooks, the only requests that a sink makes. */
  allowPrivate?: boolean;
  logLevel?: LogLevel;
}

/** Writes one corpus for the fleet until a signal comes. Rejects when it can't start, or can't go on. */
export async function runSink({ redis, to, logLevel, allowPrivate, ...address }: SinkSettings): Promise<void> {
  const log = await createLog('sink', logLevel);
  const store = await openStore(to);
  const queue = await connectQueue<Job, Message>(redis, { role: 'service', onTrouble: (message) => log.warn(message) });
  try {
    const sink = await startSink({
      store,
      queue,
      events: loggedEvents(log),
      allowPrivate,
      onProblem: (message) => log.warn(message),
      resume: true,
      patienceMs: Number.POSITIVE_INFINITY,
    });
    const ending = Promise.race([untilSignal(), sink.stopped]);
    ending.catch(() => {});
    let monitor: Listening | undefined;
    try {
      const access = fleetAccess(redis);
      monitor = await monitorOnAnyPort({ ...address, sink, queue, schedules: queue.schedules(), access });
      log.info(
        { corpus: store.location, documents: sink.documentCount() },
        `sink ready; dashboard and metrics at ${monitor.url}`,
      );
      log.info({ signal: await ending }, 'stopping');
    } finally {
      limitStopTime(log);
      await sink.stop().finally(() => monitor?.close());
    }
  } finally {
    await queue.close();
  }
  log.info('stopped');
}

/** The sinks of several corpora may share a machine, and only one of them can have the default port. */
async function monitorOnAnyPort(options: Omit<MonitorOptions, 'port'> & { port?: number }): Promise<Listening> {
  return startMonitor({ ...options, port: options.port ?? DEFAULT_PORT }).catch((error: NodeJS.ErrnoException) => {
    if (options.port !== undefined || error.code !== 'EADDRINUSE') throw error;
    return startMonitor({ ...options, port: 0 });
  });
}
