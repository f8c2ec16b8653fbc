import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import { afterAll, describe, it } from 'vitest';
import { freePort } from '../../../test/support/server-process.js';
import { startRedis } from '../../../test/support/services.js';
import { connectQueue } from '../src/index.js';
import { NEEDED_COMMANDS } from '../src/redis/rights.js';
import { loadScript } from '../src/redis/scripts.js';
import { collect, done, type Job, jobs, manyHosts, never, until } from './support.js';

const closers: (() => unknown)[] = [];
afterAll(async () => {
  for (const close of closers.reverse()) await close();
});

const connect = (url: string) => connectQueue<Job, string>(url, { role: 'service' });

async function server(...args: string[]) {
  const redis = await startRedis({ args });
  closers.push(redis.stop);
  return redis;
}

async function setUp() {
  const redis = await server();
  const troubles: string[] = [];
  const queue = await connectQueue<Job, string>(redis.url, {
    role: 'service',
    onTrouble: (line) => troubles.push(line),
  });
  const client = new Redis(redis.url).on('error', () => undefined);
  closers.push(
    () => client.disconnect(),
    () => queue.close(),
  );
  return { redis, queue, client, troubles };
}

describe.concurrent('connecting', () => {
  it('gives up on a port that accepts and says nothing', async ({ expect }) => {
    const port = await freePort();
    const silent = createServer((socket) => socket.resume()).listen(port, '127.0.0.1');
    await once(silent, 'listening');
    await expect(connect(`redis://127.0.0.1:${port}`)).rejects.toMatchObject({ code: 'redis-unreachable' });
    silent.close();
  });

  it('names what is wrong, and never the password', async ({ expect }) => {
    const { port } = await server('--requirepass', 'p@ss 100%', '--maxmemory-policy', 'allkeys-lru');
    const cases = [
      [`redis://:sesame@127.0.0.1:${await freePort()}`, 'redis-unreachable', /ECONNREFUSED/],
      [`redis://:sesame@127.0.0.1:${port}`, 'redis-auth', /refused the user or password/],
      [`redis://127.0.0.1:${port}`, 'redis-auth', /needs a password/],
      [`redis://:p@ss 100%@127.0.0.1:${port}`, 'redis-evicts', /allkeys-lru/],
      [`redis://:p@ss 100%@127.0.0.1:${port}/99`, 'redis-refused', /DB index/],
      [`redis://:ses#ame@127.0.0.1:${port}`, 'redis-url', /percent-encoded/],
      [`127.0.0.1:${port}`, 'redis-url', /redis:\/\/host/],
    ] as const;
    for (const [url, code, message] of cases) {
      const error = await connect(url).catch((error) => error);
      expect([error.code, error.message]).toEqual([code, expect.stringMatching(message)]);
      expect(error.message).not.toMatch(/ses.?ame|100%|\n/);
    }
  });
});

describe.concurrent("a Redis user's rights", () => {
  let shared: ReturnType<typeof setUp> | undefined;
  let users = 0;

  async function userWith(...rules: string[]) {
    shared ??= setUp();
    const [user, { redis, client }] = [`mill${users++}`, await shared];
    await client.call('ACL', 'SETUSER', user, 'on', '>secret', 'resetchannels', ...rules);
    return { user, client, url: redis.url.replace('//', `//${user}:secret@`) };
  }

  it.for([
    [['~*', '+@all', '-@scripting'], /lacks the right to run eval, evalsha; .* \+eval \+evalsha$/],
    [['~*', '+@all', '-@blocking'], /lacks the right to run bzpopmin, xread;/],
    [['~*', '+@all', '-@transaction'], /lacks the right to run multi, discard;/],
    [['~*', '+@all', '-xtrim'], /lacks the right to run xtrim;/],
    [['~other:*', '+@all'], /may not read and write pagemill's keys; .* ~pagemill:\*$/],
    [['%R~*', '+@all'], /may not read and write pagemill's keys/],
  ] as const)('are checked at start: %j', async ([rules, message], { expect }) => {
    const { url } = await userWith(...rules);
    await expect(connect(url)).rejects.toMatchObject({ code: 'redis-auth', message: expect.stringMatching(message) });
  });

  it('need to be no more than those checked, and include no channel', async ({ expect }) => {
    const { user, url, client } = await userWith('~pagemill:*', ...NEEDED_COMMANDS.map((name) => `+${name}`));
    const queue = await connect(url);
    closers.push(() => queue.close());
    const schedules = queue.schedules();
    await schedules.add({ name: 'often', cron: '* * * * * *', tz: 'UTC', corpus: 'c', task: {} });
    const serving = schedules.serve(async () => {
      await schedules.amend('often', (history) => history);
      await queue.push('c', 'r', [jobs('a', 2)]);
    });
    const consumer = queue.work(2, async (lease) => done(lease));
    expect(await collect(queue, 'c', 2)).toEqual(['a/0', 'a/1']);
    expect(await schedules.list()).toHaveLength(1);
    await Promise.all([serving.stop(), consumer.stop(1000), schedules.remove('often')]);
    // Clients name themselves if they may.
    const log = (await client.call('ACL', 'LOG', 100)) as string[][];
    const refused = log.filter((entry) => entry.includes(user)).map((entry) => entry[entry.indexOf('object') + 1]);
    expect(refused.filter((name) => !name.startsWith('client'))).toEqual([]);
  });

  it("are checked for every command in our scripts and in BullMQ's", ({ expect }) => {
    const called = ['../src/redis/lua', '../../../node_modules/bullmq/dist/esm/commands'].flatMap((path) => {
      const folder = new URL(`${path}/`, import.meta.url);
      return readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('.lua') && !/relay/i.test(file))
        .flatMap((file) => [...readFileSync(new URL(file, folder), 'utf8').matchAll(/call\(\s*['"](\w+)/g)])
        .map(([, name]) => name.toLowerCase());
    });
    expect(NEEDED_COMMANDS).toEqual(expect.arrayContaining([...new Set(called)]));
  });
});

describe.concurrent('the Redis queue', () => {
  it('waits through a restart, except for stats, and carries on after a flush', async ({ expect }) => {
    const { redis, queue, client, troubles } = await setUp();
    queue.work(4, async (lease) => done(lease));
    const inbox = queue.inbox('c');
    const blocked = inbox.read(1, 60_000);
    await redis.kill();
    await until(() => troubles.length);
    await expect(queue.stats('c')).rejects.toMatchObject({ code: 'redis-unreachable' });
    const pushed = queue.push('c', 'r', [jobs('a', 1)]);
    await redis.restart();
    await pushed;
    expect(await blocked).toEqual(['a/0']);
    await client.multi().flushall().script('FLUSH').exec();
    await queue.push('c', 'r', [jobs('b', 1)]);
    await until(async () => (await queue.backlog('r')) === 0);
    await inbox.acknowledge();
    expect(await inbox.read(9, 0)).toEqual(['b/0']);
    expect(troubles).toEqual([`lost Redis at ${redis.url}; waiting for it to come back`]);
  });

  it.for(['kill', 'pause'] as const)('closes when Redis is gone (%s)', async (fault, { expect }) => {
    const { redis, queue } = await setUp();
    await queue.push('c', 'r', [jobs('a', 1)]);
    await new Promise<void>((resolve) => queue.work(1, () => Promise.resolve(resolve()).then(() => never)));
    await redis[fault]();
    const waiting = queue.backlog('r').catch((error) => error.code);
    await queue.close();
    expect(await waiting).toBe('queue-closed');
  });

  it('waits while Redis is out of memory, and says so', async ({ expect }) => {
    const { queue, client, troubles } = await setUp();
    await client.config('SET', 'maxmemory', '1');
    const sent = Promise.all([queue.send('c', '1'), queue.send('c', '2')]);
    await until(() => /OOM/.test(troubles[0]));
    await client.config('SET', 'maxmemory', '0');
    await sent;
    expect(await collect(queue, 'c', 2)).toEqual(['1', '2']);
  });

  it('counts a push that is sent twice once', async ({ expect }) => {
    const { queue, client } = await setUp();
    const groups = JSON.stringify([['a', 0, 1, false, ['{}'], 'pages']]);
    for (const _ of [1, 2]) await client.eval(loadScript('push'), 0, 'c', 'r', 'id', groups);
    expect(await queue.backlog('r')).toBe(1);
  });

  it('shares the work between workers, even when one has room for it all', async ({ expect }) => {
    const { queue, client } = await setUp();
    const held = [0, 0];
    for (const worker of [0, 1]) queue.work(128, () => Promise.resolve(held[worker]++).then(() => never));
    await until(async () => (await client.hlen('pagemill:frontier:workers')) === 2);
    await queue.push('c', 'r', manyHosts(100, 1));
    await until(() => held[0] + held[1] === 100);
    expect(Math.min(...held)).toBeGreaterThan(0);
  });
});
