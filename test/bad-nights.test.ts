import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { ingest, refresh, retry } from '../apps/cli/src/index.js';
import notices from './fixtures/notices.json' with { type: 'json' };
import { cleanUp, pagemill, scratchFolder } from './support/cli.js';
import { DAY, withClock } from './support/clock.js';
import { closeSites, editableSite, listFile, numbered, redirect } from './support/editable-site.js';
import { ingested } from './support/ingested.js';
import { essay, essays, paragraph } from './support/prose.js';
import { article, serve } from './support/site.js';
import { feed, filesIn, storedDocuments, storedPaths } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

const CONFIRMED = { confirmChanges: ['127.0.0.1'] };
const held = (count: number) => ({ changed: 0, added: 0, removed: 0, failures: { 'change-held': { count } } });

function notice(name: keyof typeof notices, page: number) {
  return notices[name]
    .replaceAll('{the real title}', `Page ${page}`)
    .replace(/\{the first.*?\}/, paragraph(`Page ${page} 0`))
    .replace(/\{a number.*?\}/, `${Math.random()}`.slice(2));
}

describe.concurrent('a bad night', () => {
  it.each(Object.keys(notices))('of the %s notice leaves 40 documents and their validators alone', async (name) => {
    const pages = essays(40);
    const { site, news, again } = await ingested(pages);
    for (let page = 0; page < 40; page++) site.pages.set(`/${page}`, notice(name, page));
    expect(await again()).toMatchObject({ failed: 40, ok: false });
    for (const [path, page] of Object.entries(pages)) site.pages.set(path, page);
    expect(await again()).toMatchObject({ unchanged: 40, ok: true });
    expect(site.requests.at(-1).headers['if-none-match']).toBeDefined();
    expect(news()).toEqual([]);
  });

  it.each([
    ['as long as the pages', (page) => essay('Back soon', { more: `<p>Reference ${page}f3a, for /${page}.</p>` })],
    ['under each own title', (page) => essay(`Page ${page}`, { seed: 'notice' })],
    [
      'in Japanese',
      (page) =>
        article(
          'お知らせ',
          `<p>${'ただいまメンテナンス中です。ご不便をおかけしますが、しばらくお待ちください。'.repeat(20)}${page}</p>`,
        ),
    ],
  ])('is told by evidence when the notice is %s', async (_, noticeFor) => {
    const { site, here, to, again } = await ingested(essays(20));
    for (const page of [3, 17]) site.pages.set(`/${page}`, noticeFor(page));
    const summary = await again();
    expect(summary).toMatchObject({ ...held(2), unchanged: 18 });
    expect(filesIn(to).filter((path) => path.includes('/deferred/'))).toEqual([]);
    // Alone, it would pass for a rewrite.
    site.pages.set('/3', essay('Page 3'));
    expect(await retry(here)).toMatchObject({ ...held(1), unchanged: 1 });
    site.pages.set('/17', essay('Relaunched'));
    expect(await again()).toMatchObject({ changed: 1, ok: true });
  });

  it.each([
    ['a notice for each', (page) => `/notice?from=/${page}`],
    ['one notice', () => '/notice'],
  ])('of redirects to %s keeps 40 and adds none', async (_, targetOf) => {
    const { site, here, news, again } = await ingested(essays(40));
    for (let page = 0; page < 40; page++) {
      site.pages.set(`/${page}`, redirect(301, targetOf(page))).set(targetOf(page), notice('suspended', page));
    }
    expect(await again()).toMatchObject(held(40));
    expect(await retry(here)).toMatchObject(held(40));
    expect(news()).toEqual([]);
  });

  it.each([
    ['the same on each page', () => ''],
    ['with a reference number', (page) => `Reference ${page}f3a.`],
  ])("inside the site's own long template, %s, leaves every document alone", async (_, referenceOf) => {
    const framed = (text: string) => essay('The mill shop', { more: `<p>${text}</p>` });
    const own = (page: number) => `${paragraph(`${page} a`)} ${paragraph(`${page} b`)}`;
    const pages = [0, 1, 2, 3];
    const { site, news, again } = await ingested(
      Object.fromEntries(pages.map((page) => [`/${page}`, framed(own(page))])),
    );
    for (const page of pages) site.pages.set(`/${page}`, framed(`This item can't be shown now. ${referenceOf(page)}`));
    expect(await again()).toMatchObject(held(4));
    for (const page of pages) site.pages.set(`/${page}`, framed(own(page + 10)));
    expect([news(), (await again()).changed]).toEqual([[], 4]);
  });

  it("of a notice that repeats each short page's title and path leaves them alone", async () => {
    const titles = [0, 1, 2].map((page) => paragraph(`title ${page}`).split(' ').slice(1, 11).join(' '));
    const pathOf = (title: string) => `/${title.split(' ').reverse().join('-')}`;
    const { site, again } = await ingested(
      Object.fromEntries(titles.map((title) => [pathOf(title), essay(title, { paragraphs: 1 })])),
    );
    for (const title of titles) {
      const text = `We are sorry, but “${title}” can't be shown at present. Please try ${pathOf(title)} again later.`;
      site.pages.set(pathOf(title), article(title, `<p>${text}</p>`));
    }
    expect(await again()).toMatchObject(held(3));
  });

  it('after another leaves a crawl whole, though it prunes', async () => {
    const paths = Object.keys(essays(2));
    const site = await editableSite({
      '/': essay('Home', { more: paths.map((path) => `<a href="${path}">On</a>`).join(' ') }),
      ...essays(2),
    });
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true, hostRate: 0 };
    await ingest(site.url('/'), { ...here, crawl: true });
    for (const name of ['maintenance', 'parked'] as const) {
      for (const path of ['/', ...paths]) site.pages.set(path, notice(name, 0));
      expect(await refresh({ ...here, prune: true })).toMatchObject(held(1));
      expect(await refresh(here)).toMatchObject(held(3));
    }
    expect(feed(here.to, 3)).toEqual([]);
  });

  it('is judged whole when its run is stopped and resumed', async () => {
    const { site, news, again } = await ingested(essays(3));
    const stop = new AbortController();
    site.pages.set('/0', essay('Back soon')).set('/1', essay('Page 1', { more: '<p>News.</p>' }));
    site.pages.set('/2', () => {});
    const options = { hostConcurrency: 1 };
    const { run } = await again({ ...options, signal: stop.signal, onChange: () => stop.abort() });
    site.pages.set('/2', essay('Back soon'));
    expect(await again(options)).toMatchObject({ ...held(2), run, changed: 1 });
    expect(news()).toEqual(['changed /1']);
  });

  it('of redirects to the home page is held until it is confirmed', async () => {
    const { site, to, again } = await ingested(essays(4));
    for (const path of ['/1', '/2', '/3']) site.pages.set(path, redirect(301, '/0'));
    expect(await again()).toMatchObject(held(3));
    expect(await again(CONFIRMED)).toMatchObject({ removed: 3, ok: true });
    expect(storedPaths(to)).toEqual(['/0']);
  });

  it('names the flag that accepts it', async () => {
    const { site, to } = await ingested(essays(3));
    for (const page of [0, 1, 2]) site.pages.set(`/${page}`, notice('teaser', page));
    const { code, stderr } = await pagemill(['refresh', '--to', to, '--allow-private']);
    const [advice] = /--confirm-changes \S+/.exec(stderr);
    const confirmed = await pagemill(['refresh', '--to', to, '--allow-private', '--json', ...advice.split(' ')]);
    expect([code, confirmed.code, JSON.parse(confirmed.stdout).changed]).toEqual([3, 0, 3]);
  });

  it.each([
    ['a paragraph is added to', (page) => essay(`Page ${page}`, { more: `<p>${paragraph('new')}</p>` })],
    ['new words replace', (page) => essay(`New ${page}`)],
    ['half is cut from', (page) => essay(`Page ${page}`, { paragraphs: 3 })],
  ])('is not when %s every page', async (_, edit) => {
    const { site, to, again } = await ingested(essays(20));
    for (let page = 0; page < 20; page++) site.pages.set(`/${page}`, edit(page));
    expect(await again()).toMatchObject({ changed: 20, ok: true });
    expect(storedDocuments(to).size).toBe(20);
  });
});

it('holds the removals when 300 hosts of 8 documents all answer 404, or disallow everything', async () => {
  let night = '';
  const handler = ({ url }, response) => {
    if (url === '/robots.txt') return response.end(night === 'robots' ? 'User-agent: *\nDisallow: /' : '');
    return night ? response.writeHead(404).end() : response.setHeader('content-type', 'text/html').end(article(url));
  };
  const sites = await Promise.all(Array.from({ length: 300 }, () => serve(handler)));
  onTestFinished(async () => void (await Promise.all(sites.map((site) => site.close()))));
  const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true, hostRate: 0 };
  await ingest(listFile(sites.flatMap(({ origin }) => Object.keys(numbered(8)).map((path) => origin + path))), here);
  for (night of ['not-found', 'robots']) {
    const examples = expect.arrayContaining([expect.objectContaining({ message: expect.stringContaining(night) })]);
    expect(await refresh(here)).toMatchObject({ removed: 0, failures: { 'removal-held': { count: 2400, examples } } });
  }
}, 180_000);

describe('over time', () => {
  it('accepts a page that shrank on its own when a run a day later finds the same', async () => {
    const { site, again } = await ingested(essays(10));
    site.pages.set('/0', notice('teaser', 0)).set('/1', notice('maintenance', 1));
    expect(await again()).toMatchObject(held(2));
    expect(await withClock(DAY / 2, again)).toMatchObject(held(2));
    site.pages.set('/1', notice('parked', 1));
    expect(await withClock(DAY, again)).toMatchObject({ changed: 1, failed: 1 });
  });

  it('does not accept a whole site of teasers, however long they last', async () => {
    const { site, again } = await ingested(essays(10));
    for (let page = 0; page < 10; page++) site.pages.set(`/${page}`, notice('teaser', page));
    await again();
    expect(await withClock(3 * DAY, again)).toMatchObject(held(10));
  });

  it('takes its order from the log after a run whose clock was a year fast', async () => {
    const { site, here, to, again } = await withClock(365 * DAY, () => ingested({ ...essays(3), '/3': 403 }));
    site.pages
      .set('/0', essay('Page 0', { more: '<p>News.</p>' }))
      .set('/1', 404)
      .set('/2', 401)
      .set('/3', essay('Three'));
    const summary = await again();
    expect(summary).toMatchObject({ changed: 1, removed: 1, failed: 1, added: 1 });
    const { runs } = JSON.parse((await pagemill(['status', '--to', to, '--json'])).stdout);
    expect(runs[0].run).toBe(summary.run);
    site.asked();
    await retry(here);
    expect(site.asked()).toEqual(['/2']);
  });

  it('fetches every page in full within 30 days, a few each day', async () => {
    const { site, again } = await ingested(essays(56, 1));
    const days = new Map<string, number>();
    for (let day = 4; day <= 28; day += 4) {
      const before = site.requests.length;
      await withClock(day * DAY, again);
      const full = site.requests
        .slice(before)
        .filter(({ url, headers }) => /\d$/.test(url) && !headers['if-none-match']);
      expect(full.length).toBeLessThan(28);
      for (const { url } of full) days.set(url, (days.get(url) ?? 0) + 1);
    }
    expect([...days.values()]).toEqual(Array(56).fill(1));
  });

  it('distrusts a host whose ETag has hidden an edit', async () => {
    let edition = 1;
    const site = await editableSite({
      '/a': ({ headers }, response) => {
        if (headers['if-none-match']) return response.writeHead(304).end();
        return response.writeHead(200, { etag: '"1"', 'content-type': 'text/html' }).end(article(`Edition ${edition}`));
      },
    });
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true, hostRate: 0 };
    await ingest(listFile([site.url('/a')]), here);
    edition++;
    expect(await refresh(here)).toMatchObject({ unchanged: 1 });
    expect(await withClock(30 * DAY, () => refresh(here))).toMatchObject({
      changed: 1,
      problems: [expect.stringContaining('under the same ETag')],
    });
    edition++;
    expect(await withClock(30 * DAY, () => refresh(here))).toMatchObject({ changed: 1, problems: [] });
    expect(feed(here.to)).toEqual(['added /a', 'changed /a', 'changed /a']);
  });

  it('skips a page that was removed as gone, until it is back, and fails one that never was there', async () => {
    const { site, again } = await ingested({ ...essays(3), '/never': 404 });
    site.pages.set('/0', 410);
    expect(await again()).toMatchObject({ removed: 1, failed: 1 });
    expect(await again()).toMatchObject({
      skips: { 'still-gone': 1 },
      failures: { 'not-found': { count: 1 } },
      failed: 1,
    });
    site.pages.set('/0', essay('Page 0'));
    expect(await again()).toMatchObject({ added: 1, skipped: 0 });
  });
});
