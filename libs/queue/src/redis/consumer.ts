import type { Job as BullJob } from 'bullmq';
import { ActiveLeases, type LeaseEnd } from '../active-leases.js';
import { needsIsolation } from '../policy.js';
import type { Consumer, Handler, QueueName } from '../port.js';
import { type BullWorker, startBullWorker } from './bull-worker.js';
import type { Connection } from './connection.js';
import { FrontierExchange } from './exchange.js';
import type { LeaseTerms, PageJobData } from './page-jobs.js';

/**
 * A worker that is dead or frozen loses its jobs when their locks lapse. Crashes are counted by the frontier, which
 * sees each second delivery, so BullMQ need not fail a job for stalling.
 */
const LOCKS = { lockDuration: 20_000, lockRenewTime: 2000, stalledInterval: 1000, maxStalledCount: 100 };

/**
 * Runs the jobs of one BullMQ queue. Each is claimed from the frontier before it starts, and completes only once its
 * lease is settled. So whenever this process dies, BullMQ still has every job whose result is not in the inbox.
 */
export class RedisConsumer<Job, Message> implements Consumer {
  private readonly leases: ActiveLeases<Job, Message>;
  private readonly frontier: FrontierExchange;
  private readonly bull: BullWorker;
  /** Jobs that are being claimed or run. */
  private busy = 0;
  private lastIsolated: Promise<unknown> = Promise.resolve();
  private left?: Promise<void>;

  constructor(connection: Connection, queue: QueueName, concurrency: number, handle: Handler<Job, Message>) {
    const { onTrouble } = connection.options;
    this.leases = new ActiveLeases({ concurrency, handle, onTrouble, onOverdue: () => this.frontier.want() });
    this.frontier = new FrontierExchange(connection, {
      queue,
      capacity: () => ({ slots: this.leases.slots, free: Math.max(0, this.leases.slots - this.busy) }),
      onStarved: (hosts) => {
        for (let freed = 0; freed < hosts && this.leases.preemptOverdue(); ) freed++;
      },
    });
    this.bull = startBullWorker<PageJobData>(connection, queue, (job) => this.process(job), {
      ...LOCKS,
      concurrency,
    });
    void this.bull.started.then(() => this.frontier.run());
  }

  async stop(graceMs: number): Promise<void> {
    this.bull.pause();
    this.frontier.want();
    await this.leases.stop(graceMs);
    this.left ??= this.bull.close().then(() => this.frontier.leave());
    await this.left;
  }

  /** Resolves to how the lease ended, which BullMQ's events show as the job's return value. */
  private async process({ id = '', data }: BullJob<PageJobData>): Promise<string> {
    const terms = data.lease;
    if (!terms) throw new Error('this job did not come through the frontier; add URLs with pagemill enqueue');
    const run = (): Promise<string> => this.run(id, terms);
    if (!needsIsolation(terms)) return run();
    // BullMQ may give one worker several such jobs. They wait unclaimed, so that no crash is counted against them.
    const result = this.lastIsolated.then(run);
    this.lastIsolated = result.catch(() => undefined);
    return result;
  }

  private async run(id: string, { isPreemptible, ...terms }: LeaseTerms): Promise<string> {
    this.busy++;
    const jobText = await this.frontier.claim(id);
    if (jobText === null) {
      this.busy--;
      this.frontier.want();
      return 'skipped';
    }
    const end = await new Promise<LeaseEnd<Job, Message>>((resolve) =>
      this.leases.start({ ...terms, job: JSON.parse(jobText) }, isPreemptible, resolve),
    );
    this.busy--;
    await this.frontier.settle(id, terms.run, end);
    return end.kind;
  }
}
