import { Countdown } from '../countdown.js';
import { Connection, type Network } from './connection.js';

/** Connections to all hosts, under one cap. When it is reached, the one that has been idle longest makes room. */
export class ConnectionPool {
  readonly #all = new Set<Connection>();
  /** Longest idle first. */
  readonly #idle = new Map<Connection, Countdown>();
  readonly #idleByOrigin = new Map<string, Connection[]>();
  readonly #waiting = new Map<(connection: Connection) => void, string>();

  constructor(
    private readonly network: Network,
    private readonly limits: { maxConnections: number; idleMs: number },
  ) {}

  /** Calls `use` now, or when there is room. Returns a way to stop waiting. */
  acquire(origin: string, use: (connection: Connection) => void): () => void {
    const connection = this.#take(origin);
    if (connection) use(connection);
    else this.#waiting.set(use, origin);
    return () => this.#waiting.delete(use);
  }

  release(connection: Connection, isReusable: boolean): void {
    if (isReusable) {
      const idle = this.#idleByOrigin.get(connection.origin) ?? [];
      this.#idleByOrigin.set(connection.origin, [...idle, connection]);
      const countdown = new Countdown(this.limits.idleMs, () => this.#destroy(connection));
      this.#idle.set(connection, countdown);
      countdown.run();
    } else {
      this.#destroy(connection);
    }
    // undici may be in the middle of the last response.
    if (this.#waiting.size > 0) queueMicrotask(() => this.#serveWaiting());
    else if (this.#all.size === this.#idle.size) this.network.resolver.cancel();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map((connection) => this.#destroy(connection)));
  }

  #serveWaiting(): void {
    for (const [use, origin] of this.#waiting) {
      const connection = this.#take(origin);
      if (!connection) return;
      this.#waiting.delete(use);
      use(connection);
    }
  }

  #take(origin: string): Connection | undefined {
    const warm = this.#idleByOrigin.get(origin)?.at(-1);
    if (warm) {
      this.#removeFromIdle(warm);
      return warm;
    }
    if (this.#all.size >= this.limits.maxConnections) {
      const [longestIdle] = this.#idle.keys();
      if (!longestIdle) return undefined;
      this.#destroy(longestIdle);
    }
    const connection = new Connection(origin, this.network);
    this.#all.add(connection);
    return connection;
  }

  #removeFromIdle(connection: Connection): void {
    this.#idle.get(connection)?.pause();
    if (!this.#idle.delete(connection)) return;
    const others = this.#idleByOrigin.get(connection.origin)?.filter((other) => other !== connection) ?? [];
    if (others.length > 0) this.#idleByOrigin.set(connection.origin, others);
    else this.#idleByOrigin.delete(connection.origin);
  }

  #destroy(connection: Connection): Promise<void> {
    this.#removeFromIdle(connection);
    this.#all.delete(connection);
    return connection.destroy();
  }
}
