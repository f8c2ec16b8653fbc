import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { afterAll, describe, test as vitest } from 'vitest';
import { lastingKeys } from '../../../test/support/audit.js';
import { startRedis } from '../../../test/support/services.js';
import { connectQueue, type QueueName, transientInboxName } from '../src/index.js';
import { loadScript } from '../src/redis/scripts.js';
import { again, collect, done, type Job, jobs, manyHosts, never, throttled, until } from './support.js';

const prefix = 'pagemill:bull';
const redis = await startRedis({ args: ['--databases', '32'] });
afterAll(() => redis.stop());
let databases = 0;

const COOKIE = 'session=secret';
const withCookie = (url: string) => ({ url, cookie: COOKIE });

async function open() {
  const url = `${redis.url}/${databases++}`;
  const client = new Redis(url, { maxRetriesPerRequest: null });
  const queue = await connectQueue<Job, string>(url, { role: 'service' });
  const stock = new Queue('pages', { connection: client, prefix, skipMetasUpdate: true });
  let sequence = 0;
  /** One exchange of a worker that does nothing else. */
  async function exchange(request: object, ...texts: string[]) {
    const worker = { worker: 'other', sequence: ++sequence, queue: 'pages' as QueueName, slots: 1, free: 1 };
    const json = JSON.stringify({ ...worker, inboxBytes: 1e6, claims: [], endings: [], ...request });
    const [granted, offers] = (await client.eval(loadScript('exchange'), 0, json, ...texts)) as string[][];
    return { granted: granted.map((job) => (job ? 1 : 0)), ids: offers.map((offer) => JSON.parse(offer)[0] as string) };
  }
  return { url, client, queue, stock, exchange };
}

const test = vitest.extend<{ fleet: Awaited<ReturnType<typeof open>> }>({
  fleet: async ({ task: _ }, use) => {
    const fleet = await open();
    await use(fleet);
    await fleet.queue.close();
    await fleet.stock.close();
    fleet.client.disconnect();
  },
});

describe.concurrent('pages as BullMQ jobs', () => {
  test('are seen by a stock Queue, no more of them than there are slots', async ({ fleet, expect }) => {
    const { queue, stock } = fleet;
    let started = 0;
    await queue.push('c', 'r', manyHosts(100, 1));
    queue.work(3, () => Promise.resolve(started++).then(() => never));
    await until(() => started === 3);
    expect((await stock.getActive()).map(({ data }) => data.url).sort()).toEqual(['h0/0', 'h1/0', 'h2/0']);
    expect(await stock.getJobCounts('wait', 'active', 'completed')).toMatchObject({ wait: 0, active: 3, completed: 0 });
  });

  test('are added by another worker when one dies between admission and addBulk', async ({ fleet, expect }) => {
    const { queue, exchange } = fleet;
    await queue.push('c', 'r', [jobs('a', 1)]);
    expect((await exchange({})).ids).toHaveLength(1);
    queue.work(1, async (lease) => ({ ...done(lease), message: `crashes: ${lease.crashes}` }));
    expect(await collect(queue, 'c', 1)).toEqual(['crashes: 0']);
  });

  test('wait while an operator has paused the queue, and come back if they are removed', async ({ fleet, expect }) => {
    const { queue, stock } = fleet;
    await stock.pause();
    await queue.push('c', 'r', manyHosts(2, 1));
    queue.work(2, async (lease) => done(lease));
    await until(async () => (await stock.count()) === 2);
    await stock.drain();
    expect(await queue.backlog('r')).toBe(2);
    await stock.resume();
    expect((await collect(queue, 'c', 2)).sort()).toEqual(['h0/0', 'h1/0']);
  });

  test('are recovered by BullMQ when their lock lapses, with a crash counted', async ({ fleet, expect }) => {
    const { queue, stock, client, exchange } = fleet;
    await queue.push('c', 'r', [jobs('a', 1)]);
    const [id] = (await exchange({})).ids;
    await stock.add('page', { url: 'a/0', lease: { run: 'r', crashes: 0 } }, { jobId: id });
    const dying = new Worker('pages', null, { connection: client, prefix, lockDuration: 100 });
    await dying.getNextJob('token');
    expect((await exchange({ claims: [{ id, delivery: 'first' }], free: 0 })).granted).toEqual([1]);
    await dying.close();
    queue.work(1, async (lease) => ({ ...done(lease), message: `crashes: ${lease.crashes}` }));
    expect(await collect(queue, 'c', 1)).toEqual(['crashes: 1']);
  });

  test('start once, however often they are delivered, and keep a late result', async ({ fleet, expect }) => {
    const { queue, exchange } = fleet;
    await queue.push('c', 'r', [jobs('a', 1)]);
    const [id] = (await exchange({})).ids;
    const claim = async (delivery: string) => (await exchange({ claims: [{ id, delivery }], free: 0 })).granted[0];
    expect([await claim('first'), await claim('first'), await claim('second'), await claim('third')]).toEqual([
      1, 1, 0, 0,
    ]);
    await exchange({ endings: [{ id, run: 'r', kind: 'done', text: 1 }], free: 0 }, '"late"');
    expect(await collect(queue, 'c', 1)).toEqual(['late']);
    expect(await queue.stats('c')).toMatchObject({ waiting: 1, leased: 0 });
  });

  test('are settled once by an exchange that is sent twice', async ({ fleet, expect }) => {
    const { queue, exchange } = fleet;
    await queue.push('c', 'r', [jobs('a', 2)]);
    const [id] = (await exchange({})).ids;
    const request = { sequence: 99, endings: [{ id, run: 'r', kind: 'done', host: { kind: 'answered' }, text: 1 }] };
    for (const _ of [1, 2]) await exchange(request, '"result"');
    expect(await queue.stats('c')).toMatchObject({ inboxMessages: 1, leased: 1, waiting: 0 });
  });

  test('make no request if their run was dropped while they waited', async ({ fleet, expect }) => {
    const { queue, stock } = fleet;
    const asked: string[] = [];
    await stock.pause();
    await queue.push('c', 'cancelled', [jobs('a', 1)]);
    queue.work(2, async (lease) => {
      asked.push(lease.run);
      return done(lease);
    });
    await until(() => stock.count());
    await queue.drop('cancelled');
    await queue.push('c', 'next', [jobs('a', 1)]);
    await stock.resume();
    await collect(queue, 'c', 1);
    expect(asked).toEqual(['next']);
  });

  test('make no request if their host was paused while they waited', async ({ fleet, expect }) => {
    const { queue, stock } = fleet;
    const asked: string[] = [];
    await queue.push('c', 'r', [jobs('a', 2)]);
    queue.work(4, async (lease) => {
      if (asked.push(lease.job.url) === 1) return done(lease);
      await stock.pause();
      await queue.push('c', 'r', [jobs('a', 1, undefined, 2)]);
      await until(() => stock.count());
      return again(lease, throttled(60_000));
    });
    await until(async () => (await queue.stats('c')).throttled.length);
    await stock.resume();
    await until(async () => (await queue.stats('c')).leased === 0);
    expect(asked).toEqual(['a/0', 'a/1']);
  });

  test("free their host's slot when the last worker of their queue has gone", async ({ fleet, expect }) => {
    const { queue, client, exchange } = fleet;
    await queue.push('c', 'rendered', [{ ...jobs('a', 1), queue: 'browser-pages' }]);
    expect((await exchange({ queue: 'browser-pages' })).ids).toHaveLength(1);
    await client.eval(loadScript('leave'), 0, 'other');
    await queue.push('c', 'plain', [jobs('a', 1, undefined, 1)]);
    queue.work(1, async (lease) => done(lease));
    expect(await collect(queue, 'c', 1)).toEqual(['a/1']);
    expect(await queue.backlog('rendered')).toBe(1);
  });

  test('show only their URL, and are run as they were pushed, whatever is edited', async ({ fleet, expect }) => {
    const { queue, stock } = fleet;
    await stock.pause();
    await queue.push('c', 'r', [{ ...jobs('a', 0), jobs: [withCookie('a/0')] }]);
    queue.work(1, async (lease) => ({ ...done(lease), message: JSON.stringify(lease.job) }));
    await until(() => stock.count());
    const [job] = await stock.getJobs();
    expect(JSON.stringify(job.data)).not.toContain(COOKIE);
    await job.updateData({ ...job.data, url: 'b/0' });
    await stock.resume();
    expect(JSON.parse((await collect(queue, 'c', 1))[0])).toEqual(withCookie('a/0'));
  });

  test('leave nothing of a dropped run in their leases, though no worker is left', async ({ fleet, expect }) => {
    const { queue, client, exchange } = fleet;
    await queue.push('c', 'r', [
      { ...jobs('a', 0), jobs: [withCookie('a/0')] },
      { ...jobs('b', 0), jobs: [withCookie('b/0')] },
    ]);
    const [id] = (await exchange({ slots: 2, free: 2 })).ids;
    await exchange({ claims: [{ id, delivery: 'first' }], free: 0 });
    await queue.drop('r');
    const leases = await client.hvals('pagemill:frontier:leases');
    expect(leases.join()).not.toContain(COOKIE);
    // The one whose request may be under way still holds its host's slot, and is still offered.
    expect(leases).toHaveLength(1);
    await client.zadd('pagemill:frontier:offers', 0, id);
    await queue.push('c', 'next', [jobs('a', 1, undefined, 1)]);
    expect((await exchange({ slots: 2, free: 2 })).ids).toEqual([id]);
  });

  test('leave their results for good in no inbox of a caller who has died', async ({ fleet, expect }) => {
    const { url, queue } = fleet;
    const inbox = transientInboxName();
    await queue.push(inbox, 'r', [jobs('a', 2)]);
    const consumer = queue.work(1, async (lease) => done(lease));
    await until(async () => (await queue.stats(inbox)).inboxMessages === 2);
    expect(await collect(queue, inbox, 1)).toEqual(['a/0']);
    await consumer.stop(1000);
    expect(await lastingKeys(url)).toEqual([]);
  });

  test('are not run when somebody else has added them', async ({ fleet, expect }) => {
    const { queue, stock } = fleet;
    const job = await stock.add('page', { url: 'a/0' }, { removeOnFail: false });
    queue.work(1, async (lease) => done(lease));
    await until(() => job.isFailed());
    expect((await stock.getFailed())[0].failedReason).toMatch(/add URLs with pagemill enqueue/);
  });

  test('leave no key behind with the last worker, even one that died as it cleared up', async ({ fleet, expect }) => {
    const { url, queue, stock, client } = fleet;
    await client.set('pagemill:clearing', 'pages');
    await stock.pause();
    await queue.push('c', 'r', manyHosts(3, 2));
    const consumers = [1, 2].map(() => queue.work(2, async (lease) => done(lease)));
    await collect(queue, 'c', 6);
    await Promise.all(consumers.map((consumer) => consumer.stop(1000)));
    expect(await lastingKeys(url)).toEqual([]);
  });
});
