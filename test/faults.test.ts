import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { audit, lastingKeys, withRedis } from './support/audit.js';
import { cleanUp, type Started, scratchFolder, start, until } from './support/cli.js';
import { listFile } from './support/editable-site.js';
import { INDEX_DAMAGE, indexFilesIn } from './support/index-damage.js';
import { startMinio, startRedis } from './support/services.js';
import type { Handler } from './support/site.js';
import { articles, urlsOn, watchedHost } from './support/watched-host.js';

const BEFORE_FAULT = 24;
const WHOLE = { lost: 0, duplicated: 0, problems: 0 };

const [minio, redis, otherRedis] = await Promise.all([startMinio(), startRedis(), startRedis()]);
for (const [name, value] of Object.entries(minio.env)) vi.stubEnv(name, value);
const bucket = `s3://${await minio.createBucket()}/corpus`;
const closers = [minio.stop, redis.stop, otherRedis.stop];

afterAll(async () => {
  await cleanUp();
  await Promise.all(closers.map((close) => close()));
});

const startWorker = ({ url } = redis) => start(['worker', '--allow-private', '--threads', '0', '--redis', url]);
const startSink = (to = bucket, { url } = redis, env = {}) =>
  start(['sink', '--to', to, '--port', '0', '--redis', url], { env });
const startEnqueue = (source: string, to = bucket, { url } = redis) =>
  start([
    ...['enqueue', source, '--to', to, '--redis', url, '--wait', '--json'],
    ...['--host-rate', '0', '--timeout', '80s', '--allow-private'],
  ]);

async function hostsOf(handler: Handler) {
  const hosts = await Promise.all([0, 1, 2, 3].map((number) => watchedHost(number, handler)));
  closers.push(...hosts.map((host) => host.close));
  return hosts;
}

/** Starts a run, and resolves in the middle of it: its hosts hold their further answers back until `release`. */
async function halfwayRun({ to = bucket, pages = 60, afterwards = articles, sourceOf = listFile } = {}) {
  let [requests, isHeld] = [0, true];
  const hosts = await hostsOf(async (request, response) => {
    if (++requests <= BEFORE_FAULT || request.url === '/robots.txt') return articles(request, response);
    await until(() => !isHeld);
    return afterwards(request, response);
  });
  const urls = urlsOn(hosts, pages);
  const source = sourceOf(urls);
  const enqueue = startEnqueue(source, to);
  await until(() => requests >= BEFORE_FAULT + 8);
  return {
    ...{ hosts, source, enqueue },
    requests: () => requests,
    release() {
      isHeld = false;
    },
    async expectWhole(waiting: Started = enqueue) {
      const { code, stdout, stderr } = await waiting.finished;
      expect(code, stderr).toBe(0);
      const summary = JSON.parse(stdout);
      expect(summary).toMatchObject({ state: 'complete', total: pages, added: pages });
      expect(await audit(to, summary.run, urls)).toEqual(WHOLE);
    },
  };
}

// Most of this test is waiting for deaths to be noticed, so it goes on beside the others.
describe.concurrent('a page that kills its workers', () => {
  it('fails alone, after four of them', { timeout: 180_000 }, async ({ expect }) => {
    let deaths = 0;
    let worker = startWorker(otherRedis);
    const hosts = await hostsOf(async (request, response) => {
      if (request.url !== '/20') return setTimeout(articles, 50, request, response);
      deaths++;
      await worker.kill();
      worker = startWorker(otherRedis);
    });
    const [to, urls] = [join(scratchFolder(), 'corpus'), urlsOn(hosts, 60)];
    startSink(to, otherRedis);
    const { code, stdout } = await startEnqueue(listFile(urls), to, otherRedis).finished;
    const summary = JSON.parse(stdout);
    expect({ code, deaths, ...summary }).toMatchObject({ code: 3, deaths: 4, added: 59, failed: 1 });
    expect(await audit(to, summary.run, urls, [urls[20]])).toEqual(WHOLE);
    expect(summary.failures.crashed.examples[0].url).toBe(urls[20]);
  });
});

describe.concurrent('a run on the fleet', () => {
  const cache = scratchFolder();
  let sink = startSink();
  let worker = startWorker();
  const inTurn = { concurrent: false };

  it('outlives kill -9 of its worker and its sink, within its limits', inTurn, async () => {
    const run = await halfwayRun();
    await Promise.all([sink.kill(), worker.kill()]);
    [sink, worker] = [startSink(bucket, redis, { PAGEMILL_CACHE: cache }), startWorker()];
    run.release();
    await run.expectWhole();
    expect(run.hosts.map((host) => host.mostAtOnce())).toEqual([2, 2, 2, 2]);
  });

  it.for(['deleted', 'overwritten behind a sound header'])(
    'goes on when its sink dies and its index is %s',
    inTurn,
    async (damage) => {
      const run = await halfwayRun();
      await sink.kill();
      expect(indexFilesIn(cache).map(INDEX_DAMAGE[damage])).toHaveLength(1);
      sink = startSink(bucket, redis, { PAGEMILL_CACHE: cache });
      run.release();
      await run.expectWhole();
    },
  );

  it('takes no page from a worker that is frozen for a while, as by one long extraction', inTurn, async () => {
    const run = await halfwayRun();
    const frozen = worker;
    frozen.child.kill('SIGSTOP');
    worker = startWorker();
    await worker.logged(/worker ready/);
    await sleep(7000);
    frozen.child.kill('SIGCONT');
    run.release();
    await run.expectWhole();
    expect(run.requests()).toBe(60 + 4);
    await frozen.kill('SIGTERM');
  });

  it('is resumed by the same command after kill -9 of its producer, halfway through a source', inTurn, async () => {
    let [reads, lines] = [0, ''];
    const lists = await watchedHost(9, ({ url }, response) => {
      if (url === '/robots.txt') return response.writeHead(404).end();
      response.writeHead(200, { 'content-type': 'text/plain' });
      // URLs are sent on by the thousand, so the first half is repeated until it fills a batch.
      const firstHalf = lines.slice(0, lines.indexOf('/39\n') + 4);
      return ++reads === 1 ? response.write(firstHalf.repeat(200)) : response.end(lines);
    });
    closers.push(lists.close);
    const run = await halfwayRun({
      sourceOf(urls) {
        lines = urls.join('\n');
        return `${lists.origin}/urls.txt`;
      },
    });
    await run.enqueue.kill();
    run.release();
    await run.expectWhole(startEnqueue(run.source));
  });

  it('outlives a crash of Redis', inTurn, async () => {
    const run = await halfwayRun();
    await redis.kill();
    run.release();
    await worker.logged(/lost Redis/);
    await redis.restart();
    await run.expectWhole();
  });

  it('is completed after Redis loses everything', inTurn, async () => {
    const run = await halfwayRun();
    await withRedis(redis.url, (client) => client.multi().flushall().script('FLUSH').exec());
    run.release();
    await run.expectWhole();
  });

  it('turns a second sink away, and goes on after SIGTERM to its worker and its sink', inTurn, async () => {
    const run = await halfwayRun();
    expect(await startSink().finished).toMatchObject({ code: 1, stderr: expect.stringMatching(/another writer/) });
    const stopping = Promise.all([sink.kill('SIGTERM'), worker.kill('SIGTERM')]);
    await worker.logged(/stopping/);
    run.release();
    expect((await stopping).map(({ code }) => code)).toEqual([0, 0]);
    [sink, worker] = [startSink(), startWorker()];
    await run.expectWhole();
    expect(run.requests()).toBe(60 + 4);
  });

  it('waits while the disk is full', inTurn, async () => {
    const folder = scratchFolder();
    const [to, marker, preload] = ['corpus', 'full', 'full-disk.cjs'].map((name) => join(folder, name));
    // Only root can make a small disk. This one takes the start of each file, and then refuses as a full one does.
    writeFileSync(
      preload,
      `const fs = require('node:fs');
      const write = fs.writeFileSync;
      fs.writeFileSync = (file, content) => {
        if (!fs.existsSync(${JSON.stringify(marker)})) return write(file, content);
        write(file, content.slice(0, 10));
        throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
      };`,
    );
    const folderSink = startSink(to, redis, { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` });
    const run = await halfwayRun({ to });
    writeFileSync(marker, '');
    run.release();
    await folderSink.logged(/the disk is full/);
    rmSync(marker);
    await run.expectWhole();
    await folderSink.kill('SIGTERM');
  });

  it('pauses while S3 is away, with Redis bounded, and fails no page', inTurn, async () => {
    const large = `${'The mill wheel turns and the stones grind on. '.repeat(20)}\n\n`.repeat(1000);
    const afterwards: Handler = ({ url }, response) =>
      response.writeHead(200, { 'content-type': 'text/plain' }).end(large + url);
    const run = await halfwayRun({ pages: 110, afterwards });
    await minio.kill();
    run.release();
    await sink.logged(/the store is failing/);
    // 90 pages of 0.92 MB are left. The 73rd fills the inbox's 64 MiB, when up to 7 more are on their way.
    await until(() => run.requests() >= BEFORE_FAULT + 70);
    await sleep(2000);
    expect(run.requests()).toBeLessThanOrEqual(BEFORE_FAULT + 73 + 7);
    await minio.restart();
    await run.expectWhole();
  });

  it('leaves nothing in Redis that does not expire', inTurn, async () => {
    await Promise.all([sink.kill('SIGTERM'), worker.kill('SIGTERM')]);
    expect(await lastingKeys(redis.url)).toEqual([]);
  });
});
