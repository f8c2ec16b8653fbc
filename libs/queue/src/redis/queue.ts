import { randomUUID } from 'node:crypto';
import type {
  Consumer,
  Handler,
  HasUrl,
  HostJobs,
  HostLimits,
  Inbox,
  Queue,
  QueueName,
  QueueStats,
  SharedCache,
} from '../port.js';
import type { Schedules } from '../schedules/port.js';
import { RedisCache } from './cache.js';
import type { Connection } from './connection.js';
import { RedisConsumer } from './consumer.js';
import { RedisInbox } from './inbox.js';
import { RedisSchedules } from './schedules.js';

/** Redis serves nobody else during a script, so a large push is made of several. */
const JOBS_PER_PUSH = 2000;

type Group = [host: string, rate: number, concurrency: number, first: boolean, jobs: string[], queue: QueueName];

export class RedisQueue<Job extends HasUrl, Message> implements Queue<Job, Message> {
  readonly cache: SharedCache;
  private readonly consumers: Consumer[] = [];
  private lastSend: Promise<unknown> = Promise.resolve();

  constructor(private readonly connection: Connection) {
    this.cache = new RedisCache(connection);
  }

  async push(corpus: string, run: string, hosts: HostJobs<Job>[]): Promise<void> {
    for (const groups of inPortions(hosts)) {
      await this.connection.script('push', [corpus, run, randomUUID(), JSON.stringify(groups)]);
    }
  }

  backlog(run: string): Promise<number> {
    return this.connection.script('backlog', [run]);
  }

  async drop(run: string): Promise<void> {
    await this.connection.script('drop', [run]);
  }

  work(concurrency: number, handle: Handler<Job, Message>, queue: QueueName = 'pages'): Consumer {
    const consumer = new RedisConsumer(this.connection, queue, concurrency, handle);
    this.consumers.push(consumer);
    return consumer;
  }

  reserve(host: string, { rate }: HostLimits): Promise<number> {
    return this.connection.script('reserve', [host, rate]);
  }

  async send(corpus: string, message: Message): Promise<void> {
    const text = JSON.stringify(message);
    // One at a time, or a message that Redis refused at first could be overtaken.
    const sent = this.lastSend.then(() => this.connection.script('send', [corpus, text]));
    this.lastSend = sent.catch(() => undefined);
    await sent;
  }

  inbox(corpus: string): Inbox<Message> {
    return new RedisInbox(this.connection, corpus);
  }

  async stats(corpus: string): Promise<QueueStats> {
    const counts: QueueStats = JSON.parse(await this.connection.scriptAtOnce<string>('stats', [corpus]));
    // Lua writes an empty list as an object.
    const throttled = Object.values(counts.throttled).map((host) => ({ ...host, cause: JSON.parse(host.cause) }));
    return { ...counts, throttled };
  }

  schedules<Task>(): Schedules<Task> {
    return new RedisSchedules(this.connection);
  }

  async close(): Promise<void> {
    await Promise.all(this.consumers.map((consumer) => consumer.stop(0)));
    this.connection.close();
  }
}

function* inPortions<Job>(hosts: HostJobs<Job>[]): Generator<Group[]> {
  let groups: Group[] = [];
  let count = 0;
  for (const { host, limits, jobs, first = false, queue = 'pages' } of hosts) {
    // Jobs that go to the front stay together, to keep their order.
    const step = first ? jobs.length : JOBS_PER_PUSH;
    for (let start = 0; start < jobs.length; start += step) {
      const texts = jobs.slice(start, start + step).map((job) => JSON.stringify(job));
      groups.push([host, limits.rate, limits.concurrency, first, texts, queue]);
      count += texts.length;
      if (count < JOBS_PER_PUSH) continue;
      yield groups;
      [groups, count] = [[], 0];
    }
  }
  if (count > 0) yield groups;
}
