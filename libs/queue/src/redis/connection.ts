import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, type RedisOptions } from 'ioredis';
import { QueueError } from '../errors.js';
import type { ConnectOptions } from '../port.js';
import { checkServer, describeFailure, parseRedisUrl } from './handshake.js';
import { loadScript, type ScriptName } from './scripts.js';
import { withTimeout } from './with-timeout.js';

const CONNECT_MS = 4000;
const COMMAND_PATIENCE_MS = 60_000;
const TROUBLE_REPEAT_MS = 30_000;
const RETRY_MS = 250;
/** Replies of a Redis that is starting, busy, out of memory or disk, or failing over. All of them pass. */
const PASSING = /\b(LOADING|BUSY|OOM|MISCONF|READONLY|MASTERDOWN|NOREPLICAS|UNBLOCKED)\b/;

/** One process's connections to Redis, and its patience with them. */
export class Connection {
  readonly client: Redis;
  private readonly clients = new Set<Redis>();
  private readonly scripts = new Set<ScriptName>();
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly toldAt = new Map<string, number>();
  private readonly address: string;
  private readonly url: string;
  private readonly tls: RedisOptions['tls'];
  private state: 'connecting' | 'open' | 'closed' = 'connecting';

  private constructor(
    url: string,
    readonly options: ConnectOptions,
  ) {
    ({ url: this.url, address: this.address, tls: this.tls } = parseRedisUrl(url));
    // No reply takes this long, so the link is dead, though it may never say so.
    this.client = this.another({ lazyConnect: true, socketTimeout: 30_000 });
  }

  static async open(url: string, options: ConnectOptions): Promise<Connection> {
    const connection = new Connection(url, options);
    const { client, address } = connection;
    try {
      const failure = new Promise<never>((_, reject) => client.once('error', reject));
      const check = client.connect().then(() => checkServer(client, address));
      await withTimeout(CONNECT_MS, Promise.race([failure, check]));
    } catch (error) {
      connection.close();
      throw describeFailure(error, address);
    }
    connection.state = 'open';
    client.on('reconnecting', () => connection.tell(`lost Redis at ${address}; waiting for it to come back`));
    return connection;
  }

  get isClosed(): boolean {
    return this.state === 'closed';
  }

  get isUp(): boolean {
    return this.client.status === 'ready';
  }

  /** A further connection, for commands that block. It closes with the rest. */
  another(options: Pick<RedisOptions, 'lazyConnect' | 'socketTimeout'> = {}): Redis {
    const client = new Redis(this.url, {
      protocol: 2,
      ...(this.tls && { tls: this.tls }),
      maxRetriesPerRequest: null,
      maxLoadingRetryTime: RETRY_MS,
      disconnectTimeout: 100,
      retryStrategy: (attempt) => (this.isClosed ? null : Math.min(50 * attempt, 500)),
      reconnectOnError: (error) => error.message.includes('READONLY'),
      ...options,
    });
    // BullMQ makes its blocking connections this way, and they too must be quiet and close with the rest.
    client.duplicate = (() => this.another()) as Redis['duplicate'];
    // The main connection reports an outage once, for all of them.
    client.on('error', () => undefined);
    this.clients.add(client);
    return client;
  }

  release(client: Redis): void {
    this.clients.delete(client);
    client.disconnect();
  }

  /** Runs a script, and waits through outages. It may run twice. */
  script<Reply>(name: ScriptName, args: (string | number)[]): Promise<Reply> {
    return this.patiently(() => this.evaluate<Reply>(name, args));
  }

  /** Runs a script now or not at all. */
  async scriptAtOnce<Reply>(name: ScriptName, args: string[]): Promise<Reply> {
    try {
      if (!this.isUp) throw new Error('not connected');
      return await withTimeout(CONNECT_MS, this.evaluate<Reply>(name, args));
    } catch (error) {
      throw describeFailure(error, this.address);
    }
  }

  /** Repeats a call until Redis takes it, the queue closes, or a command's patience ends. */
  patiently<Reply>(call: () => Promise<Reply>): Promise<Reply> {
    return new Promise<Reply>((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const finish = (): void => {
        clearTimeout(timer);
        this.waiting.delete(fail);
      };
      const fail = (error: unknown): void => {
        finish();
        reject(this.isClosed ? closedError() : describeFailure(error, this.address));
      };
      if (this.isClosed) return fail(undefined);
      this.waiting.add(fail);
      let lastError: unknown = new Error('no answer for a minute');
      if (this.options.role === 'command') timer = setTimeout(() => fail(lastError), COMMAND_PATIENCE_MS);
      const attempt = async (): Promise<void> => {
        try {
          resolve(await call());
          finish();
        } catch (error) {
          if (!mayPass(error)) return fail(error);
          if (!this.waiting.has(fail)) return;
          lastError = error;
          this.tell(`${describeFailure(error, this.address).message}; trying again`);
          await sleep(RETRY_MS);
          if (this.waiting.has(fail)) void attempt();
        }
      };
      void attempt();
    });
  }

  /** Reports trouble, but not the same line again and again. */
  tell(message: string): void {
    const now = performance.now();
    for (const [told, at] of this.toldAt) if (at < now - TROUBLE_REPEAT_MS) this.toldAt.delete(told);
    if (this.state !== 'open' || this.toldAt.has(message)) return;
    this.toldAt.set(message, now);
    this.options.onTrouble?.(message);
  }

  close(): void {
    this.state = 'closed';
    for (const fail of this.waiting) fail(closedError());
    for (const client of this.clients) this.release(client);
  }

  /** ioredis sends a defined script by its hash, and again in full when Redis has forgotten it. */
  private evaluate<Reply>(name: ScriptName, args: (string | number)[]): Promise<Reply> {
    const command = `pagemill:${name}`;
    if (!this.scripts.has(name)) this.client.defineCommand(command, { lua: loadScript(name), numberOfKeys: 0 });
    this.scripts.add(name);
    return (this.client as unknown as Record<string, (args: unknown[]) => Promise<Reply>>)[command](args);
  }
}

function mayPass(error: unknown): boolean {
  if (!(error instanceof Error) || error instanceof QueueError) return false;
  return error.name !== 'ReplyError' || PASSING.test(error.message);
}

function closedError(): QueueError {
  return new QueueError('queue-closed', 'the queue is closed');
}
