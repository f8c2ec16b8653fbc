import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { requestOf, run as runToEnd } from '@pagemill/use-cases';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cleanUp, pagemill, type Started, scratchFolder, start, until } from './support/cli.js';
import { closeBrowser, expectAccessible, openPage, panel, paste, shows, textsOf } from './support/dashboard.js';
import { closeSites, editableSite, listFile, numbered, redirect } from './support/editable-site.js';
import { SCRIPT_TITLE, serveMixedSite, urlList } from './support/mixed-site.js';
import { startServer, TOKEN } from './support/server.js';
import { freePort } from './support/server-process.js';
import { startMinio, startRedis } from './support/services.js';
import { article } from './support/site.js';

const PASSWORD = 'sack-of-flour';
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;
const KINDS = ['a folder', 'S3'] as const;

const [redis, minio, mixed] = await Promise.all([
  startRedis({ args: ['--requirepass', PASSWORD] }),
  startMinio(),
  serveMixedSite(),
]);
const redisUrl = redis.url.replace('//', `//:${PASSWORD}@`);
const env = { ...minio.env, PAGEMILL_REDIS: redisUrl, PAGEMILL_ALLOW_PRIVATE: '1' };
const shellEnv = { ...minio.env, REDIS_PASSWORD: PASSWORD, PAGEMILL_TOKEN: TOKEN };

afterAll(async () => {
  await Promise.all([closeBrowser(), mixed.close(), closeSites(), cleanUp()]);
  await Promise.all([redis.stop(), minio.stop()]);
});

async function startSink(to: string, port = '0') {
  const sink = start(['sink', '--to', to, '--port', port], { env });
  const [url] = await sink.logged(ADDRESS);
  /** Resolves to the summary. */
  const ingest = (urls: string[], options = {}) =>
    runToEnd(requestOf('ingest', { sources: [listFile(urls)], hostRate: 0, ...options }), { to, redis: redisUrl });
  return { to, sink, url, ingest };
}

async function shownOutcomes(page: Page) {
  const texts = await page.locator('.run').first().locator('.outcome').allTextContents();
  return Object.fromEntries(texts.map((text) => [text.split(' ')[1], Number.parseInt(text, 10)]));
}

async function find(page: Page, words: string) {
  await page.getByLabel('Find documents').fill(words);
  await page.keyboard.press('Enter');
}

// The two corpora share Redis and a worker, and each test goes on from the one before.
describe('two corpora on a fleet', { timeout: 180_000 }, () => {
  let corpora: Record<(typeof KINDS)[number], Awaited<ReturnType<typeof startSink>>>;
  let worker: Started | undefined;

  beforeAll(async () => {
    const places = [join(scratchFolder(), `the mill's $HOME "corpus"`), `s3://${await minio.createBucket()}/mill`];
    const [folder, s3] = await Promise.all(places.map((to) => startSink(to)));
    corpora = { 'a folder': folder, S3: s3 };
  });

  test.for(KINDS)('an empty corpus on %s begins with commands that work as they are pasted', async (kind, context) => {
    const page = await openPage(context, corpora[kind].url);
    await shows(page, 'Status', 'Idle');
    expect(await page.locator('main > :first-child h2').textContent()).toBe('This corpus is empty');
    expect(await page.content()).not.toContain(PASSWORD);
    expect(await (await fetch(`${corpora[kind].url}/api/overview`)).text()).not.toContain(PASSWORD);

    const cwd = dirname(listFile([`${mixed.origin}/script`]));
    await paste(panel(page, 'This corpus is empty').locator('figure').last(), shellEnv, cwd);
    if (!worker) await shows(page, 'Status', 'No worker is running');
    worker ??= start(['worker', '--tabs', '0'], { env });
    await shows(page, 'Runs', 'complete');
    expect(await panel(page, 'This corpus is empty').count()).toBe(0);

    // What a page says stays text.
    await panel(page, 'Recent changes').getByRole('link', { name: '/script' }).click();
    expect(await page.locator('.markdown').textContent()).toContain('<img src=x onerror=');
    expect(await page.locator('.title').textContent()).toBe(SCRIPT_TITLE);
    expect(await page.locator('main :is(script, img)').count()).toBe(0);
    expect(await page.evaluate('window.attacked')).toBeUndefined();
  });

  test.for(KINDS)(
    'every failed or skipped URL on %s is listed by reason and host, with a cure',
    async (kind, context) => {
      const paths = (count: number) => Array.from({ length: count }, (_, index) => `/${'long-'.repeat(30)}${index}'s`);
      const locked = await editableSite(Object.fromEntries(paths(4).map((path) => [path, 403])));
      const bare = await editableSite({}, '127.0.0.2');
      const [forbidden, missing] = [paths(4).map(locked.url), [...paths(22).map(bare.url), locked.url('/missing')]];
      await corpora[kind].ingest([...forbidden, ...missing, `${mixed.origin}/image`, 'no url here', 'nor here']);

      const page = await openPage(context, corpora[kind].url);
      await page.locator('.figures').getByRole('link', { name: '27', exact: true }).click();
      await shows(page, 'Run', 'more failed than --max-failed allows');
      expect(await page.locator('.run .badge').textContent()).toBe('failed');
      await shows(page, 'Sources', '2 malformed lines');
      await shows(page, 'skipped as unsupported-content', `${mixed.origin}/image`);
      await shows(page, 'failed as forbidden', 'Check the credentials');
      const notFound = panel(page, 'failed as not-found');
      await notFound.getByRole('button', { name: 'Show more' }).click();
      expect((await textsOf(notFound.locator('.urls a'), 23)).sort()).toEqual(missing.sort());
      if (kind === 'a folder') await expectAccessible(page);

      await notFound.getByRole('link', { name: `${new URL(locked.origin).host} 1` }).click();
      const onHost = await textsOf(page.locator('.urls a'), 5);
      expect(onHost.sort()).toEqual([...forbidden, locked.url('/missing')].sort());

      for (const [index, path] of paths(4).entries()) locked.pages.set(path, article(`Unlocked ${index}`));
      await paste(panel(page, 'failed as forbidden'), shellEnv);
      await page.getByRole('link', { name: 'Overview' }).click();
      await page.locator('.run', { hasText: /complete.*retry/ }).waitFor();
      expect(await shownOutcomes(page)).toEqual({ added: 4 });
    },
  );

  test.for(KINDS)("all of an old run's changes on %s have their diff or their reason", async (kind, context) => {
    const { url, ingest } = corpora[kind];
    const site = await editableSite(numbered(16));
    const urls = [...site.pages.keys()].map(site.url);
    const edit = (index: number, speed: string) =>
      site.pages.set(`/${index}`, article(`Page ${index}`).replace('a hundred', speed));
    const again = () => ingest(urls, { name: 'notes' });
    await again();
    for (let index = 0; index < 15; index++) edit(index, 'ninety');
    site.pages.delete('/15');
    const { run } = await again();
    edit(3, 'eighty');
    await again();
    // These push the run out of the overview.
    await Promise.all(Array.from({ length: 7 }, (_, index) => ingest([site.url(`/missing/${index}`)])));

    const page = await openPage(context, url);
    await page.getByRole('link', { name: 'All runs' }).click();
    await panel(page, 'All runs').getByRole('link', { name: run }).click();
    const rows = panel(page, 'Changes').getByRole('listitem');
    const texts = await textsOf(rows, 16);
    expect(texts.filter((text) => text.startsWith('changed'))).toHaveLength(15);
    expect(texts).toContain(`removed ${site.url('/15')} not-found: HTTP 404`);
    for (const path of ['/3', '/14']) {
      const row = rows.filter({ hasText: site.url(path) });
      await row.locator('summary').click();
      expect(await textsOf(row.locator('ins mark'), 1)).toEqual(['ninety']);
      expect(await row.locator('del').textContent()).toContain('about a hundred turns');
    }
    if (kind === 'a folder') await expectAccessible(page);

    await rows
      .filter({ hasText: site.url('/3') })
      .getByRole('link', { name: 'The document' })
      .click();
    await textsOf(panel(page, 'History').locator('summary'), 2);
    await panel(page, 'History').locator('summary').first().click();
    expect(await textsOf(page.locator('.diff mark'), 2)).toEqual(['ninety', 'eighty']);
  });

  test.for(KINDS)(
    'documents on %s are found by title, URL, redirect and host, and Back works',
    async (kind, context) => {
      const pages = { '/sql-create': article('CREATE TABLE'), '/old': redirect(301, '/new'), '/new': article('Weirs') };
      const site = await editableSite(pages, '127.0.0.3');
      await corpora[kind].ingest(['/sql-create', '/old', '/lost'].map(site.url));
      const page = await openPage(context, corpora[kind].url);
      const found = panel(page, 'Documents').locator('strong');

      await find(page, 'create table');
      expect(await textsOf(found, 1)).toEqual(['CREATE TABLE']);
      await find(page, site.url('/old'));
      await found.getByText('Weirs').click();
      await shows(page, 'Document', `${site.url('/old')} leads to ${site.url('/new')}`);
      await page.reload();
      await shows(page, 'As it is stored', 'These notes on Weirs');
      if (kind === 'a folder') await expectAccessible(page);
      await page.goBack();
      await page.goBack();
      await shows(page, 'Documents', 'CREATE TABLE');
      expect(await page.getByLabel('Find documents').inputValue()).toBe('create table');

      await page.getByRole('navigation').getByRole('link', { name: 'Documents' }).click();
      await panel(page, 'Hosts')
        .getByRole('link', { name: new URL(site.origin).host })
        .click();
      expect((await textsOf(found, 2)).sort()).toEqual(['CREATE TABLE', 'Weirs']);
      if (kind === 'a folder') await expectAccessible(page);
      await find(page, 'sql-cre');
      expect(await textsOf(found, 1)).toEqual(['CREATE TABLE']);
      await find(page, site.url('/lost'));
      await found.getByText('see why').click();
      await shows(page, 'Document', /not-found.*Correct the source/);
    },
  );

  test.for(KINDS)("a failing host is named with its cure on %s, and not on the other's page", async (kind, context) => {
    const [own, other] = [corpora[kind], corpora[kind === 'S3' ? 'a folder' : 'S3']];
    const [page, othersPage] = await Promise.all([openPage(context, own.url), openPage(context, other.url)]);
    const [busy, slow] = await Promise.all([editableSite(), editableSite()]);
    let isBusy = true;
    for (const path of Object.keys(numbered(30))) {
      busy.pages.set(path, (_, response) => response.writeHead(isBusy ? 429 : 404, { 'retry-after': '2' }).end());
    }
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    slow.pages.set('/', (_, response) => released.then(() => response.writeHead(404).end()));

    const runs = [own.ingest([...busy.pages.keys()].map(busy.url)), other.ingest([slow.url('/')])];
    await shows(page, 'Status', `${new URL(busy.origin).host} asks for fewer requests`);
    await shows(page, 'Status', /429.*Lower --host-rate/);
    await shows(page, 'Throttled hosts', 'Lower --host-rate');
    await shows(othersPage, 'Status', 'Nothing is held up');
    await shows(othersPage, 'Status', 'Hosts 0 in line');
    await shows(othersPage, 'Throttled hosts', 'No host is paused');
    isBusy = false;
    release();
    await Promise.all(runs);

    const port = await freePort();
    const ending = own.ingest([...busy.pages.keys()].map((path) => `http://127.0.0.4:${port}${path}`));
    await shows(page, 'Status', new RegExp(`127.0.0.4:${port} is failing.*Check the port and the firewall`));
    const revived = createServer((_, response) => response.writeHead(404).end()).listen(port, '127.0.0.4');
    context.onTestFinished(() => revived.close().closeAllConnections());
    await ending;
  });

  test('a failed tick and a stopped producer are warnings, with the last time', async (context) => {
    const gone = await editableSite();
    const producer = start(['producer'], { env });
    const pages = await Promise.all(
      KINDS.map(async (kind, index) => {
        const task = ['--cron', '*/2 * * * * *', '--to', corpora[kind].to, gone.url('/sitemap.xml')];
        await pagemill(['schedule', 'add', `news-${index}`, ...task], { env });
        return openPage(context, corpora[kind].url);
      }),
    );
    for (const [index, page] of pages.entries()) {
      await shows(page, 'Status', `The schedule news-${index} went wrong`);
      await shows(page, 'Schedules', /last .*\d\d:\d\d · failed/);
    }
    await producer.kill('SIGTERM');
    for (const page of pages) {
      await shows(page, 'Schedules', 'no producer is running');
      await shows(page, 'Status', 'No producer is running');
    }
    await expectAccessible(pages[0]);
  });

  test('a run is followed live, by a page that outlives its sink and by a server beside the fleet', async (context) => {
    const { to, sink, url, ingest } = corpora['a folder'];
    const server = await startServer([], env, to);
    const [page, served] = await Promise.all([
      openPage(context, url),
      openPage(context, `${server.url}/?token=${TOKEN}`),
    ]);
    await shows(served, 'Workers', '1 live');
    const ending = ingest(urlList(mixed, 60).split('\n'), { hostRate: 10 });
    for (const each of [page, served]) {
      await shows(each, 'Status', 'Host limits are the bottleneck');
      await shows(each, 'Runs', /\/s · \d+s left/);
    }
    await ending;
    await until(async () => (await shownOutcomes(served)).added === 60);
    await shows(served, 'Slowest hosts', /127\.0\.0/);
    expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(/^process_resident_memory_bytes \d+/m);
    const { documents } = (await server.call('/api/overview')).body;

    await sink.kill('SIGTERM');
    await page.getByText('The process ended').waitFor();
    await shows(served, 'Status', 'No sink is running');
    await shows(served, 'Status', /^pagemill sink --to .* --redis /);
    expect((await server.call('/api/overview')).body).toMatchObject({ documents, verdict: { stalled: true } });

    const next = await startSink(to, new URL(url).port);
    await page.getByRole('status').getByText('Live').waitFor();
    await shows(page, 'Recent changes', new URL(mixed.origin).host);
    expect(await shownOutcomes(page)).toEqual({ added: 60 });
    await next.sink.kill('SIGKILL');
    await page.getByRole('alert').getByText('The server doesn’t answer').waitFor();
  });
});

test('under a server that holds the corpus, the command to paste asks that server', async (context) => {
  const server = await startServer(['--allow-private', '--tabs', '0']);
  const site = await editableSite({ '/': 403 });
  const { run } = await server.finish('/api/runs', { urls: [site.url('/')] });
  const page = await openPage(context, `${server.url}/?token=${TOKEN}#/runs/${run}`);
  site.pages.set('/', article('Weirs'));
  const retry = JSON.parse(/{.*}/.exec(await paste(panel(page, 'failed as forbidden'), shellEnv))?.[0] ?? '');
  expect((await server.call(`/api/runs/${retry.run}/wait`)).body).toMatchObject({ kind: 'retry', added: 1 });

  expect((await server.call('/api/changes/1')).body).toMatchObject({ after: { metadata: { title: 'Weirs' } } });
  expect(await server.call('/api/changes/2')).toMatchObject({ status: 404, body: { error: { code: 'no-change' } } });
  expect((await server.call('/api/changes/first')).status).toBe(400);
});

test('ingest --port leaves its final figures on the page when it exits', async (context) => {
  const site = await editableSite(numbered(3));
  const flags = ['--to', scratchFolder(), '--port', '0', '--allow-private', '--timeout', '90s', '--json'];
  let page: Page | undefined;
  site.pages.set('/last', async (_, response) => {
    await shows(await until(() => page), 'Runs', 'running');
    response.writeHead(404).end();
  });
  const ingest = start(['ingest', '-', ...flags], { input: [...site.pages.keys()].map(site.url).join('\n') });
  page = await openPage(context, (await ingest.logged(ADDRESS))[0]);

  const { code, stdout } = await ingest.finished;
  await page.getByRole('status').getByText('Ended').waitFor();
  expect([code, JSON.parse(stdout)]).toMatchObject([3, { added: 3, failed: 1 }]);
  expect(await shownOutcomes(page)).toEqual({ added: 3, failed: 1 });
  await shows(page, 'Failures', site.url('/last'));
});
