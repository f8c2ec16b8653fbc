import { randomUUID } from 'node:crypto';
import { announce, type Job, type Message, Topic } from '@pagemill/pipeline';
import { connectQueue } from '@pagemill/queue';
import { createLog, type LogLevel, limitStopTime, probe, serveHealth, untilSignal } from '@pagemill/service';
import { Scheduler } from './scheduler.js';

export interface ProducerSettings {
  redis: string;
  /** For the sitemaps, feeds and remote lists that this process reads. */
  allowPrivate?: boolean;
  /** Where to serve `/healthz` and `/readyz`. Without it, a producer listens on nothing. */
  port?: number;
  bind?: string;
  logLevel?: LogLevel;
}

/** Fires the schedules of every corpus on a Redis until a signal comes. */
export async function runProducer({
  redis,
  allowPrivate = false,
  port,
  bind,
  logLevel,
}: ProducerSettings): Promise<void> {
  const log = await createLog('producer', logLevel);
  const queue = await connectQueue<Job, Message>(redis, { role: 'service', onTrouble: (message) => log.warn(message) });
  try {
    const server = await serveHealth({ port, bind }, { queue: probe(() => queue.stats('')) });
    const signalled = untilSignal();
    const scheduler = new Scheduler(queue, log, allowPrivate);
    const withdraw = announce(queue.cache, Topic.schedulers, randomUUID(), () => true);
    log.info({ allowPrivate }, server ? `producer ready; health at ${server.url}/readyz` : 'producer ready');

    log.info({ signal: await signalled }, 'stopping');
    limitStopTime(log);
    withdraw();
    await Promise.all([scheduler.stop(), server?.close()]);
  } finally {
    await queue.close();
  }
  log.info('stopped');
}
