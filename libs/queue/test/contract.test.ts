import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test as vitest } from 'vitest';
import { startRedis, type TestRedis } from '../../../test/support/services.js';
import { connectQueue, createMemoryQueue, type Handler, type Lease } from '../src/index.js';
import { policy } from '../src/policy.js';
import {
  ANSWERED,
  again,
  busiestSecond,
  collect,
  crowd,
  done,
  FREE,
  gaps,
  type Job,
  jobs,
  manyHosts,
  never,
  type TestQueue,
  TIMED_OUT,
  throttled,
  until,
} from './support.js';

const INBOX_BYTES = 200_000;
const ONE = { rate: 0, concurrency: 1 };

let redis: TestRedis;
let databases = 0;
beforeAll(async () => {
  redis = await startRedis({ args: ['--databases', '128'] });
});
afterAll(() => redis.stop());

const adapters: Record<string, () => Promise<TestQueue>> = {
  memory: async () => createMemoryQueue({ inboxBytes: INBOX_BYTES }),
  redis: () => connectQueue(`${redis.url}/${databases++}`, { role: 'service', inboxBytes: INBOX_BYTES }),
};

describe.concurrent.each(Object.keys(adapters))('the %s queue', (adapter) => {
  const test = vitest.extend<{ queue: TestQueue }>({
    queue: async ({ task: _ }, use) => {
      const queue = await adapters[adapter]();
      await use(queue);
      await queue.close();
    },
  });

  test('pauses an unreachable host four times, then gives its backlog up, and probes it for a later run', async ({
    queue,
    expect,
  }) => {
    const probes: number[] = [];
    const down: unknown[] = [];
    await queue.push('c', 'r', [jobs('a', 300, { rate: 4, concurrency: 2 })]);
    queue.work(8, async (lease) => {
      if (lease.run === 'later') return { ...done(lease), message: `down: ${lease.hostDown}` };
      if (lease.hostDown) {
        down.push(lease.hostDown);
        return done(lease, { kind: 'unused' });
      }
      probes.push(performance.now());
      return again(lease, { kind: 'unreachable', cause: 'refused "é"' }, 600_000);
    });
    await collect(queue, 'c', 300);
    expect(probes).toHaveLength(5);
    for (const [i, pauseMs] of [500, 1000, 2000, 4000].entries()) expect(gaps(probes)[i]).toBeGreaterThan(pauseMs - 2);
    expect(down).toEqual(Array(300).fill('refused "é"'));
    await queue.push('c', 'later', [jobs('a', 1)]);
    expect(await collect(queue, 'c', 1)).toEqual(['down: undefined']);
  });

  test("keeps a host's order, and puts `first` and an immediate retry in front", async ({ queue, expect }) => {
    await queue.push('c', 'r', [jobs('a', 3, ONE)]);
    await queue.push('c', 'r', [{ ...jobs('a', 2, ONE, 8), first: true }]);
    expect(await queue.backlog('r')).toBe(5);
    queue.work(4, async (lease) =>
      lease.job.url === 'a/1' ? { ...again(lease, ANSWERED), job: { url: 'a/1 again' } } : done(lease),
    );
    expect(await collect(queue, 'c', 5)).toEqual(['a/8', 'a/9', 'a/0', 'a/1 again', 'a/2']);
    expect(await queue.backlog('r')).toBe(0);
  });

  test('carries any text unchanged', async ({ queue, expect }) => {
    const url = 'a "b" \\ \n \0 é 😀 \ud800 %s ]]';
    await queue.push('s3://b/a c', 'r: 1', [{ host: '[::1]', limits: FREE, jobs: [{ url }, { url }] }]);
    let retries = 0;
    queue.work(1, async (lease) => (retries++ < 2 ? again(lease, ANSWERED, 30) : done(lease)));
    expect(await collect(queue, 's3://b/a c', 2)).toEqual([url, url]);
  });

  test('serves other jobs while a retry waits out its delay', async ({ queue, expect }) => {
    const tries: number[] = [];
    await queue.push('c', 'r', [jobs('a', 2, ONE)]);
    queue.work(1, async (lease) =>
      lease.job.url === 'a/0' && tries.push(performance.now()) === 1 ? again(lease, ANSWERED, 1500) : done(lease),
    );
    expect(await collect(queue, 'c', 2)).toEqual(['a/1', 'a/0']);
    expect(gaps(tries)[0]).toBeGreaterThan(1498);
  });

  test('holds the strictest rate over workers and runs, however late requests leave', async ({ queue, expect }) => {
    const arrivals: number[] = [];
    await queue.push('c', 'strict', [jobs('a', 10, { rate: 10, concurrency: 8 }), jobs('a', 5)]);
    await queue.push('d', 'loose', [jobs('a', 10)]);
    let leases = 0;
    const handle = async (lease: Lease<Job>) => {
      await sleep(++leases % 4 === 0 ? 700 : 0);
      arrivals.push(performance.now());
      return done(lease);
    };
    queue.work(8, handle);
    queue.work(8, handle);
    await Promise.all([collect(queue, 'c', 15), collect(queue, 'd', 10)]);
    expect(busiestSecond(arrivals)).toBeLessThanOrEqual(10);
  });

  test("holds the rate when a host's jobs run out and more come", async ({ queue, expect }) => {
    const arrivals: number[] = [];
    queue.work(8, async (lease) => {
      arrivals.push(performance.now());
      return done(lease);
    });
    for (let i = 0; i < 7; i++) {
      await queue.push('c', `run ${i}`, [jobs('a', 1, { rate: 4, concurrency: 2 })]);
      await collect(queue, 'c', 1);
      await queue.drop(`run ${i}`);
    }
    expect(busiestSecond(arrivals)).toBeLessThanOrEqual(4);
  });

  test("counts reserved turns against a host's rate, and serves them beside its backlog", async ({ queue, expect }) => {
    const limits = { rate: 4, concurrency: 2 };
    const arrivals: number[] = [];
    queue.work(8, async (lease) => {
      arrivals.push(performance.now());
      return done(lease);
    });
    for (let i = 0; i < 5; i++) {
      if (i === 2) await queue.push('c', 'r', [jobs('a', 1000, limits)]);
      await sleep(await queue.reserve('a', limits));
      arrivals.push(performance.now());
    }
    await collect(queue, 'c', 5);
    expect(busiestSecond(arrivals)).toBeLessThanOrEqual(4);
    expect(await queue.reserve('b', limits)).toBe(0);
  });

  test('asks a new host one at a time, then up to its concurrency over all workers', async ({ queue, expect }) => {
    const { sizes, during } = crowd();
    await queue.push('c', 'r', [jobs('a', 6, { rate: 0, concurrency: 3 }), jobs('a', 6)]);
    const handle = async (lease: Lease<Job>) => {
      // After the first answer, requests last until three have been out together.
      await during(200, () => sizes.length === 1 || sizes.includes(3));
      return done(lease);
    };
    for (let i = 0; i < 2; i++) queue.work(8, handle);
    await collect(queue, 'c', 12);
    expect(sizes.slice(0, 2)).toEqual([1, 1]);
    expect(Math.max(...sizes)).toBe(3);
  });

  test("keeps to a worker's concurrency, and a stalled job holds up no other", async ({ queue, expect }) => {
    const { sizes, during } = crowd();
    await queue.push('c', 'r', [jobs('a', 50), jobs('b', 10), jobs('c', 10), jobs('d', 10)]);
    queue.work(4, (lease) => (lease.job.url[0] === 'a' ? never : during(20).then(() => done(lease))));
    await collect(queue, 'c', 30);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(3);
    expect(await queue.stats('c')).toMatchObject({ waiting: 49, leased: 1, hosts: 1, readyHosts: 0 });
  });

  test('binds a run to a Crawl-delay from the first answer, even after its jobs ran out', async ({ queue, expect }) => {
    const arrivals: number[] = [];
    queue.work(8, async (lease) => ({
      ...done(lease),
      crawlDelayMs: arrivals.push(performance.now()) === 1 ? 200 : undefined,
    }));
    for (const count of [2, 3]) {
      await queue.push('c', 'r', [jobs('a', count)]);
      await collect(queue, 'c', count);
      await sleep(300);
    }
    expect(Math.min(...gaps(arrivals))).toBeGreaterThan(200);
  });

  test('charges no turn for a lease that made no request', async ({ queue, expect }) => {
    await queue.push('c', 'r', [jobs('a', 20, { rate: 0.001, concurrency: 1 })]);
    queue.work(8, async (lease) => done(lease, { kind: 'unused' }));
    expect(await collect(queue, 'c', 20)).toHaveLength(20);
  });

  test('serves a small host beside a huge one in turn', async ({ queue, expect }) => {
    await queue.push('c', 'r', [jobs('huge', 20_000), jobs('small', 5)]);
    queue.work(1, async (lease) => done(lease));
    expect((await collect(queue, 'c', 11)).filter((url) => url.startsWith('small'))).toHaveLength(5);
  });

  test('serves a small run beside one of many hosts in turn', async ({ queue, expect }) => {
    await queue.push('c', 'large', manyHosts(2000, 1));
    await queue.push('c', 'small', [jobs('small', 5)]);
    queue.work(1, async (lease) => done(lease));
    expect((await collect(queue, 'c', 11)).filter((url) => url.startsWith('small'))).toHaveLength(5);
  });

  test("gives a host's turns to its runs in turn", async ({ queue, expect }) => {
    for (const run of ['x', 'y']) await queue.push('c', run, [jobs('a', 50, { rate: 50, concurrency: 1 })]);
    queue.work(8, async (lease) => ({ ...done(lease), message: lease.run }));
    expect((await collect(queue, 'c', 8)).join('')).toBe('xyxyxyxy');
  });

  test('reaches the hosts behind those it keeps open, when none of those is due', async ({ queue, expect }) => {
    const open = manyHosts(policy.openHosts, 1);
    await queue.push('c', 'r', [...open, jobs('last', 2), jobs('last', 1, FREE, 2)]);
    queue.work(200, async (lease) => (lease.job.url[0] === 'h' ? again(lease, ANSWERED, 600_000) : done(lease)));
    expect((await collect(queue, 'c', 3, 80_000)).sort()).toEqual(['last/0', 'last/1', 'last/2']);
    expect(await queue.backlog('r')).toBe(policy.openHosts);
  });

  test('pauses the whole of a throttled host, and no other', async ({ queue, expect }) => {
    const arrivals: number[] = [];
    await queue.push('c', 'r', [jobs('a', 3)]);
    queue.work(8, async (lease) =>
      lease.job.url[0] === 'a' && arrivals.push(Date.now()) === 1 ? again(lease, throttled(2500)) : done(lease),
    );
    await until(async () => (await queue.stats('c')).throttled.length);
    const [paused] = (await queue.stats('c')).throttled;
    expect(paused).toMatchObject({ host: 'a', cause: 'http-429', down: false });
    expect(paused.until).toBeGreaterThan(arrivals[0] + 2497);
    await queue.push('c', 'r', [jobs('b', 1)]);
    expect((await collect(queue, 'c', 4))[0]).toBe('b/0');
    expect(gaps(arrivals)[0]).toBeGreaterThan(2497);
  });

  test("tells a corpus of its own jobs and paused hosts, and not of another's", async ({ queue, expect }) => {
    await queue.push('c', 'r', [jobs('a', 3)]);
    queue.work(1, async (lease) => again(lease, throttled(60_000)));
    await until(async () => (await queue.stats('c')).throttled.length);
    expect((await queue.stats('c')).own).toEqual({ waiting: 3, leased: 0, hosts: 1 });
    expect(await queue.stats('other')).toMatchObject({ waiting: 3, own: { waiting: 0, hosts: 0 }, throttled: [] });
  });

  test('caps a Retry-After of a year', async ({ queue, expect }) => {
    await queue.push('c', 'r', [jobs('a', 1)]);
    queue.work(1, async (lease) => again(lease, throttled(365 * 86_400_000)));
    await until(async () => (await queue.stats('c')).throttled.length);
    expect((await queue.stats('c')).throttled[0].until).toBeLessThanOrEqual(Date.now() + 300_001);
  });

  test('doubles its pause with each strike, and gives up at the eighth, counting leases out together once', async ({
    queue,
    expect,
  }) => {
    const strikes: number[] = [];
    let leases = 0;
    await queue.push('c', 'r', [jobs('a', 5, { rate: 0, concurrency: 4 })]);
    queue.work(8, async (lease) => {
      if (lease.hostDown || ++leases === 1) return done(lease);
      if (leases <= 5) await until(() => leases >= 5);
      strikes.push(performance.now());
      return again(lease, throttled(10, false));
    });
    await collect(queue, 'c', 5);
    expect(strikes).toHaveLength(4 + 7);
    expect(gaps(strikes).at(-1)).toBeGreaterThan(10 * 2 ** 6 - 2);
  });

  test('ends a streak at an answer, and counts no pause that is not a strike', async ({ queue, expect }) => {
    let leases = 0;
    await queue.push('c', 'r', [jobs('a', 40, ONE)]);
    queue.work(1, async (lease) => ({
      ...done(lease, ++leases === 8 ? ANSWERED : throttled(1, true, leases < 16)),
      message: lease.hostDown ?? 'asked',
    }));
    expect(await collect(queue, 'c', 40)).toEqual(Array(40).fill('asked'));
  });

  test('does not give a host up for one stretch of broken pages', async ({ queue, expect }) => {
    await queue.push('c', 'r', [jobs('a', 60, ONE)]);
    queue.work(1, async (lease) => ({
      ...done(lease, /\/[12]\d$/.test(lease.job.url) ? throttled(1) : ANSWERED),
      message: lease.hostDown ?? lease.job.url,
    }));
    expect((await collect(queue, 'c', 60)).sort()).toEqual(
      jobs('a', 60)
        .jobs.map(({ url }) => url)
        .sort(),
    );
  });

  test('does not give a host up for pages that time out, though their retries come together', async ({
    queue,
    expect,
  }) => {
    const tries = new Map<string, number>();
    await queue.push('c', 'r', [jobs('a', 20, ONE)]);
    queue.work(1, async (lease) => {
      const { url } = lease.job;
      if (lease.hostDown) return { ...done(lease, { kind: 'unused' }), message: `given up ${url}` };
      if (url !== 'a/0' && url !== 'a/1') return done(lease);
      tries.set(url, (tries.get(url) ?? 0) + 1);
      return tries.get(url) === 3 ? done(lease, TIMED_OUT) : again(lease, TIMED_OUT, 600);
    });
    expect((await collect(queue, 'c', 20)).filter((url) => url.startsWith('given up'))).toEqual([]);
  });

  test('gives up a host that answers once and then times out on every page', async ({ queue, expect }) => {
    let requests = 0;
    await queue.push('c', 'r', [jobs('a', 100, { rate: 0, concurrency: 2 })]);
    queue.work(8, async (lease) => {
      if (lease.hostDown) return { ...done(lease, { kind: 'unused' }), message: lease.hostDown };
      return ++requests === 1 ? again(lease, ANSWERED) : again(lease, TIMED_OUT, 100);
    });
    expect(await collect(queue, 'c', 100)).toEqual(Array(100).fill('timeout'));
    // The first two pages are out together, and count once.
    expect(requests).toBeLessThanOrEqual(1 + 2 + 4);
  });

  test('serves every healthy host before 200 mute ones among 600 have timed out once', async ({ queue, expect }) => {
    const aborted: string[] = [];
    const isMute = (url: string) => url.startsWith('mute');
    await queue.push(
      'c',
      'r',
      manyHosts(600, 1, (i) => (i % 3 === 0 ? `mute${i}` : `h${i}`)),
    );
    queue.work(96, async (lease, signal) => {
      signal.onabort = () => aborted.push(lease.job.url);
      return isMute(lease.job.url) ? never : done(lease);
    });
    expect(await collect(queue, 'c', 400)).toHaveLength(400);
    // The last healthy host comes after all the mute ones, of which at most 96 still have a slot.
    expect(aborted.length).toBeGreaterThanOrEqual(200 - 96);
    expect(new Set(aborted).size).toBe(aborted.length);
    expect(aborted.filter((url) => !isMute(url))).toEqual([]);
  });

  test('cuts no slow request short while nobody needs its slot', async ({ queue, expect }) => {
    let requests = 0;
    await queue.push('c', 'r', manyHosts(16, 1));
    queue.work(16, (lease) => sleep(4000, requests++).then(() => done(lease)));
    await collect(queue, 'c', 16);
    expect(requests).toBe(16);
  });

  test('leaves a quarter of the slots free of hosts that have timed out', async ({ queue, expect }) => {
    const failed = new Set<string>();
    let hanging = 0;
    await queue.push('c', 'r', manyHosts(100, 1));
    queue.work(32, async (lease) => {
      if (lease.run === 'later') return done(lease);
      if (failed.has(lease.job.url)) return Promise.resolve(hanging++).then(() => never);
      failed.add(lease.job.url);
      return again(lease, TIMED_OUT);
    });
    await until(() => hanging >= 24);
    await queue.push('c', 'later', [jobs('healthy', 20)]);
    await collect(queue, 'c', 20);
    expect(hanging).toBe(24);
  });

  test('gives hosts that have timed out one slot in 16 while others want them all', async ({ queue, expect }) => {
    const failed = new Set<string>();
    let hanging = 0;
    await queue.push('c', 'healthy', [jobs('huge', 50_000)]);
    const consumer = queue.work(32, async (lease) => {
      if (lease.run === 'healthy') return sleep(50).then(() => done(lease));
      if (failed.has(lease.job.url)) return Promise.resolve(hanging++).then(() => never);
      failed.add(lease.job.url);
      return again(lease, TIMED_OUT);
    });
    await collect(queue, 'c', 2);
    await queue.push('c', 'r', manyHosts(10, 1));
    await until(() => failed.size === 10 && hanging >= 2);
    await collect(queue, 'c', (await queue.stats('c')).inboxMessages + 200);
    expect(hanging).toBe(2);
    await consumer.stop(0);
  });

  test('finishes the hosts that it has started before it starts more, but starts some', async ({ queue, expect }) => {
    await queue.push('c', 'r', manyHosts(900, 40));
    queue.work(16, async (lease) => done(lease));
    const hosts = (await collect(queue, 'c', 3500)).map((url) => url.split('/')[0]);
    // 32 at first, and one more at each 4th turn. The 768th comes at turn 2,976, and then one at each 64th.
    // The 16 jobs in hand may end in any order, which can move a count by 4, and by 1.
    expect(Math.abs(new Set(hosts.slice(0, 300)).size - (32 + 67))).toBeLessThanOrEqual(4);
    expect(Math.abs(new Set(hosts).size - (768 + 8))).toBeLessThanOrEqual(1);
  });

  test('gives pages for the browser only to workers that have one', async ({ queue, expect }) => {
    await queue.push('c', 'r', [{ ...jobs('a', 1), queue: 'browser-pages' }, jobs('a', 2, FREE, 1)]);
    queue.work(8, async (lease) =>
      lease.job.url === 'a/1' ? { ...again(lease, ANSWERED), queue: 'browser-pages' } : done(lease),
    );
    expect(await collect(queue, 'c', 1)).toEqual(['a/2']);
    await until(async () => (await queue.stats('c')).leased === 0);
    expect(await queue.backlog('r')).toBe(2);
    let tries = 0;
    const render: Handler<Job, string> = async (lease) =>
      tries++ === 0 ? again(lease, ANSWERED, 10) : { ...done(lease), message: `rendered ${lease.job.url}` };
    queue.work(1, render, 'browser-pages');
    expect((await collect(queue, 'c', 2)).sort()).toEqual(['rendered a/0', 'rendered a/1']);
    expect(await queue.backlog('r')).toBe(0);
  });

  test("holds a host's limits over both queues, which take its turns in turn", async ({ queue, expect }) => {
    const { sizes, during } = crowd();
    for (const name of ['pages', 'browser-pages'] as const) {
      queue.work(8, (lease) => during(20).then(() => ({ ...done(lease), message: name[0] })), name);
      await queue.push('c', 'warm-up', [{ ...jobs('b', 1), queue: name }]);
      await collect(queue, 'c', 1);
    }
    await queue.push('c', 'r', [jobs('a', 50, ONE), { ...jobs('a', 50), queue: 'browser-pages' }]);
    expect((await collect(queue, 'c', 9)).join('')).toContain('pbpbpbpb');
    expect(Math.max(...sizes)).toBe(1);
    await queue.drop('r');
    expect(await queue.backlog('r')).toBe(0);
  });

  test('counts a throw as a crash, and holds one job that has seen two at a time', async ({ queue, expect }) => {
    const { sizes, during } = crowd();
    await queue.push('c', 'r', [jobs('a', 2), jobs('b', 1), jobs('c', 1)]);
    queue.work(8, async (lease) => {
      if (lease.crashes > 1) await during(20);
      if (lease.crashes < (lease.job.url === 'b/0' ? 4 : 2)) throw new Error('boom');
      return { ...done(lease), message: `${lease.job.url} ${lease.crashes}` };
    });
    expect((await collect(queue, 'c', 4)).sort()).toEqual(['a/0 2', 'a/1 2', 'b/0 4', 'c/0 2']);
    expect(Math.max(...sizes)).toBe(1);
  });

  test('runs the jobs that have seen one crash side by side', async ({ queue, expect }) => {
    let restarted = 0;
    await queue.push('c', 'r', manyHosts(8, 1));
    queue.work(8, async (lease) => {
      if (lease.crashes === 0) throw new Error('boom');
      restarted++;
      await until(() => restarted === 8);
      return { ...done(lease), message: `crashes: ${lease.crashes}` };
    });
    expect(await collect(queue, 'c', 8)).toEqual(Array(8).fill('crashes: 1'));
  });

  test('lets jobs finish within the grace of a stop, and gives the rest back with no crash', async ({
    queue,
    expect,
  }) => {
    let started = 0;
    const aborted: string[] = [];
    let stopping: Promise<void> | undefined;
    await queue.push('c', 'r', [jobs('quick', 2), jobs('stuck', 1)]);
    const working = queue.work(8, async (lease, signal) => {
      started++;
      signal.onabort = () => aborted.push(lease.job.url);
      await (lease.job.url === 'stuck/0' ? never : until(() => stopping !== undefined));
      return done(lease);
    });
    await until(() => started === 2);
    stopping = working.stop(1000);
    await stopping;
    expect(aborted).toEqual(['stuck/0']);
    expect(await collect(queue, 'c', 1)).toEqual(['quick/0']);
    queue.work(8, async (lease) => ({ ...done(lease), message: `${lease.job.url} ${lease.crashes}` }));
    expect((await collect(queue, 'c', 2)).sort()).toEqual(['quick/1 0', 'stuck/0 0']);
  });

  test('drops a run, whose leases settle into nothing even if it is pushed again', async ({ queue, expect }) => {
    let held = false;
    let dropped = false;
    await queue.push('c', 'r', [jobs('a', 5)]);
    queue.work(8, async (lease) => {
      held = true;
      await until(() => dropped);
      return done(lease);
    });
    await until(() => held);
    await queue.drop('r');
    expect(await queue.backlog('r')).toBe(0);
    await queue.push('c', 'r', [jobs('a', 1, FREE, 9)]);
    dropped = true;
    expect(await collect(queue, 'c', 1)).toEqual(['a/9']);
    expect(await queue.stats('c')).toMatchObject({ waiting: 0, leased: 0, hosts: 0, inboxMessages: 0, inboxBytes: 0 });
  });

  test('gives a new inbox what was read and not acknowledged, in order', async ({ queue, expect }) => {
    await Promise.all(['1', '2', '3', '4'].map((message) => queue.send('c', message)));
    const inbox = queue.inbox('c');
    expect(await inbox.read(1, 0)).toEqual(['1']);
    await inbox.acknowledge();
    expect(await inbox.read(2, 0)).toEqual(['2', '3']);
    expect(await inbox.read(9, 0)).toEqual(['4']);
    expect(await inbox.read(9, 20)).toEqual([]);
    expect(await queue.inbox('c').read(9, 0)).toEqual(['2', '3', '4']);
    expect(await queue.inbox('other').read(9, 0)).toEqual([]);
  });

  test('holds back a corpus whose inbox is full of results, and no other', async ({ queue, expect }) => {
    await queue.send('open', 'x'.repeat(2 * INBOX_BYTES));
    await queue.push('full', 'r', [jobs('a', 10, ONE)]);
    queue.work(8, async (lease) => ({ ...done(lease), message: 'x'.repeat(lease.run === 'r' ? INBOX_BYTES / 4 : 1) }));
    await until(async () => (await queue.stats('full')).inboxFull);
    await queue.push('open', 's', [jobs('a', 10, ONE)]);
    await until(async () => (await queue.backlog('s')) === 0);
    expect(await queue.backlog('r')).toBe(6);
    expect(await queue.stats('full')).toMatchObject({ inboxMessages: 4, inboxFull: true });
    expect(await collect(queue, 'full', 10)).toHaveLength(10);
  });

  test('keeps cached values by topic until they expire or are deleted', async ({ queue: { cache }, expect }) => {
    await cache.put('t', 'bytes', { n: 1 }, 60_000);
    await cache.put('t', 'bytes', { n: 2 }, 60_000);
    await cache.put('t', 'brief', { n: 3 }, 20);
    await cache.put('u', 'bytes', 0, 60_000);
    await sleep(30);
    expect(await cache.get('t', 'brief')).toBeUndefined();
    expect(await cache.all('t')).toEqual([{ n: 2 }]);
    await cache.delete('t', 'bytes');
    await cache.delete('t', 'absent');
    expect([await cache.all('t'), await cache.get('u', 'bytes')]).toEqual([[], 0]);
  });

  test('ends a waiting read when it closes', async ({ queue, expect }) => {
    const read = queue.inbox('c').read(1, 600_000);
    await queue.close();
    expect(await read).toEqual([]);
  });
});
