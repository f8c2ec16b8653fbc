import { needsIsolation, policy } from '../policy.js';
import type { HostJobs, HostLimits, QueueName } from '../port.js';
import { Deque } from './deque.js';
import { DueHeap, HeapEntry } from './due-heap.js';
import { HostPace } from './host-pace.js';

/** A run's hosts are those it has `started`, `new` ones, and `slow` ones, whose last request got no answer. */
type Lane = 'started' | 'new' | 'slow';

/** One run's jobs for the workers of one queue. */
export class RunQueue<Job> {
  /** Waiting or leased. */
  backlog = 0;
  isDropped = false;
  servedAt = 0;
  turns = 0;
  startedHosts = 0;
  readonly hosts = new Map<string, HostQueue<Job>>();
  /** Each open host is in one lane, by when it may next have a job. */
  readonly lanes: Record<Lane, DueHeap<HostQueue<Job>>> = {
    started: new DueHeap(),
    new: new DueHeap(),
    slow: new DueHeap(),
  };
  /** Hosts by when they may have a job that has seen a crash. */
  readonly quarantine = new DueHeap<HostQueue<Job>>();
  readonly unopened = new Deque<HostJobs<Job>>();

  constructor(
    readonly id: string,
    readonly corpus: string,
    readonly queue: QueueName,
    /** By host, shared with the run's other queue. */
    readonly crawlDelays: Map<string, number>,
  ) {}

  /** When a host that is not slow is next due. */
  get nextAt(): number {
    return Math.min(this.lanes.started.nextAt, this.lanes.new.nextAt);
  }

  /** When the next job that has seen a crash may go. */
  quarantineAt(canIsolate: boolean): number {
    const next = this.quarantine.first?.quarantine[0];
    return next && (canIsolate || !needsIsolation(next)) ? this.quarantine.nextAt : Infinity;
  }

  /** The host whose turn it is. */
  due(now: number, servesSlow: boolean): HostQueue<Job> | undefined {
    const { lanes } = this;
    const slow = servesSlow ? lanes.slow.due(now) : undefined;
    const every = this.startedHosts < policy.warmHosts ? policy.newWarmHostEvery : policy.newHostEvery;
    const prefersNew = this.startedHosts < policy.startedHosts || this.turns % every === 0;
    return slow ?? (prefersNew ? lanes.new.due(now) : undefined) ?? lanes.started.due(now) ?? lanes.new.due(now);
  }
}

/** A host, which all runs share. */
export class Host<Job> {
  queues: HostQueue<Job>[] = [];
  readonly pace = new HostPace();
  readonly idleEntry: HeapEntry<Host<Job>> = new HeapEntry(this);
  constructor(readonly name: string) {}
}

/** One run's jobs for one host. */
export class HostQueue<Job> {
  /** Waiting or leased. */
  size = 0;
  crawlDelayMs = 0;
  /** Why the host was given up. */
  down?: string;
  isStarted = false;
  readonly waiting = new Deque<Job>();
  readonly retries = new DueHeap<Job>();
  /** Jobs that have seen a crash. */
  readonly quarantine: { job: Job; crashes: number }[] = [];
  private lane: Lane = 'new';
  private readonly laneEntry: HeapEntry<HostQueue<Job>> = new HeapEntry(this);
  private readonly quarantineEntry: HeapEntry<HostQueue<Job>> = new HeapEntry(this);

  constructor(
    readonly run: RunQueue<Job>,
    readonly host: Host<Job>,
    public limits: HostLimits,
    public servedAt: number,
  ) {}

  get dueAt(): number {
    return this.laneEntry.at;
  }

  get isSlow(): boolean {
    return this.lane === 'slow';
  }

  /** Two sources of one run may set different limits for a host. */
  tighten({ rate, concurrency }: HostLimits): void {
    const own = this.limits;
    this.limits = {
      rate: Math.min(own.rate || rate, rate || own.rate),
      concurrency: Math.min(own.concurrency, concurrency),
    };
  }

  shift(now: number): Job {
    const { retries, waiting } = this;
    const { streak } = this.host.pace;
    if (waiting.size === 0 || (streak < 2 && retries.nextAt <= now)) return retries.shift() as Job;
    // Broken pages come in stretches. Before the host is blamed for them, it is asked for others, further along.
    return streak < 2 ? (waiting.shift() as Job) : waiting.removeAt(Math.floor((waiting.size - 1) / (streak - 1)));
  }

  /** Takes its place in its run's lanes, given when the host may next be asked. */
  schedule(hostAt: number): void {
    const { lanes, quarantine } = this.run;
    const isDown = this.down !== undefined;
    const lane = !isDown && this.host.pace.isSlow ? 'slow' : this.isStarted ? 'started' : 'new';
    if (lane !== this.lane) lanes[this.lane].set(this.laneEntry, Infinity);
    this.lane = lane;
    const at = isDown ? this.servedAt : Math.max(hostAt, this.servedAt);
    const retryAt = this.retries.nextAt;
    const jobAt = this.waiting.size > 0 || (isDown && retryAt < Infinity) ? 0 : retryAt;
    lanes[lane].set(this.laneEntry, Math.max(at, jobAt));
    quarantine.set(this.quarantineEntry, this.quarantine.length > 0 ? at : Infinity);
  }

  close(): void {
    const { run, host } = this;
    run.hosts.delete(host.name);
    if (this.isStarted) run.startedHosts--;
    run.lanes[this.lane].set(this.laneEntry, Infinity);
    run.quarantine.set(this.quarantineEntry, Infinity);
    host.queues = host.queues.filter((other) => other !== this);
    host.pace.limit(host.queues);
  }
}
