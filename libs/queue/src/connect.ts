import type { ConnectOptions, HasUrl, Queue } from './port.js';
import type { Schedules } from './schedules/port.js';

export interface FleetQueue<Job extends HasUrl, Message> extends Queue<Job, Message> {
  schedules<Task>(): Schedules<Task>;
}

/** The fleet's queue. Throws a `QueueError` within seconds if this Redis can't be used. */
export async function connectQueue<Job extends HasUrl, Message>(
  url: string,
  options: ConnectOptions,
): Promise<FleetQueue<Job, Message>> {
  const [{ Connection }, { RedisQueue }] = await Promise.all([
    import('./redis/connection.js'),
    import('./redis/queue.js'),
  ]);
  return new RedisQueue(await Connection.open(url, options));
}
