import { QUEUE_NAMES } from '../policy.js';
import type { HasUrl, Lease, QueueName } from '../port.js';
import { BullQueues } from './bull-queue.js';
import type { Connection } from './connection.js';
import { CLEARING_KEY } from './keys.js';

export type LeaseTerms = Omit<Lease<never>, 'job'> & { isPreemptible: boolean };

/**
 * A BullMQ job's data: the page's URL, and the terms on which the frontier admitted it. The rest comes with the claim,
 * since it may hold cookies, and a BullMQ job is on show and may outlive its run.
 */
export type PageJobData = HasUrl & { lease?: LeaseTerms };

/** As `lua/include/admit.lua` writes it. */
type Offer = [id: string, queue: QueueName, job: HasUrl, terms: LeaseTerms, hostDown?: string];

/** The BullMQ queues of pages, from the side that adds to them. */
export class PageJobs {
  private readonly queues: BullQueues;

  constructor(private readonly connection: Connection) {
    this.queues = new BullQueues(connection);
  }

  /** Tries once, since the frontier repeats its offers. */
  async add(offers: Offer[]): Promise<void> {
    for (const name of QUEUE_NAMES) {
      const jobs = offers
        .filter(([, queue]) => queue === name)
        .map(([jobId, , job, terms, hostDown]) => ({
          name: 'page',
          data: { url: job.url, lease: { ...terms, hostDown } },
          opts: { jobId },
        }));
      if (jobs.length > 0) await this.queues.use(name, (queue) => queue.addBulk(jobs));
    }
  }

  /**
   * Removes the keys that BullMQ keeps for an empty queue, unless an operator has paused it. A job that a new worker
   * adds meanwhile is offered again.
   */
  async clear(): Promise<void> {
    const { client } = this.connection;
    for (const name of QUEUE_NAMES) {
      await this.queues.use(name, async (queue) => {
        if (await queue.isPaused()) return;
        await client.set(CLEARING_KEY, name);
        await queue.obliterate({ force: true });
        await client.del(CLEARING_KEY);
      });
    }
  }

  /** BullMQ pauses a queue to remove it, so a worker that died in `clear` left it paused. */
  async resumeAfterClear(): Promise<void> {
    const { client } = this.connection;
    const name = await client.get(CLEARING_KEY);
    if (name === null) return;
    await this.queues.use(name, (queue) => queue.resume());
    await client.del(CLEARING_KEY);
  }
}
