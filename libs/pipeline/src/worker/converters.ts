import type { Piscina } from 'piscina';
import { type Conversion, type Converted, convert, convertBody, isBinaryFile } from './convert.js';

/** A thread is costly to start and warm up, so the first starts only when this many pages have kept this one this busy. */
const PAGES_TO_START = 64;
const BUSY_SHARE = 0.8;
/** Another starts when this many batches have come back to find a full one waiting. */
const BATCHES_TO_START = 6;
/** Pages that wait go to a thread together. This one then wakes less often, and finds its code in the CPU's cache. */
const BATCH_PAGES = 16;
/** Enough to keep a thread busy while this one converts a page, commits or reads sockets. */
const BATCHES_PER_THREAD = 3;

interface Task {
  conversion: Conversion;
  resolve(converted: Converted | undefined | Promise<Converted | undefined>): void;
}

/** `alone` runs one page at a time. */
type Pools = Record<'shared' | 'alone', Piscina>;

const CRASHED: Converted = {
  page: { kind: 'refused', reason: 'crashed', message: 'the page crashed the thread that extracted it' },
};

export interface ConverterOptions {
  maxThreads: number;
  /** In a short run, this thread leaves all pages to the others once there are any, and never compiles the extractor. */
  isShortRun?(): boolean;
  threadFile?: URL;
}

/** Converts pages on this thread, and on up to `maxThreads` more once it can't keep up. */
export class Converters {
  #starting?: Promise<void>;
  #pools?: Pools;
  #threads = 0;
  #batchesInThreads = 0;
  readonly #waiting: Task[] = [];
  #turn?: NodeJS.Immediate;
  #pagesHere = 0;
  #batchesBehind = 0;
  #convertsHere = true;
  #since = performance.eventLoopUtilization();
  #closed = false;

  constructor(private readonly options: ConverterOptions) {}

  async convert(conversion: Conversion): Promise<Converted> {
    const { compressed, ...capture } = conversion.capture;
    let converted: Converted | undefined;
    // A page waits and crosses to a thread at a sixth of its size, and is still in the CPU's cache when it is scanned.
    if (compressed) {
      const { bytes, ...compression } = compressed;
      converted = await this.#inTurn({ ...conversion, capture: { ...capture, body: bytes }, compression });
    } else if (capture.body instanceof Uint8Array && !isBinaryFile(capture.body)) {
      converted = await this.#inTurn(conversion);
    }
    // A stream can't cross to a thread, and is scanned here as it arrives.
    return converted ?? convertBody(conversion);
  }

  /** Starts the first thread, as is worth doing while many pages are on their way. */
  prepare(): void {
    if (this.options.maxThreads > 0 && !this.#closed) this.#starting ??= this.#startFirstThread();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#waiting.length = 0;
    await this.#starting;
    await Promise.all(Object.values(this.#pools ?? {}).map((pool) => pool.destroy()));
  }

  #inTurn(conversion: Conversion): Promise<Converted | undefined> {
    return new Promise((resolve) => {
      this.#waiting.push({ conversion, resolve });
      this.#feedThreads();
      if (this.#waiting.length > 0) this.#turn ??= setImmediate(this.#convertOneHere);
    });
  }

  /** The pool starts another thread when it is given more batches than those that it has can hold. */
  #feedThreads(): void {
    while (this.#pools && this.#waiting.length > 0 && this.#batchesInThreads < this.#threads * BATCHES_PER_THREAD) {
      const batch = this.#waiting.splice(0, BATCH_PAGES);
      const conversions = batch.map(({ conversion }) => conversion);
      this.#batchesInThreads++;
      convertInThread(conversions, this.#pools, () => this.#closed).then((results) => {
        if (this.#closed) return;
        this.#batchesInThreads--;
        for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
        if (this.#waiting.length >= BATCH_PAGES) this.#countBatchBehind();
        this.#feedThreads();
      });
    }
  }

  #countBatchBehind(): void {
    if (++this.#batchesBehind % BATCHES_TO_START !== 0) return;
    if (this.#threads < this.options.maxThreads) this.#threads++;
    else this.#convertsHere ||= !this.options.isShortRun?.();
  }

  /** One page for each turn of the event loop. A burst of hundreds would hold up sockets and the sink for seconds. */
  readonly #convertOneHere = (): void => {
    const task = this.#convertsHere ? this.#waiting.shift() : undefined;
    this.#turn = task && this.#waiting.length > 0 ? setImmediate(this.#convertOneHere) : undefined;
    if (!task) return;
    this.#countPageHere();
    task.resolve(convert(task.conversion));
  };

  #countPageHere(): void {
    if (++this.#pagesHere < PAGES_TO_START) return;
    if (performance.eventLoopUtilization(this.#since).utilization > BUSY_SHARE) this.prepare();
    this.#pagesHere = 0;
    this.#since = performance.eventLoopUtilization();
  }

  /** If none can start, pages go on being converted here. */
  async #startFirstThread(): Promise<void> {
    const { threadFile = new URL('./convert.thread.js', import.meta.url), maxThreads } = this.options;
    const pools = await createPools(threadFile, maxThreads);
    try {
      await pools.shared.run(undefined, { name: 'ready' });
      this.#pools = pools;
      this.#threads = 1;
      this.#convertsHere = !this.options.isShortRun?.();
      this.#feedThreads();
    } catch {
      await pools.shared.destroy();
    }
  }
}

/** A crash takes all of a thread's pages with it. So the bodies are kept, and each page is then tried alone. */
function convertInThread(
  conversions: Conversion[],
  { shared, alone }: Pools,
  isClosed: () => boolean,
): Promise<(Converted | undefined)[]> {
  // Moving a copy is quicker than cloning, which copies twice, and all of the buffer that the body lies in.
  const copies = conversions.map((conversion) => ({
    ...conversion,
    capture: { ...conversion.capture, body: new Uint8Array(conversion.capture.body as Uint8Array) },
  }));
  const convertAlone = (conversion: Conversion): Promise<Converted | undefined> =>
    alone.run([conversion]).then(
      ([converted]) => converted,
      () => CRASHED,
    );
  return shared
    .run(copies, { transferList: copies.map(({ capture }) => capture.body.buffer) })
    .catch(() => (isClosed() ? [] : Promise.all(conversions.map(convertAlone))));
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
    shared: create({ maxThreads, concurrentTasksPerWorker: BATCHES_PER_THREAD, idleTimeout: Number.POSITIVE_INFINITY }),
    alone: create({ maxThreads: 1, idleTimeout: 1000 }),
  };
}
