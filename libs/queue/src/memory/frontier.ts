import type { LeaseEnd } from '../active-leases.js';
import { policy } from '../policy.js';
import type { HostJobs, HostLimits, Lease, QueueName, QueueStats } from '../port.js';
import { DueHeap, HeapEntry } from './due-heap.js';
import { Host, HostQueue, RunQueue } from './frontier-state.js';
import type { Turn } from './host-pace.js';

/** A lease, as the frontier remembers it. */
export interface Admission<Job> {
  lease: Lease<Job>;
  from: HostQueue<Job>;
  isSlow: boolean;
  isPreemptible: boolean;
  /** Absent for a host that is given up. */
  turn?: Turn;
}

/** What the workers of each queue have room for. */
export type Capacity = Record<QueueName, { slots: number; free: number; canIsolate: boolean }>;

type FrontierStats = Pick<QueueStats, 'waiting' | 'leased' | 'hosts' | 'readyHosts' | 'own' | 'throttled'>;

/** Decides whose turn it is. It keeps no clock and no timer: the time is an argument. */
export class Frontier<Job> {
  private runs: RunQueue<Job>[] = [];
  private readonly hosts = new Map<string, Host<Job>>();
  private readonly idle = new DueHeap<Host<Job>>();
  private readonly troubled = new Set<Host<Job>>();
  private readonly leased = new Set<Admission<Job>>();
  private readonly slowLeases: Record<QueueName, number> = { pages: 0, 'browser-pages': 0 };

  constructor(private readonly isFull: (corpus: string) => boolean) {}

  push(corpus: string, id: string, groups: HostJobs<Job>[], now: number): void {
    for (const group of groups) {
      if (group.jobs.length === 0) continue;
      const run = this.runQueue(corpus, id, group.queue ?? 'pages');
      run.backlog += group.jobs.length;
      const hasRoom = run.hosts.size < policy.openHosts && run.unopened.size === 0;
      if (hasRoom || group.first || run.hosts.has(group.host)) this.open(run, group, now);
      else run.unopened.push(group);
    }
  }

  backlog(id: string): number {
    return this.runs.reduce((sum, run) => sum + (run.id === id ? run.backlog : 0), 0);
  }

  drop(id: string): void {
    for (const run of this.runs.filter((each) => each.id === id)) {
      run.isDropped = true;
      for (const queue of run.hosts.values()) {
        queue.close();
        this.reschedule(queue.host);
      }
    }
    this.runs = this.runs.filter((run) => !run.isDropped);
  }

  reserve(name: string, limits: HostLimits, now: number): number {
    const host = this.host(name);
    host.pace.limit([...host.queues, { limits, crawlDelayMs: 0 }]);
    const at = host.pace.reserve(now);
    host.pace.limit(host.queues);
    this.reschedule(host);
    return at;
  }

  /** The next job, from the run that has gone longest without one. */
  admit(now: number, capacity: Capacity): Admission<Job> | undefined {
    for (let host = this.idle.due(now); host; host = this.idle.due(now)) this.forget(host);
    for (const run of this.runs) {
      const isDue = run.quarantineAt(capacity[run.queue].canIsolate) <= now && this.canServe(run, capacity);
      const from = isDue ? run.quarantine.first : undefined;
      const quarantined = from?.quarantine.shift();
      if (from && quarantined) return this.lease(from, quarantined.job, quarantined.crashes, now);
    }
    const next = this.dueHost(now, capacity, false) ?? this.dueHost(now, capacity, true);
    if (!next) return undefined;
    next.run.servedAt = now;
    next.run.turns++;
    const from = next.down === undefined ? this.longestWaiting(next, now, capacity) : next;
    return this.lease(from, from.shift(now), 0, now);
  }

  /** When `admit` will next have a job, if nothing else happens. */
  nextAt(capacity: Capacity): number {
    let at = Infinity;
    for (const run of this.runs) {
      if (!this.canServe(run, capacity)) continue;
      const quarantineAt = run.quarantineAt(capacity[run.queue].canIsolate);
      const slowAt = this.servesSlow(run, capacity, true) ? run.lanes.slow.nextAt : Infinity;
      at = Math.min(at, run.nextAt, slowAt, quarantineAt);
    }
    return at;
  }

  /** Whether a host that is not slow is waiting for nothing but a slot. */
  wantsSlot(queue: QueueName, now: number): boolean {
    return this.runs.some(
      (run) => run.queue === queue && !this.isFull(run.corpus) && (run.unopened.size > 0 || run.nextAt <= now),
    );
  }

  /** Returns whether the job's run still wants it. */
  settle(admission: Admission<Job>, end: LeaseEnd<Job, unknown>, now: number): boolean {
    const { from, turn } = admission;
    const { run, host } = from;
    this.leased.delete(admission);
    if (admission.isSlow) this.slowLeases[run.queue]--;
    if (end.crawlDelayMs !== undefined && end.crawlDelayMs !== from.crawlDelayMs) {
      from.crawlDelayMs = end.crawlDelayMs;
      run.crawlDelays.set(host.name, end.crawlDelayMs);
      host.pace.limit(host.queues);
    }
    if (end.kind === 'preempted') host.pace.preempt(now);
    if (turn && host.pace.end(turn, end.host, now)) for (const each of host.queues) each.down = host.pace.cause;
    if (end.host && 'cause' in end.host) this.troubled.add(host);
    if (!run.isDropped) {
      if (end.kind !== 'done') this.requeue(admission, end, now);
      run.backlog--;
      if (--from.size === 0) from.close();
    }
    this.reschedule(host);
    return !run.isDropped;
  }

  stats(corpus: string, now: number): FrontierStats {
    const countsOf = (runs: RunQueue<Job>[]): FrontierStats['own'] => {
      const leased = [...this.leased].filter(({ from }) => runs.includes(from.run)).length;
      const backlog = runs.reduce((sum, run) => sum + run.backlog, 0);
      const hosts = runs.reduce((sum, run) => sum + run.hosts.size + run.unopened.size, 0);
      return { waiting: backlog - leased, leased, hosts };
    };
    const own = countsOf(this.runs.filter((run) => run.corpus === corpus));
    const stats: FrontierStats = { ...countsOf(this.runs), readyHosts: 0, own, throttled: [] };
    for (const run of this.runs) {
      stats.readyHosts += run.unopened.size;
      for (const lane of Object.values(run.lanes)) stats.readyHosts += lane.countDue(now);
    }
    for (const { name, pace, queues } of this.troubled) {
      const ownQueues = queues.filter(({ run }) => run.corpus === corpus);
      const down = ownQueues.some((queue) => queue.down !== undefined);
      const isTroubled = down || pace.streak > 0 || pace.pausedUntil + policy.throttledLingerMs > now;
      if (ownQueues.length === 0 || !isTroubled) continue;
      const until = Math.round(Date.now() + pace.pausedUntil - now);
      if (stats.throttled.push({ host: name, until, cause: pace.cause, down }) === policy.throttledHostsShown) break;
    }
    return stats;
  }

  private runQueue(corpus: string, id: string, queue: QueueName): RunQueue<Job> {
    let run = this.runs.find((each) => each.id === id && each.queue === queue);
    if (!run) {
      run = new RunQueue(id, corpus, queue, this.runs.find((each) => each.id === id)?.crawlDelays ?? new Map());
      this.runs.push(run);
    }
    return run;
  }

  private host(name: string): Host<Job> {
    const host = this.hosts.get(name) ?? new Host<Job>(name);
    this.hosts.set(name, host);
    return host;
  }

  private hostQueue(run: RunQueue<Job>, host: Host<Job>, limits: HostLimits, now: number): HostQueue<Job> {
    let queue = run.hosts.get(host.name);
    if (!queue) {
      queue = new HostQueue(run, host, limits, now);
      queue.crawlDelayMs = run.crawlDelays.get(host.name) ?? 0;
      run.hosts.set(host.name, queue);
      host.queues.push(queue);
    }
    queue.tighten(limits);
    host.pace.limit(host.queues);
    return queue;
  }

  private open(run: RunQueue<Job>, group: HostJobs<Job>, now: number): void {
    const host = this.host(group.host);
    if (!run.hosts.has(host.name)) host.pace.probing = true;
    const queue = this.hostQueue(run, host, group.limits, now);
    queue.size += group.jobs.length;
    if (group.first) for (const job of group.jobs.toReversed()) queue.waiting.unshift(job);
    else for (const job of group.jobs) queue.waiting.push(job);
    this.reschedule(host);
  }

  private openMore(run: RunQueue<Job>, now: number): void {
    while (run.unopened.size > 0 && (run.hosts.size < policy.openHosts || run.nextAt > now)) {
      this.open(run, run.unopened.shift() as HostJobs<Job>, now);
    }
  }

  private canServe(run: RunQueue<Job>, capacity: Capacity): boolean {
    return capacity[run.queue].free > 0 && !this.isFull(run.corpus);
  }

  /** Slow hosts have their share in any case, and spare slots when no other host wants one. */
  private servesSlow({ queue }: RunQueue<Job>, capacity: Capacity, usesSpare: boolean): boolean {
    const { slots, free } = capacity[queue];
    return (
      this.slowLeases[queue] * policy.slowHostEvery < slots || (usesSpare && free - 1 >= slots * policy.spareShare)
    );
  }

  private dueHost(now: number, capacity: Capacity, usesSpare: boolean): HostQueue<Job> | undefined {
    let next: HostQueue<Job> | undefined;
    for (const run of this.runs) {
      if (!this.canServe(run, capacity) || (next && next.run.servedAt <= run.servedAt)) continue;
      this.openMore(run, now);
      next = run.due(now, this.servesSlow(run, capacity, usesSpare)) ?? next;
    }
    return next;
  }

  private longestWaiting(queue: HostQueue<Job>, now: number, capacity: Capacity): HostQueue<Job> {
    let best = queue;
    for (const rival of queue.host.queues) {
      if (rival.servedAt < best.servedAt && rival.dueAt <= now && this.canServe(rival.run, capacity)) best = rival;
    }
    return best;
  }

  private lease(from: HostQueue<Job>, job: Job, crashes: number, now: number): Admission<Job> {
    const { run, host, isSlow } = from;
    const isPreemptible = crashes === 0 && from.down === undefined && host.pace.isPreemptible;
    const admission: Admission<Job> = { lease: { run: run.id, job, crashes }, from, isSlow, isPreemptible };
    if (from.down === undefined) admission.turn = host.pace.begin(now);
    else admission.lease.hostDown = from.down;
    if (!from.isStarted) run.startedHosts++;
    if (isSlow) this.slowLeases[run.queue]++;
    from.isStarted = true;
    from.servedAt = now;
    this.leased.add(admission);
    this.reschedule(host);
    return admission;
  }

  private requeue({ from, lease }: Admission<Job>, end: LeaseEnd<Job, unknown>, now: number): void {
    const { job, afterMs, queue = from.run.queue } = end.kind === 'again' ? end : { job: lease.job, afterMs: 0 };
    const to = this.hostQueue(this.runQueue(from.run.corpus, from.run.id, queue), from.host, from.limits, now);
    to.size++;
    to.run.backlog++;
    const crashes = lease.crashes + (end.kind === 'crashed' ? 1 : 0);
    if (afterMs > 0) to.retries.set(new HeapEntry(job), now + afterMs);
    else if (crashes > 0) to.quarantine.push({ job, crashes });
    else to.waiting.unshift(job);
  }

  private reschedule(host: Host<Job>): void {
    const readyAt = host.pace.readyAt();
    for (const queue of host.queues) queue.schedule(readyAt);
    this.idle.set(host.idleEntry, host.queues.length === 0 && host.pace.active === 0 ? host.pace.forgetAt : Infinity);
  }

  private forget(host: Host<Job>): void {
    this.idle.set(host.idleEntry, Infinity);
    this.hosts.delete(host.name);
    this.troubled.delete(host);
  }
}
