import { policy } from '../policy.js';
import type { HostJobs, QueueName } from '../port.js';
import { Deque } from './deque.js';
import { DueHeap } from './due-heap.js';
import type { HostQueue } from './host-queue.js';

/** A run's hosts are those it has `started`, `new` ones, and `slow` ones, whose last request got no answer. */
export type Lane = 'started' | 'new' | 'slow';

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

  /** The host whose turn it is. */
  due(now: number, servesSlow: boolean): HostQueue<Job> | undefined {
    const { lanes } = this;
    const slow = servesSlow ? lanes.slow.due(now) : undefined;
    const prefersNew = this.startedHosts < policy.startedHosts || this.turns % policy.newHostEvery === 0;
    return slow ?? (prefersNew ? lanes.new.due(now) : undefined) ?? lanes.started.due(now) ?? lanes.new.due(now);
  }
}
