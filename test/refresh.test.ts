import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { ingest, refresh, remove, retry } from '../apps/cli/src/index.js';
import { cleanUp, pagemill, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, linking, listFile, numbered, redirect, sitemap } from './support/editable-site.js';
import { ingested } from './support/ingested.js';
import { article } from './support/site.js';
import { filesIn, storedDocuments, storedPaths } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

describe.concurrent('refresh', () => {
  it('asks conditionally, finds new pages, and needs only the corpus', async () => {
    const { site, list, here, news, again } = await ingested(numbered(4), ['/0', '/1']);
    const file = listFile([site.url('/3')]);
    await ingest(file, { ...here, hostRate: 0 });
    rmSync(file);
    site.pages.set('/1', article('Page one, revised'));
    list(['/0', '/1', '/2']);
    expect(await again()).toMatchObject({ total: 4, unchanged: 2, changed: 1, added: 1, ok: true });
    expect(news().sort()).toEqual(['added /2', 'added /3', 'changed /1']);
    expect(site.requests.findLast(({ url }) => url === '/0').headers['if-none-match']).toBeDefined();
  });

  it('sees no change in a new nonce, advert or tracking parameter, but sees a price', async () => {
    const page = (nonce: string, price: string) =>
      article('Flour').replace(
        '</article>',
        `<p>A sack of our wholemeal flour costs ${price} at <a href="/shop?utm_campaign=${nonce}">the mill shop</a>, which is open daily.</p></article>
        <aside class="advert"><a href="https://ads.example/${nonce}">Offer ${nonce}</a></aside><script nonce="${nonce}">track("${nonce}")</script>`,
      );
    const { site, again } = await ingested({ '/flour': page('a1', '$19') });
    site.pages.set('/flour', page('b2', '$19'));
    expect(await again()).toMatchObject({ unchanged: 1 });
    site.pages.set('/flour', page('b2', '$91'));
    expect(await again()).toMatchObject({ changed: 1 });
  });

  it('bypasses the validators once for new options, and keeps those options', async () => {
    const { site, here, to, again } = await ingested(numbered(1));
    expect(await ingest(site.url('/sitemap.xml'), { ...here, hostRate: 0, selector: 'footer' })).toMatchObject({
      changed: 1,
    });
    expect(await again()).toMatchObject({ unchanged: 1 });
    expect(site.requests.filter(({ url }) => url === '/0').map(({ headers }) => 'if-none-match' in headers)).toEqual([
      false,
      false,
      true,
    ]);
    expect(storedDocuments(to).get(site.url('/0')).text).toContain('All rights reserved');
  });

  it('removes what is gone or withdrawn, and keeps what merely fails', async () => {
    const { site, to, news, again } = await ingested(numbered(9));
    const challenge =
      '<html><head><title>Just a moment...</title><meta name="robots" content="noindex"></head><body>Enable JavaScript and cookies to continue</body></html>';
    const noindex = article('Two').replace('<head>', '<head><meta name="robots" content="noindex">');
    const cut = (_, response) =>
      response.writeHead(200, { 'content-length': 9999 }).write(article('Cut'), () => response.destroy());
    [404, 410, noindex, article('Three'), 403, 500, challenge, cut, redirect(302, '/0')].forEach((answer, index) => {
      site.pages.set(`/${index}`, answer);
    });
    site.pages.set('/robots.txt', 'User-agent: *\nDisallow: /3');
    const summary = await again();
    expect(summary).toMatchObject({ total: 9, removed: 4, failed: 4, skips: { 'temporary-redirect': 1 } });
    expect(Object.keys(summary.failures).sort()).toEqual(['bot-challenge', 'forbidden', 'server-error', 'truncated']);
    expect(news().sort()).toEqual(['removed /0', 'removed /1', 'removed /2', 'removed /3']);
    expect(storedPaths(to)).toEqual(['/4', '/5', '/6', '/7', '/8']);
  });

  it('removes nothing while robots.txt is failing', async () => {
    const { site, news, again } = await ingested(numbered(1));
    site.pages.set('/robots.txt', 500);
    expect(await again()).toMatchObject({ removed: 0, failures: { 'robots-unavailable': { count: 1 } } });
    expect([news(), site.asked()]).toEqual([[], ['/sitemap.xml']]);
  });

  it('holds a mass removal until it is confirmed', async () => {
    const { site, to, again } = await ingested(numbered(54));
    for (let index = 0; index < 11; index++) site.pages.delete(`/${index}`);
    expect(await again()).toMatchObject({ removed: 0, failures: { 'removal-held': { count: 11 } }, ok: false });
    expect(storedDocuments(to).size).toBe(54);
    expect(await again({ confirmRemovals: ['127.0.0.1'] })).toMatchObject({ removed: 11, failed: 0 });
  });

  it.each([
    [55, 11],
    [10, 7],
    [2, 2],
  ])('lets a host of %i documents lose %i', async (size, gone) => {
    const { site, again } = await ingested(numbered(size));
    for (let index = 0; index < gone; index++) site.pages.delete(`/${index}`);
    expect(await again()).toMatchObject({ removed: gone, failed: 0 });
  });

  it('says what would change in a dry run, and touches nothing', async () => {
    const { site, to } = await ingested(numbered(2));
    site.pages.set('/0', article('New')).delete('/1');
    const state = () => filesIn(to).map((path) => [path, statSync(path).mtimeMs]);
    const before = state();
    const { stdout } = await pagemill(['refresh', '--to', to, '--allow-private', '--dry-run']);
    expect(stdout).toBe(`changed ${site.url('/0')}\nremoved ${site.url('/1')}\n`);
    const asJson = await pagemill(['refresh', '--to', to, '--allow-private', '--dry-run', '--json']);
    expect(JSON.parse(asJson.stdout)).toMatchObject({
      changed: 1,
      dryRun: true,
      changes: [
        { change: 'changed', url: site.url('/0') },
        { change: 'removed', url: site.url('/1') },
      ],
    });
    expect(state()).toEqual(before);
  });

  it('ends at its deadline, and starts the next run with what was left', async () => {
    const { site, again } = await ingested(numbered(6), undefined, { hostConcurrency: 1 });
    const page = site.pages.get('/2');
    site.pages.set('/2', () => {});
    expect(await again({ deadlineMs: 2500 })).toMatchObject({
      state: 'incomplete',
      stopped: 'deadline',
      unchanged: 2,
      skips: { deadline: 4 },
    });
    site.pages.set('/2', page);
    site.asked();
    await again();
    expect(site.asked().filter((path) => path !== '/sitemap.xml')).toEqual(['/2', '/3', '/4', '/5', '/0', '/1']);
  });

  it('expires a document that has not answered well for long enough', async () => {
    const { site, news, again } = await ingested(numbered(2));
    site.pages.set('/1', 403);
    expect(await again({ expireAfterMs: 3600_000 })).toMatchObject({ failed: 1, removed: 0 });
    await sleep(20);
    expect(await again({ expireAfterMs: 10 })).toMatchObject({ total: 2, unchanged: 1, removed: 1, failed: 0 });
    expect(news()).toEqual(['removed /1']);
  });

  it('goes on following a site after its first page is ingested alone', async () => {
    const site = await editableSite({ '/': linking('Home', '/0'), ...numbered(2) });
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true, hostRate: 0 };
    await ingest(site.origin, { ...here, crawl: true });
    expect(await ingest(site.origin, { ...here, prune: true })).toMatchObject({ total: 1, unchanged: 1, ok: true });
    site.pages.set('/', linking('Home', '/0', '/1'));
    expect(await refresh(here)).toMatchObject({ total: 3, added: 1, ok: true });
  });

  it("keeps a host's recorded headers when its other options are replaced", async () => {
    vi.stubEnv('MILL_KEY', 'k');
    const { site, again } = await ingested(numbered(1), undefined, {
      sites: { '127.0.0.1': { headers: { 'X-Key': '$MILL_KEY' } } },
    });
    await again({ sites: { '127.0.0.1': { userAgent: 'millbot' } } });
    expect(site.requests.at(-1).headers).toMatchObject({ 'x-key': 'k', 'user-agent': 'millbot' });
  });

  it('reaches the pages of a crawl that lie behind a 304, and their new links', async () => {
    const site = await editableSite({
      '/': linking('Home', '/a'),
      '/a': linking('A', '/b'),
      '/b': article('B'),
      '/c': article('C'),
    });
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true };
    await ingest(site.url('/'), { ...here, crawl: true, hostRate: 0 });
    site.pages.set('/b', linking('B', '/c'));
    expect(await refresh(here)).toMatchObject({ total: 4, unchanged: 3, added: 1 });
    site.pages.set('/a', article('A'));
    expect(await refresh(here)).toMatchObject({ total: 4, removed: 0 });
    site.pages.set('/a', 403);
    expect(await refresh({ ...here, prune: true })).toMatchObject({ failed: 1, removed: 0 });
    site.pages.set('/a', article('A'));
    expect(await refresh({ ...here, prune: true })).toMatchObject({ unchanged: 2, removed: 2 });
    expect(storedPaths(here.to)).toEqual(['/', '/a']);
  });
});

describe.concurrent('redirects', () => {
  it('moves a document as one outcome, and follows it when it moves again', async () => {
    const { site, to, news, again } = await ingested({ '/a': article('A') });
    site.pages.set('/a', redirect(301, '/b')).set('/b', article('A'));
    expect(await again()).toMatchObject({ total: 1, added: 1, removed: 0 });
    expect(await again()).toMatchObject({ total: 1, unchanged: 1 });
    expect(site.asked().filter((path) => path !== '/sitemap.xml')).toEqual(['/a', '/b', '/a', '/b']);
    site.pages.set('/a', redirect(308, '/c')).set('/c', article('A'));
    await again();
    expect(news()).toEqual(['added /b', 'removed /a', 'added /c', 'removed /b']);
    site.pages.delete('/a');
    expect(await again()).toMatchObject({ removed: 1 });
    expect(storedPaths(to)).toEqual([]);
  });

  it('moves a document whose new URL is in the sitemap too', async () => {
    const { site, list, to, again } = await ingested({ '/a': article('A') });
    site.pages.set('/a', redirect(301, '/b')).set('/b', article('A'));
    list(['/b']);
    expect(await again()).toMatchObject({ total: 2, added: 1, failed: 0 });
    expect(storedPaths(to)).toEqual(['/b']);
  });

  it('moves a document back when its URL stops redirecting, unless another URL still leads there', async () => {
    const { site, to, again } = await ingested(
      { '/a': redirect(301, '/c'), '/b': redirect(301, '/c'), '/c': article('C') },
      ['/a', '/b'],
    );
    site.pages.set('/a', article('A'));
    await again();
    expect(storedPaths(to)).toEqual(['/a', '/c']);
    site.pages.set('/b', article('B'));
    expect(await again()).toMatchObject({ total: 2, added: 1, unchanged: 1 });
    expect(storedPaths(to)).toEqual(['/a', '/b']);
  });

  it('keeps the old document while the new place fails', async () => {
    const { site, news, again } = await ingested({ '/a': article('A') });
    site.pages.set('/a', redirect(301, '/b')).set('/b', 403);
    expect(await again()).toMatchObject({ failed: 1 });
    expect(news()).toEqual([]);
  });

  it.each([
    ['its home page', '/0'],
    ['a new notice', '/notice'],
  ])('loses nothing when a site sends every page to %s', async (_, target) => {
    const { site, to, again } = await ingested(numbered(5));
    site.pages.set('/notice', article('Back soon'));
    for (const path of ['/1', '/2', '/3', '/4']) site.pages.set(path, redirect(301, target));
    await again();
    await again();
    expect(storedPaths(to).filter((path) => path !== '/notice')).toEqual(['/0', '/1', '/2', '/3', '/4']);
  });

  it.each([
    ['the same notice at a URL for each', (path) => `/notice?from=${path}`, article('Back soon')],
    [
      'one page that is not to be indexed',
      () => '/notice',
      article('Back soon').replace('<head>', '<head><meta name="robots" content="noindex">'),
    ],
    ['one page that is gone', () => '/notice', 404],
    ['one image', () => '/notice', (_, response) => response.setHeader('content-type', 'image/png').end('png')],
  ])('keeps every document that redirects to %s', async (_, targetOf, answer) => {
    const { site, to, again } = await ingested(numbered(3));
    for (const path of ['/0', '/1', '/2'])
      site.pages.set(path, redirect(301, targetOf(path))).set(targetOf(path), answer);
    await again();
    await again();
    expect(storedPaths(to)).toEqual(expect.arrayContaining(['/0', '/1', '/2']));
  });

  it('lets pages that were merged into one expire', async () => {
    const { site, to, again } = await ingested(numbered(3));
    site.pages.set('/0', redirect(301, '/1')).set('/1', redirect(301, '/2'));
    await sleep(20);
    expect(await again({ expireAfterMs: 10 })).toMatchObject({ total: 3, unchanged: 1, removed: 2 });
    expect(storedPaths(to)).toEqual(['/2']);
  });

  it('gives an outcome to each of 9,000 URLs that redirect to the next', async () => {
    const paths = Array.from({ length: 9000 }, (_, index) => `/${index}`);
    const site = await editableSite(
      Object.fromEntries(paths.map((path, index) => [path, redirect(301, `/${index + 1}`)])),
    );
    site.pages.set('/8999', article('The end'));
    const options = { to: join(scratchFolder(), 'c'), allowPrivate: true, hostRate: 0, hostConcurrency: 8 };
    const { total, added, skipped, failed } = await ingest(listFile(paths.map(site.url)), options);
    expect([total, added, skipped + failed]).toEqual([9000, 1, 8999]);
  });

  it('fails every URL of a loop, and every URL that leads to a failure', async () => {
    const site = await editableSite({
      '/a': redirect(302, '/b'),
      '/b': redirect(302, '/a'),
      '/self': redirect(301, '/self'),
      '/c': redirect(302, '/login'),
      '/d': redirect(302, '/login'),
      '/login': 401,
    });
    const summary = await ingest(listFile(['/a', '/b', '/self', '/c', '/d'].map(site.url)), {
      to: join(scratchFolder(), 'c'),
      allowPrivate: true,
      hostRate: 0,
    });
    expect(summary).toMatchObject({
      total: 5,
      failures: { 'too-many-redirects': { count: 3 }, unauthorized: { count: 2 } },
    });
  });
});

describe.concurrent('--prune', () => {
  it('removes a URL that left its source, unless another source has it', async () => {
    const { site, list, here, to, again } = await ingested(numbered(3));
    await ingest(listFile([site.url('/2')]), { ...here, hostRate: 0 });
    list(['/0']);
    expect(await again()).toMatchObject({ total: 3, removed: 0 });
    expect(await ingest(site.url('/sitemap.xml'), { ...here, hostRate: 0, prune: true })).toMatchObject({
      total: 2,
      removed: 1,
    });
    expect(await again({ prune: true })).toMatchObject({ total: 2, unchanged: 2 });
    expect(storedPaths(to)).toEqual(['/0', '/2']);
  });

  it.each([
    ['is missing', () => 404],
    ['is empty', () => sitemap([])],
    ['is cut off', (site) => sitemap([site.url('/0'), site.url('/1')]).slice(0, -30)],
    ['is a maintenance page', () => article('Back soon')],
    [
      'has a corrupt child',
      (site) =>
        `<?xml version="1.0"?><sitemapindex><sitemap><loc>${site.url('/good.xml')}</loc></sitemap><sitemap><loc>${site.url('/bad.xml')}</loc></sitemap></sitemapindex>`,
    ],
  ])('removes nothing, and still refreshes, when the sitemap %s', async (_, answer) => {
    const { site, news, again } = await ingested(numbered(3));
    site.pages
      .set('/sitemap.xml', answer(site))
      .set('/good.xml', sitemap([site.url('/0')]))
      .set('/bad.xml', '<?xml version="1.0"?><urlset><url><lo');
    const summary = await again({ prune: true });
    expect(summary).toMatchObject({ total: 3, unchanged: 3, ok: false });
    expect([news(), summary.problems.length]).toEqual([[], 1]);
  });

  it('keeps a document that its source has come to list directly, even while that URL fails', async () => {
    const { site, list, to, again } = await ingested(
      { '/old': redirect(301, '/new'), '/new': article('New'), '/a': article('A') },
      ['/old', '/a'],
    );
    list(['/new', '/a']);
    site.pages.set('/new', 403);
    expect(await again({ prune: true })).toMatchObject({ failed: 1, removed: 0 });
    list(['/a']);
    await again({ prune: true });
    expect(storedPaths(to)).toEqual(['/a']);
  });

  it('prunes a crawl that links to a page that robots.txt keeps out', async () => {
    const site = await editableSite({
      '/robots.txt': 'User-agent: *\nDisallow: /login',
      '/': linking('Home', '/login', '/a'),
      '/a': article('A'),
    });
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true };
    await ingest(site.origin, { ...here, crawl: true, hostRate: 0 });
    site.pages.set('/', linking('Home', '/login'));
    expect(await refresh({ ...here, prune: true })).toMatchObject({ removed: 1, problems: [] });
  });

  it('refreshes the other sources while one stalls', async () => {
    const { site, here, again } = await ingested(numbered(2));
    const other = await editableSite(numbered(1), '127.0.0.2');
    other.pages.set('/sitemap.xml', sitemap([other.url('/0')]));
    await ingest(other.url('/sitemap.xml'), { ...here, hostRate: 0 });
    site.pages.set('/sitemap.xml', () => {});
    expect(await again({ prune: true, deadlineMs: 3000 })).toMatchObject({
      stopped: 'deadline',
      unchanged: 1,
      removed: 0,
    });
  });

  it('holds a mass prune, and still knows of it when it is confirmed', async () => {
    const { list, again } = await ingested(numbered(20));
    list(['/0']);
    expect(await again({ prune: true })).toMatchObject({ removed: 0, failed: 19 });
    expect(await again({ prune: true, confirmRemovals: ['127.0.0.1'] })).toMatchObject({ removed: 19 });
    expect(await again()).toMatchObject({ total: 1 });
  });
});

describe.concurrent('remove and retry', () => {
  it('keeps a removed URL out until it is let back', async () => {
    const { site, here, news, again } = await ingested(numbered(2));
    expect(await remove({ ...here, urls: [site.url('/1#top')] })).toMatchObject({ removed: 1 });
    expect(await again()).toMatchObject({ unchanged: 1, skips: { excluded: 1 } });
    expect(site.asked()).not.toContain('/1');
    await remove({ ...here, urls: [site.url('/1')], undo: true });
    await again();
    expect(news()).toEqual(['removed /1', 'added /1']);
  });

  it('leaves the page that a removed URL merely redirects to', async () => {
    const { site, here, to } = await ingested({ '/old': redirect(301, '/'), '/': article('Home') });
    expect(await remove({ ...here, urls: [site.url('/old')] })).toMatchObject({
      removed: 0,
      problems: [expect.stringContaining('no document')],
    });
    expect(storedPaths(to)).toEqual(['/']);
  });

  it('removes a whole host, past the guard', async () => {
    const { site, here, to, again } = await ingested(numbered(15));
    const { code } = await pagemill(['remove', '--host', new URL(site.origin).host, '--to', here.to]);
    await again();
    expect([code, storedPaths(to)]).toEqual([0, []]);
  });

  it('removes a source, and those of its documents that no other source has', async () => {
    const { site, here, to, again } = await ingested(numbered(3));
    await ingest(listFile([site.url('/2')]), { ...here, hostRate: 0, name: 'kept' });
    await expect(remove({ ...here, sources: ['typo'] })).rejects.toThrow(/no source named typo.*kept/);
    expect(await remove({ ...here, sources: [site.url('/sitemap.xml')] })).toMatchObject({ removed: 2 });
    expect(await again()).toMatchObject({ total: 1 });
    expect(storedPaths(to)).toEqual(['/2']);
  });

  it("retries the last run's failures, by reason or host", async () => {
    const { site, here, to } = await ingested({ '/0': article('Zero'), '/1': 403, '/2': 404, '/3': 404 });
    for (const path of ['/1', '/2', '/3']) site.pages.set(path, article(path));
    expect(await retry({ ...here, host: 'example.com' })).toMatchObject({ total: 0 });
    expect(await retry({ ...here, reason: 'forbidden' })).toMatchObject({ total: 1, added: 1 });
    expect(await retry(here)).toMatchObject({ total: 2, added: 2 });
    expect(await retry(here)).toMatchObject({ total: 0 });
    expect([site.asked().sort(), storedDocuments(to).size]).toEqual([['/1', '/2', '/3'], 4]);
  });
});

it('writes exactly what changed in a refresh of 10,000 pages, and loses nothing else', async () => {
  const sites = await Promise.all(
    Array.from({ length: 20 }, (_, index) => editableSite(numbered(500), `127.0.0.${index + 1}`)),
  );
  const to = join(scratchFolder(), 'corpus');
  const list = listFile(sites.flatMap((site) => [...site.pages.keys()].map(site.url)));
  expect((await pagemill(['ingest', list, '--to', to, '--allow-private', '--host-rate', '0'])).code).toBe(0);
  const written = () => new Map(filesIn(join(to, 'docs')).map((path) => [path, statSync(path).mtimeMs]));
  const before = written();
  const expected = [];
  for (const [index, site] of sites.entries()) {
    for (let page = 0; page < 5; page++) {
      site.pages.set(`/${page}`, article(`Revised ${page}`)).set(`/${page + 10}`, index % 2 ? 503 : 403);
      expected.push(`changed ${site.url(`/${page}`)}`);
      if (index % 2 && site.pages.delete(`/${page + 20}`)) expected.push(`removed ${site.url(`/${page + 20}`)}`);
    }
  }
  const { stdout } = await pagemill(['refresh', '--to', to, '--allow-private', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ total: 10_000, changed: 100, removed: 50, failed: 100, unchanged: 9750 });
  const changes = (await pagemill(['changes', '--since', '10000', '--to', to])).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(changes.map(({ change, url }) => `${change} ${url}`).sort()).toEqual(expected.sort());
  const after = written();
  const touched = [...before.keys()].filter((path) => after.get(path) !== before.get(path));
  expect(touched.sort()).toEqual(changes.map(({ key }) => join(to, key)).sort());
  expect(after.size).toBe(9950);
}, 180_000);
