import { requireBrowser } from '@pagemill/browser';
import { DEFAULTS, inFlags, type ProcessOptions, REASONS } from '@pagemill/core';
import { type Job, type Message, startWorker } from '@pagemill/pipeline';
import { connectQueue } from '@pagemill/queue';
import { createLog, type LogLevel, limitStopTime, probe, serveHealth, untilSignal } from '@pagemill/service';

/** How long the pages in hand may take after a signal. The rest go back to the queue. */
const GRACE_MS = 5000;

export interface WorkerSettings extends ProcessOptions {
  redis: string;
  /** Where to serve `/healthz` and `/readyz`. Without it, a worker listens on nothing. */
  port?: number;
  bind?: string;
  logLevel?: LogLevel;
}

/** Fetches and extracts for every corpus on a Redis until a signal comes. */
export async function runWorker(settings: WorkerSettings): Promise<void> {
  const { redis, allowPrivate = false, concurrency = DEFAULTS.concurrency, port, bind } = settings;
  if (settings.browser) requireBrowser(settings.browser);
  const log = await createLog('worker', settings.logLevel);
  const queue = await connectQueue<Job, Message>(redis, { role: 'service', onTrouble: (message) => log.warn(message) });
  try {
    // A worker has no corpus of its own, and any name shows whether Redis answers.
    const server = await serveHealth({ port, bind }, { queue: probe(() => queue.stats('')) });
    const signalled = untilSignal();
    const worker = startWorker({
      ...settings,
      queue,
      onBrowserLost: (cause) => log.error(`${inFlags(cause)}; this worker renders no more pages`),
      onResult({ run, url, kind, reason }): void {
        log[reason && REASONS[reason].outcome === 'failed' ? 'warn' : 'debug'](
          { run, url, answer: kind, reason },
          'page visited',
        );
      },
    });
    log.info(
      { concurrency, tabs: worker.tabs, allowPrivate },
      server ? `worker ready; health at ${server.url}/readyz` : 'worker ready',
    );

    log.info({ signal: await signalled }, 'stopping');
    limitStopTime(log);
    await Promise.all([worker.stop(GRACE_MS), server?.close()]);
  } finally {
    await queue.close();
  }
  log.info('stopped');
}
