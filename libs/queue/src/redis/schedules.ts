import type { Job as BullJob, Queue } from 'bullmq';
import { QueueError } from '../errors.js';
import type { History, ListedSchedule, Schedule, Schedules, Tick } from '../schedules/port.js';
import { BullQueues } from './bull-queue.js';
import { startBullWorker } from './bull-worker.js';
import type { Connection } from './connection.js';
import { HISTORIES_KEY, SCHEDULES_QUEUE } from './keys.js';

/** A tick is in hand while its sources are read, which may take long, so several are served at once. */
const SERVING = { concurrency: 16, lockDuration: 15_000, stalledInterval: 5000, maxStalledCount: 3 };

/** Each schedule is a BullMQ job scheduler, whose jobs carry the schedule. */
export class RedisSchedules<Task> implements Schedules<Task> {
  private readonly queues: BullQueues;

  constructor(private readonly connection: Connection) {
    this.queues = new BullQueues(connection);
  }

  async add(schedule: Schedule<Task>): Promise<{ next: number; replaced: boolean }> {
    (await import('../schedules/cron.js')).checkSchedule(schedule);
    const { name, cron, tz } = schedule;
    return this.withQueue(async (queue) => {
      const replaced = (await queue.getJobScheduler(name)) !== undefined;
      const template = { name: 'tick', data: schedule, opts: { removeOnComplete: true, removeOnFail: true } };
      return { next: dueOf(await queue.upsertJobScheduler(name, { pattern: cron, tz }, template)), replaced };
    });
  }

  async list(): Promise<ListedSchedule<Task>[]> {
    const { client } = this.connection;
    const [schedulers, histories] = await this.withQueue((queue) =>
      Promise.all([queue.getJobSchedulers(), client.hgetall(HISTORIES_KEY)]),
    );
    return schedulers
      .map(({ key, next, template }) => ({
        ...template?.data,
        next,
        ...(Object.hasOwn(histories, key) && JSON.parse(histories[key])),
      }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  remove(name: string): Promise<boolean> {
    return this.withQueue(async (queue) => {
      const existed = await queue.removeJobScheduler(name);
      await this.connection.client.hdel(HISTORIES_KEY, name);
      return existed;
    });
  }

  async amend(name: string, change: (history: History) => History | Promise<History>): Promise<void> {
    const { connection } = this;
    for (let isStored = 0; !isStored; ) {
      const before = (await connection.patiently(() => connection.client.hget(HISTORIES_KEY, name))) ?? '';
      const after = JSON.stringify(await change(before ? JSON.parse(before) : {}));
      isStored = await connection.script<number>('replace-history', [name, before, after]);
    }
    // Asked afterwards, so that a schedule removed at any moment leaves no history.
    await this.withQueue(async (queue) => {
      if (!(await queue.getJobScheduler(name))) await connection.client.hdel(HISTORIES_KEY, name);
    });
  }

  isPending(name: string, due: number): Promise<boolean> {
    return this.withQueue(async (queue) => (await queue.getJob(`repeat:${name}:${due}`)) !== undefined);
  }

  serve(fire: (tick: Tick<Task>, stopped: AbortSignal) => Promise<void>): { stop(): Promise<void> } {
    const stopping = new AbortController();
    const process = async (job: BullJob<Schedule<Task>>): Promise<void> => {
      const { ticksPassed } = await import('../schedules/cron.js');
      const [schedule, due] = [job.data, dueOf(job)];
      try {
        // A tick that is given out again has been followed by the next one all the same.
        const isFirstDelivery = job.attemptsStarted <= 1;
        const passed = ticksPassed(schedule, due, isFirstDelivery ? (job.processedOn ?? due) : due);
        await fire({ schedule, due, passed }, stopping.signal);
      } catch (error) {
        if (!stopping.signal.aborted) return this.connection.tell(`schedule ${schedule.name} failed: ${error}`);
        await job.moveToWait(job.token);
        throw new (await import('bullmq')).WaitingError();
      }
    };
    const worker = startBullWorker(this.connection, SCHEDULES_QUEUE, process, SERVING);
    return {
      stop() {
        stopping.abort();
        return worker.close();
      },
    };
  }

  private withQueue<Value>(use: (queue: Queue) => Promise<Value>): Promise<Value> {
    const { connection } = this;
    return connection.patiently(() =>
      this.queues.use(SCHEDULES_QUEUE, use).catch((error: Error) => {
        throw connection.isUp && error.name !== 'ReplyError' ? new QueueError('redis-refused', error.message) : error;
      }),
    );
  }
}

/** A scheduler's job is named `repeat:NAME:DUE`. */
function dueOf(job: BullJob): number {
  return Number(job.id?.split(':').at(-1));
}
