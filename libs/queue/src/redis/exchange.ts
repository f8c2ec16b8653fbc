import { randomBytes } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { LeaseEnd } from '../active-leases.js';
import { policy } from '../policy.js';
import type { HostSignal, QueueName } from '../port.js';
import type { Connection } from './connection.js';
import { WAKE_KEY } from './keys.js';
import { PageJobs } from './page-jobs.js';
import { withTimeout } from './with-timeout.js';

const HEARTBEAT_MS = 1000;
const GATHER_MS = 50;
/** A turn of the event loop that is shorter than this converted no page. */
const BUSY_TURN_MS = 1;
const WAKE_BLOCK_SECONDS = 5;
const CLEAR_MS = 2000;
/** Redis serves nobody else during a script, so one exchange carries about this much. */
const EXCHANGE_BYTES = 4 * 2 ** 20;

interface Claim {
  id: string;
  /** Tells a claim that is resent from a second delivery of its job. */
  delivery: string;
  resolve(jobText: string | null): void;
}

/** A lease's end as the script reads it. What the script only stores is JSON text, so that it need not be valid UTF-8. */
interface Ending {
  id: string;
  run: string;
  kind: string;
  host?: HostSignal;
  crawlDelayMs?: number;
  afterMs?: number;
  queue?: QueueName;
  text?: string;
  resolve(): void;
}

type Reply = [granted: (string | null)[], offers: string[], dueInMs: number, starvedHosts: number];

export interface ExchangingWorker {
  queue: QueueName;
  capacity(): { slots: number; free: number };
  /** This many hosts are waiting for nothing but a slot. */
  onStarved(hosts: number): void;
}

/**
 * A worker's dealings with the frontier, through `lua/exchange.lua`. One exchange is under way at a time, and carries
 * all that happened during the one before: the busier the worker, the larger its batches.
 */
export class FrontierExchange {
  private readonly id = randomBytes(6).toString('hex');
  private readonly pageJobs: PageJobs;
  private readonly wakeClient: Redis;
  private readonly claims: Claim[] = [];
  private readonly endings: Ending[] = [];
  private sequence = 0;
  private deliveries = 0;
  private isWanted = false;
  private hasLeft = false;
  private wake?: () => void;

  constructor(
    private readonly connection: Connection,
    private readonly worker: ExchangingWorker,
  ) {
    this.pageJobs = new PageJobs(connection);
    this.wakeClient = connection.another({ socketTimeout: 30_000 });
  }

  async run(): Promise<void> {
    const tell = (error: Error): number => {
      this.connection.tell(error.message);
      return HEARTBEAT_MS;
    };
    await this.connection.patiently(() => this.pageJobs.resumeAfterClear()).catch(tell);
    this.listen().catch(tell);
    while (!this.connection.isClosed && !this.hasLeft) {
      this.isWanted = false;
      const dueInMs = await this.exchange().catch(tell);
      if (!this.isWanted && this.endings.length === 0) await this.rest(dueInMs < 0 ? HEARTBEAT_MS : dueInMs);
      await this.gather();
    }
    for (const { resolve } of this.claims.splice(0)) resolve(null);
    for (const { resolve } of this.endings.splice(0)) resolve();
  }

  /** Resolves to the page's job, as JSON, if what BullMQ has delivered may start. */
  claim(id: string): Promise<string | null> {
    return new Promise((resolve) => {
      if (this.hasLeft) return resolve(null);
      this.claims.push({ id, delivery: `${this.id}-${++this.deliveries}`, resolve });
      this.want();
    });
  }

  /** Resolves once the frontier has the lease's end, and the inbox its result. */
  settle(id: string, run: string, end: LeaseEnd<unknown, unknown>): Promise<void> {
    return new Promise((resolve) => {
      if (this.hasLeft) return resolve();
      const { kind, host, crawlDelayMs } = end;
      const ending: Ending = { id, run, kind, host, crawlDelayMs, resolve };
      if (host && 'cause' in host) ending.host = { ...host, cause: JSON.stringify(host.cause) };
      if (end.kind === 'done') ending.text = JSON.stringify(end.message);
      if (end.kind === 'again')
        [ending.text, ending.afterMs, ending.queue] = [JSON.stringify(end.job), end.afterMs, end.queue];
      this.endings.push(ending);
      this.want();
    });
  }

  /** Asks for an exchange soon. */
  want(): void {
    this.isWanted = true;
    this.wake?.();
  }

  /** If Redis is away, the worker's record expires. */
  async leave(): Promise<void> {
    this.hasLeft = true;
    this.want();
    this.connection.release(this.wakeClient);
    const wasLast = await this.connection.scriptAtOnce<number>('leave', [this.id]).catch(() => 0);
    if (wasLast) await withTimeout(CLEAR_MS, this.pageJobs.clear()).catch(() => undefined);
  }

  private async listen(): Promise<void> {
    while (!this.hasLeft) {
      const block = async (): Promise<unknown> =>
        this.hasLeft ? null : this.wakeClient.bzpopmin(WAKE_KEY, WAKE_BLOCK_SECONDS).catch(unlessLeft);
      const unlessLeft = (error: Error): null => {
        if (this.hasLeft) return null;
        throw error;
      };
      if (await this.connection.patiently(block)) this.want();
    }
  }

  /** Lets more pages finish and join the batch, while this thread has work in hand and so loses nothing by waiting. */
  private async gather(): Promise<void> {
    const deadline = performance.now() + GATHER_MS;
    let turnMs: number;
    do {
      const began = performance.now();
      await new Promise(setImmediate);
      turnMs = performance.now() - began;
    } while (turnMs >= BUSY_TURN_MS && performance.now() < deadline);
  }

  private rest(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(ms, HEARTBEAT_MS));
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  private async exchange(): Promise<number> {
    const [claims, endings] = [this.claims.splice(0), this.takeEndings()];
    try {
      const [granted, offers, dueInMs, starvedHosts] = await this.send(claims, endings);
      for (const [index, { resolve }] of claims.entries()) resolve(granted[index]);
      this.worker.onStarved(starvedHosts);
      // Before the ended jobs complete, since BullMQ takes the next job in the call that completes one.
      await this.pageJobs.add(offers.map((offer) => JSON.parse(offer)));
      return dueInMs;
    } finally {
      // If Redis refused the script, these jobs complete unsettled, and the frontier offers them again.
      for (const { resolve } of claims) resolve(null);
      for (const { resolve } of endings) resolve();
    }
  }

  private send(claims: Claim[], endings: Ending[]): Promise<Reply> {
    const texts: string[] = [];
    const request = {
      worker: this.id,
      sequence: ++this.sequence,
      queue: this.worker.queue,
      ...this.worker.capacity(),
      inboxBytes: this.connection.options.inboxBytes ?? policy.inboxBytes,
      claims,
      endings: endings.map(({ text, ...ending }) => ({ ...ending, text: text && texts.push(text) })),
    };
    return this.connection.script('exchange', [JSON.stringify(request), ...texts]);
  }

  private takeEndings(): Ending[] {
    let count = 0;
    for (let bytes = 0; count < this.endings.length && bytes < EXCHANGE_BYTES; count++) {
      bytes += this.endings[count].text?.length ?? 0;
    }
    return this.endings.splice(0, count);
  }
}
