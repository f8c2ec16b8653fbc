import { setMaxListeners } from 'node:events';
import type { Dispatcher } from 'undici';
import type { Countdown } from './countdown.js';
import { ABORTED, type Failure, failure } from './fetched.js';
import type { Connection } from './network/connection.js';
import { bodyFailure, requestFailure } from './network/errors.js';
import type { ConnectionPool } from './network/pool.js';
import { unresolved } from './network/resolver.js';
import type { ResponseHeaders } from './response-head.js';

export interface Request {
  url: URL;
  headers: Record<string, string>;
  method?: string;
  body?: Uint8Array;
  signal?: AbortSignal;
}

/** Takes one response. Where `head` or `data` returns a result, the rest of the body is not wanted. */
export interface Receiver<Result> {
  head(status: number, headers: ResponseHeaders): Result | undefined;
  data(chunk: Buffer): Result | undefined;
  end(): Result;
}

export type StartExchange = <Result>(receiver: Receiver<Result>) => Exchange<Result>;

/** An unwanted body is read within these bounds, as that is cheaper than a new connection. */
const DRAIN_BYTES = 64 * 1024;
const DRAIN_MS = 200;
const MAX_STALE_SOCKETS = 3;
const UNWANTED = new Error('no longer wanted');

/** One request on undici's handler interface, which spares a stream and several promises for each page. */
export class Exchange<Result> implements Dispatcher.DispatchHandler {
  /** Never rejects. */
  readonly result: Promise<Result | Failure>;
  private resolve!: (result: Result | Failure) => void;
  private stopWaiting?: () => void;
  private connection?: Connection;
  private controller?: Dispatcher.DispatchController;
  private drainTimer?: NodeJS.Timeout;
  private answered = false;
  private settled = false;
  /** The result that stands, while the rest of the body drains. */
  private earlyResult?: Result;
  private drained = 0;
  /** Of a body with a stated length. */
  private bytesToCome = Number.NaN;
  private staleSockets = 0;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly request: Request,
    private readonly receiver: Receiver<Result>,
    readonly countdown: Countdown,
  ) {
    this.result = new Promise((resolve) => {
      this.resolve = resolve;
    });
    countdown.onExpiry = this.timeOut;
    const { signal } = request;
    // One signal often serves hundreds of requests, which Node would warn of as a leak.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', this.cancel);
    if (signal?.aborted) this.cancel();
    else this.acquire();
  }

  readonly cancel = (): void => this.stop(ABORTED);

  /** Stops reading, and the clock, until `resume`. */
  pause(): void {
    // If it is paused on the last byte and the server hangs up, undici takes a whole body for one that was cut off.
    if (this.bytesToCome === 0) return;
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
    if (this.settled) controller.abort(UNWANTED);
    else this.connection?.expectResponse();
  }

  onResponseStart(_: unknown, status: number, headers: ResponseHeaders): void {
    if (status < 200 || this.settled) return;
    this.answered = true;
    this.bytesToCome = Number(headers['content-length']);
    this.earlyResult = this.receiver.head(status, headers);
    if (this.earlyResult === undefined) return;
    if (status !== 304 && Number(headers['content-length']) > DRAIN_BYTES) this.stop(this.earlyResult);
    else this.drainTimer = setTimeout(this.timeOut, DRAIN_MS);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.settled) return;
    this.bytesToCome -= chunk.length;
    if (this.earlyResult === undefined) {
      const result = this.receiver.data(chunk);
      if (result !== undefined) this.stop(result);
    } else {
      this.drained += chunk.length;
      if (this.drained > DRAIN_BYTES) this.stop(this.earlyResult);
    }
  }

  onResponseEnd(): void {
    if (this.settled) return;
    this.release(!this.connection?.head?.wasNeeded);
    this.settle(this.earlyResult ?? this.receiver.end());
  }

  onResponseError(_: unknown, error: Error): void {
    const { connection } = this;
    if (this.settled || !connection) return;
    this.controller = undefined;
    const cause = this.answered ? bodyFailure(error, connection) : requestFailure(error, connection);
    const isStale = cause.reason === 'connection' && connection.mayBeStale && this.staleSockets++ < MAX_STALE_SOCKETS;
    this.release(false);
    if (isStale) setImmediate(this.acquire);
    else this.settle(this.earlyResult ?? cause);
  }

  /** The clock stands until there is a connection to use. */
  private readonly acquire = (): void => {
    if (this.settled) return;
    this.countdown.pause();
    const { origin, pathname, search } = this.request.url;
    this.stopWaiting = this.pool.acquire(origin, (connection) => {
      this.connection = connection;
      this.countdown.run();
      const { headers, method = 'GET', body } = this.request;
      connection.send({ origin, path: pathname + search, method, headers, body }, this, this.countdown);
    });
  };

  /** A host that drips is as good as mute: either holds a connection for the whole time-out and gives no page. */
  private readonly timeOut = (): void => {
    const { host, hostname } = this.request.url;
    const what = this.answered ? 'the body did not arrive' : `${host} did not answer`;
    const cause = this.connection?.isResolving
      ? unresolved(hostname, 'silence').failure
      : failure('timeout', `${what} within ${this.countdown.totalMs / 1000} s`, { host: 'unreachable' });
    this.stop(this.earlyResult ?? cause);
  };

  private stop(result: Result | Failure): void {
    if (this.settled) return;
    this.settle(result);
    this.stopWaiting?.();
    this.controller?.abort(UNWANTED);
    this.release(false);
  }

  private release(isReusable: boolean): void {
    const { connection } = this;
    this.connection = undefined;
    if (connection) this.pool.release(connection, isReusable);
  }

  private settle(result: Result | Failure): void {
    this.settled = true;
    this.countdown.pause();
    clearTimeout(this.drainTimer);
    this.request.signal?.removeEventListener('abort', this.cancel);
    this.resolve(result);
  }
}
