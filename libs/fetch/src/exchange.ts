import { setMaxListeners } from 'node:events';
import type { Dispatcher } from 'undici';
import type { Connections } from './connections.js';
import type { Countdown } from './countdown.js';
import { ABORTED, type Failure } from './fetched.js';
import { isStaleSocket, networkFailure } from './network-errors.js';
import type { FetchOptions } from './options.js';
import { requestHeaders } from './request-headers.js';
import type { ResponseHeaders } from './response-head.js';

/** Takes one response. Where `head` or `data` returns a result, the rest of the body is not wanted. */
export interface Receiver<Result> {
  head(status: number, headers: ResponseHeaders): Result | undefined;
  data(chunk: Buffer): Result | undefined;
  end(): Result;
}

/** An unwanted body is read within these bounds, as that is cheaper than a new connection. */
const DRAIN_BYTES = 64 * 1024;
const DRAIN_MS = 200;
const MAX_STALE_SOCKETS = 3;

/** One GET on undici's handler interface, which spares a stream and several promises for each page. */
export class Exchange<Result> implements Dispatcher.DispatchHandler {
  /** Never rejects. */
  readonly result: Promise<Result | Failure>;
  private resolve!: (result: Result | Failure) => void;
  private controller?: Dispatcher.DispatchController;
  private drainTimer?: NodeJS.Timeout;
  private answered = false;
  private settled = false;
  /** The result that stands, while the rest of the body drains. */
  private verdict?: Result;
  private drained = 0;
  private staleSockets = 0;

  constructor(
    private readonly connections: Connections,
    private readonly url: URL,
    private readonly options: FetchOptions,
    private readonly receiver: Receiver<Result>,
    readonly countdown: Countdown,
  ) {
    this.result = new Promise((resolve) => {
      this.resolve = resolve;
    });
    countdown.onExpiry = this.timeOut;
    countdown.run();
    // One signal often serves hundreds of requests, which Node would warn of as a leak.
    if (options.signal) setMaxListeners(0, options.signal);
    options.signal?.addEventListener('abort', this.cancel);
    if (options.signal?.aborted) this.cancel();
    else this.send();
  }

  readonly cancel = (): void => this.stop(ABORTED);

  /** Stops reading, and the clock, until `resume`. */
  pause(): void {
    this.countdown.pause();
    this.controller?.pause();
  }

  resume(): void {
    if (this.settled || !this.controller?.paused) return;
    this.countdown.run();
    this.controller.resume();
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.settled) controller.abort(new Error('no longer wanted'));
  }

  onResponseStart(_: unknown, status: number, headers: ResponseHeaders): void {
    if (status < 200 || this.settled) return;
    this.answered = true;
    this.verdict = this.receiver.head(status, headers);
    if (this.verdict === undefined) return;
    if (status !== 304 && Number(headers['content-length']) > DRAIN_BYTES) {
      this.stop(this.verdict);
    } else {
      this.drainTimer = setTimeout(this.timeOut, DRAIN_MS);
    }
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.settled) return;
    if (this.verdict === undefined) {
      const result = this.receiver.data(chunk);
      if (result !== undefined) this.stop(result);
    } else {
      this.drained += chunk.length;
      if (this.drained > DRAIN_BYTES) this.stop(this.verdict);
    }
  }

  onResponseEnd(): void {
    if (!this.settled) this.settle(this.verdict ?? this.receiver.end());
  }

  onResponseError(_: unknown, error: Error): void {
    if (this.settled) return;
    this.controller = undefined;
    if (!this.answered && isStaleSocket(error) && this.staleSockets++ < MAX_STALE_SOCKETS) setImmediate(this.send);
    else this.settle(this.verdict ?? networkFailure(error, this.url, this.answered));
  }

  private readonly send = (): void => {
    if (this.settled) return;
    const { origin, pathname, search } = this.url;
    const headers = requestHeaders(this.url, this.options);
    this.connections.dispatch(
      { origin, path: pathname + search, method: 'GET', headers, headersTimeout: 0, bodyTimeout: 0 },
      this,
    );
  };

  private readonly timeOut = (): void => {
    const within = `within ${this.countdown.totalMs / 1000} s`;
    const failure: Failure = this.answered
      ? { kind: 'retry', reason: 'timeout', message: `the body did not arrive ${within}` }
      : { kind: 'retry', reason: 'timeout', message: `${this.url.host} did not answer ${within}`, host: 'unreachable' };
    this.stop(this.verdict ?? failure);
  };

  private stop(result: Result | Failure): void {
    if (this.settled) return;
    this.settle(result);
    this.controller?.abort(new Error('no longer wanted'));
  }

  private settle(result: Result | Failure): void {
    this.settled = true;
    this.countdown.pause();
    clearTimeout(this.drainTimer);
    this.options.signal?.removeEventListener('abort', this.cancel);
    this.resolve(result);
  }
}
