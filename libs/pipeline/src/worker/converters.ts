import type { Piscina } from 'piscina';
import { type Conversion, type Converted, convert } from './convert.js';

/** A thread is costly to start and warm up, so one starts only when this many pages have kept this one this busy. */
const PAGES_TO_START = 64;
const BUSY_SHARE = 0.8;
/** Enough to keep a thread busy while this one converts a page, commits a batch or reads sockets. */
const PAGES_PER_THREAD = 48;

interface Task {
  conversion: Conversion;
  resolve(converted: Converted | Promise<Converted>): void;
}

/** `alone` runs one page at a time. */
type Pools = Record<'shared' | 'alone', Piscina>;

const CRASHED: Converted = {
  page: { kind: 'refused', reason: 'crashed', message: 'the page crashed the thread that extracted it' },
};

/** Converts pages on this thread, and on up to `maxThreads` more once it can't keep up. */
export class Converters {
  #starting?: Promise<void>;
  #pools?: Pools;
  #threads = 0;
  #pagesInThreads = 0;
  readonly #waiting: Task[] = [];
  #turn?: NodeJS.Immediate;
  #pagesHere = 0;
  #since = performance.eventLoopUtilization();
  #closed = false;

  constructor(
    private readonly maxThreads: number,
    private readonly threadFile: URL = new URL('./convert.thread.js', import.meta.url),
  ) {}

  convert(conversion: Conversion): Promise<Converted> {
    // A stream can't cross to a thread, and is scanned here as it arrives.
    if (!(conversion.capture.body instanceof Uint8Array)) return convert(conversion);
    return new Promise((resolve) => {
      this.#waiting.push({ conversion, resolve });
      this.#feedThreads();
      if (this.#waiting.length > 0) this.#turn ??= setImmediate(this.#convertOneHere);
    });
  }

  /** Many pages are on their way, so the first thread can start while they are. */
  prepare(): void {
    if (this.maxThreads > 0 && !this.#closed) this.#starting ??= this.#startFirstThread();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#waiting.length = 0;
    await this.#starting;
    await Promise.all(Object.values(this.#pools ?? {}).map((pool) => pool.destroy()));
  }

  /** The pool starts another thread when it is given more pages than those that it has can hold. */
  #feedThreads(): void {
    if (!this.#pools) return;
    for (const { conversion, resolve } of this.#waiting.splice(
      0,
      this.#threads * PAGES_PER_THREAD - this.#pagesInThreads,
    )) {
      this.#pagesInThreads++;
      convertInThread(conversion, this.#pools, () => this.#closed).then((converted) => {
        if (this.#closed) return;
        this.#pagesInThreads--;
        resolve(converted);
        this.#feedThreads();
      });
    }
  }

  /** One page for each turn of the event loop. A burst of hundreds would hold up sockets and the sink for seconds. */
  readonly #convertOneHere = (): void => {
    const task = this.#waiting.shift();
    this.#turn = this.#waiting.length > 0 ? setImmediate(this.#convertOneHere) : undefined;
    if (!task) return;
    this.#countPageHere();
    task.resolve(convert(task.conversion));
  };

  #countPageHere(): void {
    if (++this.#pagesHere < PAGES_TO_START) return;
    const isBusy = performance.eventLoopUtilization(this.#since).utilization > BUSY_SHARE;
    if (isBusy && this.#threads < this.maxThreads && !this.#closed) {
      if (this.#pools) this.#threads++;
      else this.#starting ??= this.#startFirstThread();
    }
    this.#pagesHere = 0;
    this.#since = performance.eventLoopUtilization();
  }

  /** If none can start, pages go on being converted here. */
  async #startFirstThread(): Promise<void> {
    const pools = await createPools(this.threadFile, this.maxThreads);
    try {
      await pools.shared.run(undefined, { name: 'ready' });
      this.#pools = pools;
      this.#threads = 1;
    } catch {
      await pools.shared.destroy();
    }
  }
}

/** A crash takes all of a thread's pages with it. So the body is kept, and each page is then tried alone. */
function convertInThread(
  conversion: Conversion,
  { shared, alone }: Pools,
  isClosed: () => boolean,
): Promise<Converted> {
  // Moving a copy is quicker than cloning, which copies twice, and all of the buffer that the body lies in.
  const body = new Uint8Array(conversion.capture.body as Uint8Array);
  return shared
    .run({ ...conversion, capture: { ...conversion.capture, body } }, { transferList: [body.buffer] })
    .catch(() => (isClosed() ? CRASHED : alone.run(conversion)))
    .catch(() => CRASHED);
}

async function createPools(threadFile: URL, maxThreads: number): Promise<Pools> {
  const { Piscina } = await import('piscina');
  const create = (options: ConstructorParameters<typeof Piscina>[0]): Piscina => {
    const pool = new Piscina({
      filename: threadFile.href,
      minThreads: 0,
      execArgv: [],
      recordTiming: false,
      // An idle thread must keep running its timers.
      atomics: 'disabled',
      ...options,
    });
    // Pages would wait for ever for a thread that failed to start. This fails them, and the pool can be used again.
    return pool.on('error', () => pool.destroy());
  };
  return {
    shared: create({ maxThreads, concurrentTasksPerWorker: PAGES_PER_THREAD, idleTimeout: Number.POSITIVE_INFINITY }),
    alone: create({ maxThreads: 1, idleTimeout: 1000 }),
  };
}
