import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { openCorpus } from '../apps/cli/src/index.js';
import { cleanUp, pagemill, scratchFolder, start, until } from './support/cli.js';
import { closeSites, editableSite, linking, listFile, numbered, sitemap } from './support/editable-site.js';
import { essay, essays } from './support/prose.js';
import { freePort } from './support/server-process.js';
import { startMinio, startRedis } from './support/services.js';
import { article } from './support/site.js';
import { storedDocuments, storedPaths } from './support/stored.js';

const [redis, minio] = await Promise.all([startRedis(), startMinio()]);
const env = { ...minio.env, PAGEMILL_REDIS: redis.url };
for (const [name, value] of Object.entries(minio.env)) vi.stubEnv(name, value);
const unused = await editableSite();

afterAll(async () => {
  await Promise.all([cleanUp(), closeSites()]);
  await Promise.all([redis.stop(), minio.stop()]);
});

async function run(...args: string[]) {
  const { code, stdout, stderr } = await pagemill([...args, '--json'], { env });
  return { code, stderr, ...(stdout && JSON.parse(stdout)) };
}

const startSink = (to: string) => start(['sink', '--to', to, '--port', '0'], { env });

describe('the fleet', () => {
  it('says at once that no sink or worker is there, and does the work when they come', async () => {
    const site = await editableSite(numbered(3));
    const to = join(scratchFolder(), 'corpus');
    const queued = await run('enqueue', listFile([...site.pages.keys()].map(site.url)), '--to', to, '--host-rate', '0');
    expect(queued).toMatchObject({ code: 0, total: 3, stderr: expect.stringMatching(/no sink[\s\S]*no worker/) });
    startSink(to);
    // Workers get no storage credentials. These two serve the tests below as well.
    for (const _ of [1, 2]) start(['worker', '--allow-private', '--redis', redis.url]);
    await until(async () => (await pagemill(['changes', '--to', to])).stdout.match(/"added"/g)?.length === 3);
    expect(storedPaths(to)).toEqual(['/0', '/1', '/2']);
  });

  it('holds a bad night, merges duplicates and undoes a run, in S3', async () => {
    const site = await editableSite({ ...essays(6), '/0/': essay('Page 0') });
    const to = `s3://${await minio.createBucket()}/mill`;
    startSink(to);
    const onFleet = ['--to', to, '--wait'];
    const list = listFile([...site.pages.keys()].map(site.url));
    expect(await run('enqueue', list, ...onFleet, '--host-rate', '0')).toMatchObject({ added: 6, skipped: 1 });
    const corpus = await openCorpus(to);
    const texts = () => Promise.all(['/0/', '/1', '/2', '/3', '/4'].map((path) => corpus.read(site.url(path))));
    const before = await texts();

    site.pages.set('/1', essay('Back soon')).set('/2', essay('Back soon')).set('/3', essay('New')).set('/4', 404);
    const night = await run('refresh', ...onFleet);
    expect(night).toMatchObject({ code: 3, changed: 1, removed: 1, failures: { 'change-held': { count: 2 } } });
    expect(await run('refresh', ...onFleet)).toMatchObject({ failed: 2, skips: { 'still-gone': 1 } });
    expect(await run('undo', night.run, '--to', to)).toMatchObject({ code: 0, changed: 1, added: 1 });
    expect([await texts(), before[0].url]).toEqual([before, site.url('/0')]);
    expect(await corpus.versions(site.url('/3'))).toHaveLength(2);
    await run('remove', '--url', site.url('/3'), '--to', to);
    expect(await corpus.versions(site.url('/3'))).toEqual([]);
  });

  it('stores in S3 the documents that ingest stores in a folder, and keeps them fresh', async () => {
    const site = await editableSite(numbered(40));
    const paths = [...site.pages.keys()];
    site.pages.set('/sitemap.xml', sitemap(paths.map(site.url)));
    const [to, folder] = [`s3://${await minio.createBucket()}/mill`, join(scratchFolder(), 'corpus')];
    startSink(to);
    const source = [site.url('/sitemap.xml'), '--allow-private', '--host-rate', '0'];
    expect(await run('enqueue', ...source, '--to', to, '--wait')).toMatchObject({ code: 0, total: 40, added: 40 });
    await run('ingest', ...source, '--to', folder);
    const corpus = await openCorpus(to);
    for (const [url, { frontmatter, text }] of storedDocuments(folder)) {
      const document = await corpus.read(url);
      expect([document.hash, text.endsWith(`\n${document.markdown}\n`)]).toEqual([frontmatter['content-hash'], true]);
    }

    site.pages.set('/0', article('New')).set('/1', 404).set('/2', 403);
    expect(await run('refresh', '--to', to, '--wait', '--allow-private')).toMatchObject({
      code: 3,
      changed: 1,
      removed: 1,
      failed: 1,
      unchanged: 37,
    });
    site.pages.set('/2', article('Two again'));
    expect(await run('retry', '--to', to, '--wait')).toMatchObject({ code: 0, total: 1, changed: 1 });
    expect(await run('remove', '--to', to, '--url', site.url('/3'))).toMatchObject({ code: 0, removed: 1 });
    site.pages.set('/sitemap.xml', sitemap(paths.slice(2, -1).map(site.url)));
    expect(await run('refresh', '--to', to, '--wait', '--allow-private', '--prune')).toMatchObject({
      code: 0,
      removed: 2,
      skipped: 1,
    });
    expect((await pagemill(['verify', '--to', to], { env })).code).toBe(0);
  });

  it('fetches each page of a crawl once, with the headers of the run', async () => {
    const paths = Object.keys(numbered(30));
    const site = await editableSite(Object.fromEntries(['/', ...paths].map((path) => [path, linking(path, ...paths)])));
    const to = join(scratchFolder(), 'corpus');
    startSink(to);
    const summary = await run(
      'enqueue',
      site.origin,
      '--crawl',
      '--to',
      to,
      '--wait',
      '--host-rate',
      '0',
      '-H',
      'X-Key: k',
    );
    expect(summary).toMatchObject({ code: 0, added: 31 });
    expect(site.requests.map(({ url }) => url).sort()).toEqual(['/', '/robots.txt', ...paths].sort());
    expect(site.requests.every(({ headers }) => headers['x-key'] === 'k')).toBe(true);
  });

  it('takes every URL of two producers that read the same source at once', async () => {
    const site = await editableSite(numbered(3));
    const index = (child) =>
      `<?xml version="1.0"?><sitemapindex><sitemap><loc>${site.url('/a.xml')}</loc></sitemap><sitemap><loc>${site.url(child)}</loc></sitemap></sitemapindex>`;
    const held = [];
    site.pages.set('/sitemap.xml', index('/slow.xml')).set('/slow.xml', (_, response) => held.push(response));
    site.pages.set('/a.xml', sitemap([site.url('/0')])).set('/b.xml', sitemap([site.url('/1')]));
    const to = join(scratchFolder(), 'corpus');
    startSink(to);
    const args = [
      'enqueue',
      site.url('/sitemap.xml'),
      '--to',
      to,
      '--allow-private',
      '--host-rate',
      '0',
      '--timeout',
      '60s',
    ];
    const first = run(...args, '--wait');
    await until(() => held.length > 0 && site.requests.some(({ url }) => url === '/0'));
    site.pages.set('/sitemap.xml', index('/b.xml'));
    const second = await run(...args);
    await until(() => site.requests.some(({ url }) => url === '/1'));
    held[0].end(sitemap([site.url('/2')]));
    expect(await first).toMatchObject({ run: second.run, state: 'complete', added: 3 });
  });

  it('cancels a run that is under way', async () => {
    const site = await editableSite(numbered(100));
    const to = join(scratchFolder(), 'corpus');
    await startSink(to).logged(/http:/);
    const { run: id } = await run(
      'enqueue',
      listFile([...site.pages.keys()].map(site.url)),
      '--to',
      to,
      '--host-rate',
      '2',
    );
    const summary = await run('cancel', id, '--to', to);
    expect(summary).toMatchObject({ code: 0, state: 'incomplete', stopped: 'cancelled', total: 100 });
    expect(summary.added + summary.skipped).toBe(100);
    expect(summary.skipped).toBeGreaterThan(50);
  });
});

describe.concurrent('services that are not there', () => {
  const list = () => listFile([unused.origin]);
  it.each([
    [
      'an unreachable Redis',
      async () => [['enqueue', list(), '--to', 'c', '--redis', `redis://:sesame@127.0.0.1:${await freePort()}`], {}],
      1,
      /Redis/,
    ],
    ['a fleet run with no corpus', async () => [['enqueue', list()], {}], 2, /--to/],
    ['a missing bucket', async () => [['ingest', list(), '--to', 's3://no-such-bucket/x'], {}], 1, /no-such-bucket/],
    [
      'wrong credentials',
      async () => [
        ['ingest', list(), '--to', `s3://${await minio.createBucket()}`],
        { AWS_SECRET_ACCESS_KEY: 'sesame' },
      ],
      1,
      /credentials/i,
    ],
  ])('gives one line for %s', async (_, make, code, message) => {
    const [args, more] = await make();
    const result = await pagemill(args, { env: { ...env, ...more } });
    expect(result.stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
    expect(result.stderr).not.toContain('sesame');
    expect(result.code).toBe(code);
  });
});
