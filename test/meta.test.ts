import { EventEmitter, once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportBedrock, keyFor, memoryStore, openStore, verifyCorpus } from '@pagemill/corpus';
import { cancelRun, startRun, startSink, startWorker } from '@pagemill/pipeline';
import { createMemoryQueue } from '@pagemill/queue';
import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { ingest, openCorpus, refresh, remove, undo } from '../apps/cli/src/index.js';
import { collect } from '../libs/corpus/src/concurrency.js';
import { cleanUp, pagemill, scratchFolder, start } from './support/cli.js';
import {
  type Answer,
  closeSites,
  editableSite,
  linking,
  listFile,
  numbered,
  redirect,
} from './support/editable-site.js';
import { readSourceUrls } from './support/listing.js';
import { essay, essays } from './support/prose.js';
import { startRedis } from './support/services.js';
import { article } from './support/site.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

async function setUp(pages: Record<string, Answer> = numbered(3)) {
  const site = await editableSite(pages);
  const folder = scratchFolder();
  const to = join(folder, 'corpus');
  const options = { to, allowPrivate: true, hostRate: 0, threads: 0 };
  const csv = (rows: string[]) => ['URL,Tenant', ...rows.map(site.url)].join('\n');
  const list = (rows: string[], name = 'list') => {
    writeFileSync(join(folder, `${name}.csv`), csv(rows));
    return join(folder, `${name}.csv`);
  };
  const pathOf = (url: string) => url.slice(site.origin.length);
  return {
    site,
    to,
    options,
    csv,
    list,
    /** Rows are such as `/0,acme`. */
    ingestRows: (rows: string[], { name = 'list', ...more }: Record<string, unknown> = {}) =>
      ingest(list(rows, `${name}`), { ...options, name: `${name}`, meta: ['tenant'], ...more }),
    /** Each document's tenants, as its file has them. */
    async tenants() {
      const documents = await collect((await openCorpus(to)).documents());
      return Object.fromEntries(documents.map(({ url, meta }) => [pathOf(url), meta?.tenant?.join()]));
    },
    async feed(query: object) {
      const changes = await collect((await openCorpus(to)).changes(query));
      return changes.map(({ change, url }) => `${change} ${pathOf(url)}`);
    },
  };
}

describe("users' own fields", () => {
  it('go from a list and tags, as text, into the frontmatter, the feed and every export', async () => {
    const { site, to, list } = await setUp();
    const run = async (...args: string[]) => {
      const { code, stdout, stderr } = await pagemill([...args, '--to', to]);
      expect(code, stderr).toBe(0);
      return stdout;
    };
    const tags = ['--tag', 'Title=no', '--tag', 'title=a: "b"\u2028#'];
    await run('ingest', list(['/0,007', '/1,other', '/0,null']), '--meta', 'TENANT', ...tags, '--allow-private');
    const meta = { tenant: ['007', 'null'], title: ['a: "b"\u2028#', 'no'] };
    const file = readFileSync(join(to, keyFor(site.url('/0'))), 'utf8');
    for (const version of ['1.1', '1.2'] as const)
      expect(parse(file.split('---\n')[1], { version }).meta).toEqual(meta);
    for (const command of [['changes'], ['export', '-f', 'chunks', '--chunk-tokens', '512', '--no-links']])
      expect(JSON.parse(await run(...command, '--meta', 'tenant=007'))).toMatchObject({ url: site.url('/0'), meta });

    const [store, target] = [await openStore(to), memoryStore('target')];
    expect(await exportBedrock(store, target, { meta: { tenant: '007' } })).toMatchObject({ written: 1 });
    expect(JSON.parse(`${await target.get(`${keyFor(site.url('/0'))}.metadata.json`)}`)).toMatchObject({
      metadataAttributes: { tenant: meta.tenant, meta_title: meta.title, title: 'Page 0' },
    });
    await expect(exportBedrock(store, target)).rejects.toThrow(/was exported with the filter/);
  });

  it('change behind a 304, and go when withdrawn, even while the page is down', async () => {
    const { site, options, ingestRows, tenants, feed } = await setUp();
    await ingestRows(['/0,a', '/1,a', '/2,a']);
    site.pages.set('/2', 403);
    expect(await ingestRows(['/0,b', '/1,', '/2,b'])).toMatchObject({ changed: 2, failed: 1 });
    expect(site.requests.at(-1)?.headers['if-none-match']).toBeDefined();
    expect(await tenants()).toEqual({ '/0': 'b', '/1': undefined, '/2': 'b' });
    expect((await feed({ since: 3, meta: { tenant: 'a' } })).sort()).toEqual([
      'removed /0',
      'removed /1',
      'removed /2',
    ]);
    expect((await feed({ meta: { tenant: 'b' } })).sort()).toEqual(['added /0', 'added /2']);

    site.pages.set('/2', article('Page 2'));
    expect(await refresh(options)).toMatchObject({ unchanged: 3 });
    expect(await feed({ since: 6 })).toEqual([]);
    await ingestRows(['/0,b'], { meta: undefined });
    expect(await tenants()).toEqual({ '/0': undefined, '/1': undefined, '/2': undefined });
  });

  it('travel through a fleet, and outlast its sink', async () => {
    const { to, ingestRows, tenants } = await setUp();
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const env = { PAGEMILL_REDIS: redis.url, PAGEMILL_TO: to, PAGEMILL_PORT: '0' };
    const worker = start(['worker', '--allow-private'], { env });
    for (const [name, due] of [
      ['one', 'one'],
      ['two', 'one,two'],
    ]) {
      const sink = start(['sink'], { env });
      await ingestRows([`/0,${name}`], { name, redis: redis.url });
      await sink.kill('SIGTERM');
      expect(await tenants()).toEqual({ '/0': due });
    }
    await worker.kill();
  });

  it('follow a list on the web at a refresh, and stay while it is unreadable', async () => {
    const { site, options, csv, tenants } = await setUp();
    site.pages.set('/list.csv', csv(['/0,a', '/1,a']));
    await ingest(site.url('/list.csv'), { ...options, meta: ['tenant'] });
    site.pages.set('/list.csv', csv(['/0,b', '/1,a']));
    expect(await refresh(options)).toMatchObject({ changed: 1, unchanged: 1 });
    site.pages.set('/list.csv', csv(['/0,c']).replace('Tenant', 'customer'));
    expect((await refresh(options)).problems.join()).toContain('has no column "tenant"');
    expect(await tenants()).toEqual({ '/0': 'b', '/1': 'a' });
  });

  it('are united across sources and redirects, and each source takes its own away', async () => {
    const { to, options, ingestRows, tenants, feed } = await setUp({ ...numbered(3), '/old': redirect(301, '/1') });
    await ingestRows(['/0,a', '/1,a', '/2,a'], { name: 'one' });
    await ingestRows(['/0,b', '/old,b', '/2,b'], { name: 'two' });
    expect(await tenants()).toEqual({ '/0': 'a,b', '/1': 'a,b', '/2': 'a,b' });
    expect(await collect((await openCorpus(to)).export({ source: 'two' }))).toMatchObject(
      Array(3).fill({ sources: ['one', 'two'] }),
    );
    await ingestRows(['/2,b'], { name: 'two', prune: true });
    expect(await tenants()).toEqual({ '/0': 'a', '/1': 'a', '/2': 'a,b' });
    await remove({ ...options, sources: ['one'] });
    expect(await tenants()).toEqual({ '/2': 'b' });
    expect((await feed({ source: 'one' })).filter((line) => line.endsWith('/2')).at(-1)).toBe('removed /2');
    expect(await verifyCorpus(await openStore(to))).toMatchObject({ ok: true });
  });

  it("are inherited by a crawl's pages from the first URL above them, whoever links there", async () => {
    const { ingestRows, tenants } = await setUp({
      '/a/': linking('A', '/a/1', '/b/1', '/shared'),
      '/b/': linking('B'),
      ...Object.fromEntries(['/a/1', '/b/1', '/shared'].map((path) => [path, article(path)])),
    });
    await ingestRows(['/a/,a', '/a/,all', '/b/,b', '/b/,all'], { crawl: true });
    expect(await tenants()).toEqual({
      '/a/': 'a,all',
      '/a/1': 'a,all',
      '/b/': 'all,b',
      '/b/1': 'all,b',
      '/shared': 'all',
    });
    await ingestRows(['/a/,c', '/b/,c'], { crawl: true });
    expect(new Set(Object.values(await tenants()))).toEqual(new Set('c'));
  });

  it('keep copies apart while they differ', async () => {
    const { ingestRows, tenants, feed } = await setUp({ '/a': article('Same'), '/copy': article('Same') });
    await ingestRows(['/a,x', '/copy,x']);
    expect(await tenants()).toEqual({ '/a': 'x' });
    await ingestRows(['/a,x', '/copy,y']);
    expect(await tenants()).toEqual({ '/a': 'x', '/copy': 'y' });
    expect(await feed({ meta: { tenant: 'y' } })).toEqual(['added /copy']);
  });

  it('do not follow a redirect that is held', async () => {
    const { site, options, ingestRows, tenants, feed } = await setUp({ ...essays(3), '/3': essay('Three') });
    await ingestRows(['/0,a', '/1,b', '/2,b']);
    await ingestRows(['/3,a'], { name: 'other' });
    for (const target of ['/0', '/3']) {
      for (const path of ['/1', '/2']) site.pages.set(path, redirect(301, target));
      expect(await refresh({ ...options, sources: ['list'] })).toMatchObject({ failed: 2 });
    }
    expect(await feed({ since: 4 })).toEqual([]);
    await refresh({ ...options, confirmChanges: ['*'] });
    expect(await tenants()).toEqual({ '/0': 'a', '/3': 'a,b' });
  });

  describe('of a copy never reach its original', () => {
    const pages = { '/a': essay('Same'), '/copy': essay('Same'), '/to-copy': redirect(301, '/copy') };
    const seenBy = async ({ feed }, tenant: string) => (await feed({ meta: { tenant } })).join();

    it('once the copy is removed by hand', async () => {
      const corpus = await setUp(pages);
      await corpus.ingestRows(['/a,x', '/copy,x']);
      await remove({ ...corpus.options, urls: [corpus.site.url('/copy')] });
      await corpus.ingestRows(['/a,x', '/copy,y']);
      expect(await seenBy(corpus, 'y')).toBe('');
    });

    it('through a URL that redirects to the copy', async () => {
      const corpus = await setUp(pages);
      await corpus.ingestRows(['/a,x', '/to-copy,x']);
      await corpus.ingestRows(['/a,x', '/to-copy,y'], { hostConcurrency: 1 });
      expect(await seenBy(corpus, 'y')).toBe('added /copy');
    });

    it.each([
      ['an edit', essay('Same', { more: '<p>News.</p>' })],
      ['a removal', 410],
    ])('when %s is undone', async (_, answer) => {
      const corpus = await setUp(pages);
      await corpus.ingestRows(['/a,x', '/copy,x']);
      corpus.site.pages.set('/a', answer).set('/copy', answer === 410 ? 403 : answer);
      const { run } = await refresh(corpus.options);
      corpus.site.pages.set('/copy', essay('Other'));
      await corpus.ingestRows(['/copy,y']);
      expect(await undo(run, corpus.options)).toMatchObject({ total: 1, skipped: 0, ok: true });
      expect(await seenBy(corpus, 'y')).toBe('added /copy');
    });
  });

  it('are united when a copy comes to redirect to its original', async () => {
    const { site, ingestRows, tenants } = await setUp({ '/a': essay('Same'), '/copy': essay('Same') });
    await ingestRows(['/a,x', '/copy,x']);
    site.pages.set('/copy', redirect(301, '/a'));
    await ingestRows(['/a,x', '/copy,y']);
    expect(await tenants()).toEqual({ '/a': 'x,y' });
  });

  it("stay withdrawn after an undo, when they were the corpus's last", async () => {
    const { options, ingestRows, tenants } = await setUp();
    await ingestRows(['/0,a']);
    await undo((await ingestRows(['/0,a'], { meta: undefined })).run, options);
    expect(await tenants()).toEqual({ '/0': undefined });
  });

  it("are refused as tags of a list on standard input with no name, which is the earlier lists' source too", async () => {
    const { options } = await setUp();
    await expect(ingest('-', { ...options, tags: { tenant: 'b' } })).rejects.toThrow(/needs its own `name`/);
  });

  describe('are not brought back by an earlier run', () => {
    it('that was interrupted, and is cancelled later', async () => {
      const { site, to, ingestRows, tenants } = await setUp({ '/0': essay('Zero'), '/slow': () => {} });
      const stop = new AbortController();
      const { run } = await ingestRows(['/0,a', '/slow,a'], { signal: stop.signal, onChange: () => stop.abort() });
      await ingestRows(['/0,b'], { prune: true });
      await cancelRun(await openStore(to), run);
      expect(await tenants()).toEqual({ '/0': 'b' });
      expect([...(await readSourceUrls(await openStore(to), 'list')).keys()]).toEqual([site.url('/0')]);
    });

    it('that ends after the run which withdrew them', async () => {
      const gate = new EventEmitter();
      const isOpen = once(gate, 'open');
      const slow = await editableSite({ '/': (_, response) => isOpen.then(() => response.writeHead(403).end()) });
      const { to, csv, tenants } = await setUp({ '/0': essay('Zero') });
      const [store, queue] = [await openStore(to), createMemoryQueue()];
      const sink = await startSink({ store, queue, resume: false, patienceMs: 0 });
      const worker = startWorker({ queue, allowPrivate: true, tabs: 0 });
      const options = { meta: ['tenant'], hostRate: 0 };
      const send = (input: string) =>
        startRun({ kind: 'ingest', sources: ['-'], name: 'list', input, options }, { queue, corpus: store });
      await send(`${csv(['/0,a'])}\n${slow.url('/,a')}`);
      await expect.poll(() => sink.documentCount(), { timeout: 30_000 }).toBe(1);
      await Promise.all([once(sink.events, 'ended'), send(csv(['/0,b']))]);
      gate.emit('open');
      await once(sink.events, 'ended');
      await Promise.all([worker.stop(0), sink.stop()]).finally(() => queue.close());
      expect(await tenants()).toEqual({ '/0': 'b' });
    });
  });

  it("are each first URL's own where several redirect to one site", async () => {
    const { site, options, feed } = await setUp({
      '/a/': linking('A', '/a/1'),
      '/a/1': essay('A1'),
      '/b/': linking('B', '/b/1'),
      '/b/1': essay('B1'),
    });
    const stored = new EventEmitter();
    const isFirstStored = once(stored, site.url('/a/1'));
    const old = await editableSite({
      '/a/': redirect(301, site.url('/a/')),
      '/b/': (request, response) => isFirstStored.then(() => redirect(301, site.url('/b/'))(request, response)),
    });
    const list = listFile(['url,tenant', old.url('/a/,a'), old.url('/b/,b')], 'sites.csv');
    await ingest(list, { ...options, crawl: true, meta: ['tenant'], onChange: ({ url }) => stored.emit(url) });
    expect(await feed({ meta: { tenant: 'a' } })).toEqual(['added /a/', 'added /a/1']);
  });

  it('do not come back with an undone prune once their tag is withdrawn', async () => {
    const { options, ingestRows, feed } = await setUp();
    await ingestRows(['/0,a', '/1,a'], { tags: { acl: 'all' } });
    const { run } = await ingestRows(['/0,a'], { tags: { acl: 'staff' }, prune: true });
    await undo(run, options);
    expect(await feed({ since: 4, meta: { acl: 'all' } })).toEqual([]);
    expect(await feed({ since: 4, meta: { acl: 'staff', tenant: 'a' } })).toEqual(['added /1']);
  });

  it('come back with an undone prune, but never once withdrawn', async () => {
    const { site, options, ingestRows, tenants } = await setUp();
    await ingestRows(['/0,a', '/1,a', '/2,a']);
    site.pages.set('/0', article('Edited'));
    const { run } = await ingestRows(['/0,b', '/2,a'], { prune: true });
    await undo(run, options);
    expect(await tenants()).toEqual({ '/0': 'b', '/1': 'a', '/2': 'a' });
  });

  it.each([{ meta: { tenant: undefined } }, { meta: {} }, { source: '' }])('are not filtered by %j', async (filter) => {
    const { ingestRows, feed } = await setUp();
    await ingestRows(['/0,a']);
    await expect(feed(filter)).rejects.toMatchObject({ code: 'invalid-argument' });
  });

  it("give each tenant's index just its documents, whatever lists and pages do", async () => {
    const row = fc.tuple(fc.integer({ min: 0, max: 3 }), fc.constantFrom('a', 'b', ''));
    const step = fc.record({
      name: fc.constantFrom('one', 'two'),
      rows: fc.array(row, { minLength: 1, maxLength: 5 }),
      edited: fc.integer({ min: 0, max: 3 }),
    });
    const { site, to, ingestRows } = await setUp(numbered(4));
    const lists = new Map<string, [number, string][]>();
    const indexes = ['a', 'b'].map((tenant) => ({ tenant, since: 0, urls: new Set<string>() }));
    for (const [at, { name, rows, edited }] of fc.sample(step, { seed: 5, numRuns: 12 }).entries()) {
      site.pages.set(`/${edited}`, article(`Page ${edited}, edition ${at}`));
      lists.set(name, rows);
      const lines = rows.map(([page, tenant]) => `/${page},${tenant}`);
      await ingestRows(lines, { name, prune: true, confirmRemovals: ['127.0.0.1'], confirmChanges: ['127.0.0.1'] });
      for (const index of indexes) {
        const { tenant, since, urls } = index;
        for await (const record of (await openCorpus(to)).export({ since, meta: { tenant } })) {
          if (record.type === 'cursor') index.since = record.cursor;
          else urls[record.type === 'removed' ? 'delete' : 'add'](record.url);
        }
        const due = [...lists.values()].flat().flatMap(([page, own]) => (own === tenant ? site.url(`/${page}`) : []));
        expect(urls, `step ${at}`).toEqual(new Set(due));
      }
    }
  });
});

it("a site's generated ids make no change, and a renamed id that its heading spells does", async () => {
  const page = (spelled: string, drawn: string) =>
    article('Ids')
      .replace('<h1>', `<h1 id="${drawn}">`)
      .replace('</article>', `<h2 id="${spelled}">Water wheel</h2><p>${'It turns all day. '.repeat(20)}</p></article>`);
  const { site, to, options } = await setUp({ '/': page('wheel', 'h-1f3a') });
  await ingest(site.url('/'), options);
  const corpus = await openCorpus(to);
  expect(await collect(corpus.export({ format: 'chunks' }))).toMatchObject([
    { anchor: 'h-1f3a', language: 'en' },
    { anchor: 'wheel' },
  ]);
  site.pages.set('/', page('wheel', 'h-9c77'));
  expect(await refresh(options)).toMatchObject({ unchanged: 1 });
  site.pages.set('/', page('water-wheel', 'h-9c77'));
  expect(await refresh(options)).toMatchObject({ changed: 1 });
  expect((await corpus.read(site.url('/')))?.markdown).toContain('\n## Water wheel\n');
});
