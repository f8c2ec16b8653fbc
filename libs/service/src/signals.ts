import { constants } from 'node:os';
import type { Log } from './log.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** One Ctrl-C arrives twice under `npm` or `npx`: from the terminal, and again from the parent. */
const ECHO_MS = 500;

/** Resolves at the first SIGINT or SIGTERM, so that the caller can stop cleanly. A later one ends the process at once. */
export function untilSignal(): Promise<NodeJS.Signals> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) {
      process.on(signal, () => {
        firstAt ??= performance.now();
        if (performance.now() - firstAt > ECHO_MS) process.exit(128 + constants.signals[signal]);
        resolve(signal);
      });
    }
  });
}

/** Aborts when `untilSignal` would resolve. */
export function abortOnSignal(): AbortSignal {
  const stop = new AbortController();
  void untilSignal().then(() => stop.abort());
  return stop.signal;
}

/** Under the 30 s that Kubernetes allows before it kills. */
const STOP_LIMIT_MS = 25_000;

/** Ends a service whose clean stop waits on something that is gone. What it has not acknowledged is delivered again. */
export function limitStopTime(log: Log): void {
  setTimeout(() => {
    log.error(`could not stop cleanly in ${STOP_LIMIT_MS / 1000} s; unfinished work stays on the queue`);
    process.exit(1);
  }, STOP_LIMIT_MS).unref();
}
