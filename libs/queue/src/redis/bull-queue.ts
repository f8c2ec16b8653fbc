import type { Queue } from 'bullmq';
import type { Connection } from './connection.js';
import { BULL_PREFIX } from './keys.js';

/** A process's BullMQ Queues, on its shared connection. */
export class BullQueues {
  private readonly open = new Map<string, Queue>();

  constructor(private readonly connection: Connection) {}

  async use<Value>(name: string, call: (queue: Queue) => Promise<Value>): Promise<Value> {
    // Only workers and producers pay for loading BullMQ.
    const bullmq = await import('bullmq');
    const options = { connection: this.connection.client, prefix: BULL_PREFIX, skipMetasUpdate: true };
    const queue = this.open.get(name) ?? new bullmq.Queue(name, options).on('error', () => undefined);
    this.open.set(name, queue);
    try {
      return await call(queue);
    } catch (error) {
      // A Queue that met an outage as it opened stays broken. On a shared connection, a new one costs little.
      if (this.open.get(name) === queue) this.open.delete(name);
      queue.close().catch(() => undefined);
      throw error;
    }
  }
}
