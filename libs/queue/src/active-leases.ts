import { needsIsolation, policy } from './policy.js';
import type { Handler, HostSignal, Lease, Settlement } from './port.js';

/** Time is counted in ticks of a timer, so that a blocked event loop makes no request look slow. */
const TICK_MS = 100;
/** A preemptible lease is overdue after this many times the usual time of an answer, and a second at least. */
const OVERDUE_FACTOR = 3;
const MIN_OVERDUE_TICKS = 10;
const NEWEST_ANSWER_WEIGHT = 1 / 16;

/** How a lease ends: as its handler settled it, or by going back as it was. */
export type LeaseEnd<Job, Message> =
  | Settlement<Job, Message>
  | { kind: 'crashed' | 'returned' | 'preempted'; host?: HostSignal; crawlDelayMs?: undefined };

interface ActiveLease<Job, Message> {
  lease: Lease<Job>;
  startTick: number;
  abort: AbortController;
  onEnd(end: LeaseEnd<Job, Message>): void;
}

export interface ActiveLeasesOptions<Job, Message> {
  concurrency: number;
  handle: Handler<Job, Message>;
  /** Called at each tick for as long as `preemptOverdue` would find a lease. */
  onOverdue(): void;
  onTrouble?(message: string): void;
}

/** The leases that one worker is working on. Each ends exactly once, whatever its handler does. */
export class ActiveLeases<Job, Message> {
  private readonly all = new Set<ActiveLease<Job, Message>>();
  /** Oldest first. */
  private readonly preemptible = new Set<ActiveLease<Job, Message>>();
  private isolated = 0;
  private tick = 0;
  private answerTicks = MIN_OVERDUE_TICKS;
  private ticker?: NodeJS.Timeout;
  private stopping?: Promise<void>;
  private onEmpty?: () => void;

  constructor(private readonly options: ActiveLeasesOptions<Job, Message>) {}

  /** None once it is stopping. */
  get slots(): number {
    return this.stopping ? 0 : this.options.concurrency;
  }

  get free(): number {
    return Math.max(0, this.slots - this.all.size);
  }

  get canIsolate(): boolean {
    return this.isolated === 0 && this.free > 0;
  }

  async start(lease: Lease<Job>, isPreemptible: boolean, onEnd: (end: LeaseEnd<Job, Message>) => void): Promise<void> {
    if (this.stopping) return onEnd({ kind: 'returned', host: { kind: 'unused' } });
    const active = { lease, startTick: this.tick, abort: new AbortController(), onEnd };
    this.all.add(active);
    // With fewer slots, slow hosts have more than their share in any case.
    if (isPreemptible && this.slots >= policy.slowHostEvery) this.preemptible.add(active);
    if (needsIsolation(lease)) this.isolated++;
    this.ticker ??= setInterval(() => this.onTick(), TICK_MS).unref();
    // The handler may call the queue, which is in the middle of handing out leases.
    await undefined;
    try {
      this.end(active, await this.options.handle(lease, active.abort.signal));
    } catch (error) {
      if (active.abort.signal.aborted) return;
      const cause = error instanceof Error ? error.message : error;
      this.options.onTrouble?.(`a job crashed and will be tried again: ${cause}`);
      this.end(active, { kind: 'crashed' });
    }
  }

  /** Frees the slot of the request that an untried host has kept waiting longest. Returns whether one was overdue. */
  preemptOverdue(): boolean {
    const overdue = this.oldestOverdue();
    if (overdue) this.takeBack(overdue, 'preempted');
    return overdue !== undefined;
  }

  /** A second call with less grace cuts the first one short. */
  async stop(graceMs: number): Promise<void> {
    this.stopping ??= new Promise((resolve) => {
      this.onEmpty = resolve;
      if (this.all.size === 0) resolve();
    });
    const timer = setTimeout(() => {
      for (const active of this.all) this.takeBack(active, 'returned');
    }, graceMs);
    await this.stopping;
    clearTimeout(timer);
  }

  private onTick(): void {
    this.tick++;
    if (this.oldestOverdue()) this.options.onOverdue();
    if (this.all.size > 0) return;
    clearInterval(this.ticker);
    this.ticker = undefined;
  }

  private oldestOverdue(): ActiveLease<Job, Message> | undefined {
    const [oldest] = this.preemptible;
    const allowedTicks = Math.max(MIN_OVERDUE_TICKS, OVERDUE_FACTOR * this.answerTicks);
    return oldest && !this.stopping && this.tick - oldest.startTick >= allowedTicks ? oldest : undefined;
  }

  private takeBack(active: ActiveLease<Job, Message>, kind: 'returned' | 'preempted'): void {
    active.abort.abort();
    this.end(active, { kind });
  }

  private end(active: ActiveLease<Job, Message>, end: LeaseEnd<Job, Message>): void {
    if (!this.all.delete(active)) return;
    this.preemptible.delete(active);
    if (needsIsolation(active.lease)) this.isolated--;
    if (end.host?.kind === 'answered') {
      this.answerTicks += (this.tick - active.startTick - this.answerTicks) * NEWEST_ANSWER_WEIGHT;
    }
    active.onEnd(end);
    if (this.all.size === 0) this.onEmpty?.();
  }
}
