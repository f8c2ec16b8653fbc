import { ABORTED, type Failure, FetchError, failure } from '@pagemill/fetch';
import type { Browser } from 'playwright-core';
import { launch } from './launch.js';

/** A browser's memory grows with use, so after this many pages a new one takes over. */
const PAGES_PER_BROWSER = 2000;

/** It may pass: the page is tried again, in a new browser. */
export const BROWSER_ENDED: Failure = failure('connection', 'the browser ended while it had the page open');

/** One browser, as its tabs know it. It ends with the last of them. */
export class BrowserProcess {
  readonly started: Promise<Browser>;
  #pages = 0;
  #tabs = 0;
  #hasEnded = false;
  readonly #waiting = new Set<(error: FetchError) => void>();

  constructor(
    named: string | undefined,
    private readonly onEnd: () => void,
  ) {
    this.started = launch(named);
    this.started.then((browser) => browser.on('disconnected', () => void this.end())).catch(() => this.end());
  }

  get takesPages(): boolean {
    return !this.#hasEnded && this.#pages < PAGES_PER_BROWSER;
  }

  countPage(): void {
    this.#pages++;
  }

  addTab(): void {
    this.#tabs++;
  }

  removeTab(): void {
    if (--this.#tabs === 0) void this.end();
  }

  /** Rejects as soon as the browser ends, which not every call of Playwright's does. */
  whileAlive<Value>(work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      work.then(resolve, reject).finally(() => this.#waiting.delete(reject));
      if (this.#hasEnded) reject(new FetchError(BROWSER_ENDED));
    });
  }

  /** Playwright kills a browser that does not close when asked. */
  async end(): Promise<void> {
    this.#hasEnded = true;
    for (const reject of this.#waiting) reject(new FetchError(BROWSER_ENDED));
    await this.started.then((browser) => browser.close()).catch(() => {});
    this.onEnd();
  }
}

/** The browser that takes new tabs, and the older ones that still have some. */
export class Browsers {
  readonly #running = new Set<BrowserProcess>();
  #current?: BrowserProcess;
  #isClosed = false;

  constructor(private readonly named?: string) {}

  current(): BrowserProcess {
    if (this.#isClosed) throw new FetchError(ABORTED);
    if (this.#current?.takesPages) return this.#current;
    const started: BrowserProcess = new BrowserProcess(this.named, () => this.#running.delete(started));
    this.#running.add(started);
    this.#current = started;
    return started;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#running].map((browser) => browser.end()));
  }
}
