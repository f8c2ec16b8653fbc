import { type BinaryFormat, DOCUMENT_FORMATS } from '@pagemill/core';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { Deadline } from '../deadline.js';
import { ExtractError } from '../errors.js';
import type { Limits } from '../limits.js';
import { once } from '../once.js';
import type { Reply, Task } from './transcribe.thread.js';
import type { Transcript } from './transcript.js';

const HEAP_MB = 300;
/** Inflated streams live outside the heap, so the process's growth is watched as well. */
const GROWTH_MB = 400;
const WATCH_INTERVAL_MS = 20;
const IDLE_MS = 30_000;

const inTurn = pLimit(1);
const pool = once(() => {
  const threads = new Piscina({
    filename: new URL('./transcribe.thread.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
    execArgv: [],
    recordTiming: false,
    atomics: 'disabled',
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  // A file would wait for ever for a thread that failed to start. This fails it, and the pool can be used again.
  return threads.on('error', () => threads.destroy());
});

/**
 * Reads a binary file in a thread that is stopped when it takes too long or too much memory. Files take turns on it, so
 * that one bad file fails alone, and each one's time starts with its turn.
 */
export function transcribeInThread(format: BinaryFormat, input: Uint8Array, limits: Limits): Promise<Transcript> {
  // The caller keeps its own bytes.
  const bytes = new Uint8Array(input);
  return inTurn(async () => {
    await pool().run(format, { name: 'prepare' });
    const deadline = new Deadline(limits);
    const mostMemory = process.memoryUsage.rss() + GROWTH_MB * 2 ** 20;
    const stop = new AbortController();
    const watch = setInterval(() => {
      if (deadline.hasPassed) stop.abort(deadline.error());
      else if (process.memoryUsage.rss() > mostMemory) stop.abort(memoryError(format));
    }, WATCH_INTERVAL_MS);
    const reply: Reply = await pool()
      .run({ format, bytes, limits } satisfies Task, { signal: stop.signal, transferList: [bytes.buffer] })
      .catch((error) => {
        throw stop.signal.reason ?? (error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? memoryError(format) : error);
      })
      .finally(() => clearInterval(watch));
    if ('code' in reply) throw new ExtractError(reply.code, reply.message);
    return reply;
  });
}

function memoryError(format: BinaryFormat): ExtractError {
  const { name } = DOCUMENT_FORMATS[format];
  return new ExtractError(
    'input-limit',
    `The ${name} file needs more than the ${GROWTH_MB} MB of memory allowed to read it`,
  );
}
