import type { Socket } from 'node:net';
import { buildConnector, Client, type Dispatcher } from 'undici';
import { Countdown } from '../countdown.js';
import { FetchError, failure } from '../fetched.js';
import { bareHost } from '../urls.js';
import { checkAddresses } from './guard.js';
import { connectToAny } from './happy-eyeballs.js';
import { HeadRepair, MAX_HEADER_BYTES } from './head-repair.js';
import type { NameResolver } from './resolver.js';
import { sharedSecureContext } from './tls.js';

const CONNECT_TIMEOUT_MS = 10_000;
/** The pool closes idle connections, unless the server says that it will do so sooner. */
const CLIENT_OPTIONS: Client.Options = {
  maxHeaderSize: MAX_HEADER_BYTES,
  keepAliveTimeout: 60_000,
  headersTimeout: 0,
  bodyTimeout: 0,
};

export interface Network {
  resolver: NameResolver;
  allowPrivate: boolean;
  /** How a connection reaches its origin. */
  route(connection: Connection): Pick<Dispatcher, 'dispatch' | 'destroy'>;
}

let startTls: buildConnector.connector | undefined;

/** At most one socket, to one origin, for one request at a time. It reconnects if the server has closed it. */
export class Connection {
  readonly url: URL;
  readonly #dispatcher: ReturnType<Network['route']>;
  #countdown?: Countdown;
  #dialling?: AbortController;
  #requestsOnSocket = 0;
  /** The head of the response that is being read. */
  head?: HeadRepair;
  isResolving = false;

  constructor(
    readonly origin: string,
    readonly network: Network,
  ) {
    this.url = new URL(origin);
    this.#dispatcher = network.route(this);
  }

  /** Whether the server may have closed a kept-alive socket just as it was used again. */
  get mayBeStale(): boolean {
    return this.#requestsOnSocket > 1 && !this.head?.hasBegun;
  }

  send(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler, countdown: Countdown): void {
    this.#countdown = countdown;
    this.#dispatcher.dispatch(request, handler);
  }

  /** To be called as a request is written. */
  expectResponse(): void {
    this.#requestsOnSocket++;
    this.head?.expect();
  }

  async destroy(): Promise<void> {
    this.#dialling?.abort(new Error('closed'));
    await this.#dispatcher.destroy();
  }

  /** The origin's addresses, once the guard has passed them all. */
  async resolve(): Promise<string[]> {
    const host = bareHost(this.url);
    this.isResolving = true;
    try {
      const addresses = await this.network.resolver.resolve(host, this.#countdown);
      return checkAddresses(host, addresses, this.network.allowPrivate);
    } finally {
      this.isResolving = false;
    }
  }

  /** A client on the sockets that `connect` gives it. */
  client(origin: string | URL, connect: buildConnector.connector): Client {
    return new Client(origin, {
      ...CLIENT_OPTIONS,
      connect: (target, callback) => {
        this.#requestsOnSocket = 0;
        connect(target, (...result) => {
          if (result[1]) this.#adopt(result[1]);
          callback(...result);
        });
      },
    });
  }

  /** Connects with no proxy, to the very addresses that were checked, so a name can't change its answer in between. */
  readonly connectDirectly: buildConnector.connector = (target, callback) => {
    this.#dial(target).then(
      (socket) => callback(null, socket),
      (error) => callback(error, null),
    );
  };

  async #dial(target: buildConnector.Options): Promise<Socket> {
    const dialling = new AbortController();
    this.#dialling = dialling;
    const countdown = new Countdown(CONNECT_TIMEOUT_MS, () => {
      const message = `connecting to ${this.url.host} timed out`;
      dialling.abort(new FetchError(failure('timeout', message, { host: 'unreachable' })));
    });
    try {
      const addresses = await this.resolve();
      countdown.run();
      const isSecure = target.protocol === 'https:';
      const port = Number(target.port || (isSecure ? 443 : 80));
      const socket = await connectToAny(addresses, port, dialling.signal).catch((error) => {
        this.network.resolver.forget(bareHost(this.url));
        throw error;
      });
      return isSecure ? await handshake({ ...target, httpSocket: socket }, dialling.signal) : socket;
    } finally {
      countdown.pause();
      this.#dialling = undefined;
    }
  }

  #adopt(socket: Socket): void {
    this.head = new HeadRepair(socket);
    socket.prependListener('error', (error: NodeJS.ErrnoException) => {
      // Under its own code, undici would take a reset for the end of a body that has no stated length.
      if (error.code === 'ECONNRESET' && this.head?.hasBegun) error.code = 'ECONNABORTED';
    });
  }
}

function handshake(target: buildConnector.Options & { httpSocket: Socket }, signal: AbortSignal): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const fail = (error: Error): void => {
      target.httpSocket.destroy();
      reject(error);
    };
    signal.addEventListener('abort', () => fail(signal.reason));
    if (signal.aborted) return fail(signal.reason);
    startTls ??= buildConnector({ secureContext: sharedSecureContext(), timeout: 0 });
    startTls(target, (error, socket) => (error ? fail(error) : resolve(socket)));
  });
}
