import { Worker } from 'node:worker_threads';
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

interface Thread {
  worker: Worker;
  ready: boolean;
  tasks: Task[];
}

const CRASHED: Converted = {
  page: { kind: 'refused', reason: 'crashed', message: 'the page crashed the thread that extracted it' },
};

/** Converts pages on this thread, and on up to `maxThreads` more once it can't keep up. */
export class Converters {
  readonly #threads = new Set<Thread>();
  readonly #waiting: Task[] = [];
  #turn?: NodeJS.Immediate;
  #pagesHere = 0;
  #since = performance.eventLoopUtilization();
  #closed = false;

  constructor(private readonly maxThreads: number) {}

  convert(conversion: Conversion): Promise<Converted> {
    // A stream can't cross to a thread, and is scanned here as it arrives.
    if (!(conversion.capture.body instanceof Uint8Array)) return convert(conversion);
    return new Promise((resolve) => {
      this.#waiting.push({ conversion, resolve });
      this.#feedThreads();
      if (this.#waiting.length > 0) this.#turn ??= setImmediate(this.#convertOneHere);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#waiting.length = 0;
    await Promise.all([...this.#threads].map(({ worker }) => worker.terminate()));
  }

  #feedThreads(): void {
    while (this.#waiting.length > 0) {
      let idlest: Thread | undefined;
      for (const thread of this.#threads) {
        if (thread.ready && thread.tasks.length < (idlest?.tasks.length ?? PAGES_PER_THREAD)) idlest = thread;
      }
      const task = idlest && this.#waiting.shift();
      if (!task) return;
      idlest?.tasks.push(task);
      idlest?.worker.postMessage(task.conversion);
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
    const isStarting = [...this.#threads].some(({ ready }) => !ready);
    if (isBusy && !isStarting && this.#threads.size < this.maxThreads && !this.#closed) this.#startThread();
    this.#pagesHere = 0;
    this.#since = performance.eventLoopUtilization();
  }

  #startThread(): void {
    const worker = new Worker(new URL('./convert.thread.js', import.meta.url), { execArgv: [] });
    const thread: Thread = { worker, ready: false, tasks: [] };
    this.#threads.add(thread);
    worker.on('message', (message: Converted | 'ready') => {
      if (message === 'ready') thread.ready = true;
      else thread.tasks.shift()?.resolve(message);
      this.#feedThreads();
    });
    // 'exit' follows every error, and deals with it.
    worker.on('error', () => {});
    worker.on('exit', () => {
      this.#threads.delete(thread);
      if (this.#closed) return;
      const [culprit, ...others] = thread.tasks;
      culprit?.resolve(CRASHED);
      for (const { conversion, resolve } of others) resolve(this.convert(conversion));
    });
  }
}
