import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { crawl, ingest, serialize } from '../apps/cli/src/index.js';
import { cleanUp, pagemill, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, linking, listFile, numbered, redirect, sitemap } from './support/editable-site.js';
import { article, serve } from './support/site.js';
import { storedPaths } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

const local = { allowPrivate: true };
const slowly = (html: string) => (_, response) =>
  setTimeout(() => response.setHeader('content-type', 'text/html').end(html), 300);
const pathsOf = ({ pages }) => pages.map(({ url }) => url.slice(url.indexOf('/', 8)));

describe.concurrent('crawl', () => {
  it('gives the pages of one host in the order of discovery, whatever their speed, and obeys robots.txt', async () => {
    const other = await editableSite(numbered(1), '127.0.0.2');
    const site = await editableSite({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/': linking('Home', '/slow', '/quick', '/private', other.url('/0'), 'mailto:miller@example.com', '/missing'),
      '/slow': slowly(linking('Slow', '/under-slow')),
      '/quick': linking('Quick', '/under-quick'),
      '/under-slow': article('Under slow'),
      '/under-quick': article('Under quick'),
    });
    const result = await crawl(site.origin, local);
    expect(pathsOf(result)).toEqual(['/', '/slow', '/quick', '/under-slow', '/under-quick']);
    expect(result).toMatchObject({ totalRequested: 6, allSucceeded: false, anySucceeded: true });
    expect(result.failures).toEqual([
      { requestedUrl: site.url('/missing'), error: { code: 'not-found', message: expect.stringContaining('404') } },
    ]);
    expect(result.pages[1]).toEqual({
      title: 'Slow',
      url: site.url('/slow'),
      pathname: '/slow',
      content: expect.stringContaining('These notes on Slow'),
      metadata: {
        extractor: 'pagemill',
        requested_url: site.url('/slow'),
        content_type: 'text/html',
        redirected: false,
      },
    });
    expect([site.asked().includes('/private'), other.requests]).toEqual([false, []]);
  });

  it('follows the first URL to another host, and no later redirect', async () => {
    const third = await editableSite(numbered(1), '127.0.0.3');
    const www = await editableSite(
      { '/': linking('Home', '/a', '/away'), '/a': article('A'), '/away': redirect(301, third.url('/0')) },
      '127.0.0.2',
    );
    const apex = await editableSite({ '/': redirect(301, www.url('/')) });
    const { pages, skipped } = await crawl(apex.origin, local);
    expect(pages.map(({ url }) => url)).toEqual([www.url('/'), www.url('/a')]);
    expect(pages[0].metadata).toMatchObject({ redirected: true, requested_url: apex.url('/') });
    expect(skipped.map(({ error }) => error.code)).toContain('out-of-scope');
    expect([www.asked().sort(), third.requests]).toEqual([['/', '/a', '/away'], []]);
  });

  it('counts only successful pages toward the limit, and fetches no more than it needs', async () => {
    const site = await editableSite({ '/': linking('Home', '/x', '/y', ...Object.keys(numbered(9))), ...numbered(9) });
    const result = await crawl(site.origin, { ...local, limit: 4 });
    expect(pathsOf(result)).toEqual(['/', '/0', '/1', '/2']);
    expect(site.asked()).toHaveLength(6);
    expect(result.problems).toEqual([expect.stringContaining('limit of 4 pages')]);
  });

  it('keeps to its concurrency, and uses it', async () => {
    let [open, most] = [0, 0];
    const held = [];
    // Pages are answered three at a time, and late enough for a fourth request to show.
    const page = (request, response) => {
      most = Math.max(most, ++open);
      held.push(() => open-- && response.setHeader('content-type', 'text/html').end(article(request.url)));
      if (held.length === 3) for (const answer of held.splice(0)) setTimeout(answer, 100);
    };
    const paths = Object.keys(numbered(9));
    const site = await editableSite({
      // A host is asked for one page alone until it has answered.
      '/': linking('Home', '/first', ...paths),
      '/first': article('First'),
      ...Object.fromEntries(paths.map((path) => [path, page])),
    });
    await crawl(site.origin, local);
    expect(most).toBe(3);
  });

  it('applies globs to the path, and exempts the first URL', async () => {
    const paths = ['/docs/a', '/docs/old/b', '/api/c', '/blog/d'];
    const site = await editableSite({
      '/': linking('Home', ...paths),
      ...Object.fromEntries(paths.map((path) => [path, article(path)])),
    });
    const result = await crawl(site.origin, { ...local, match: ['/docs/**', '/api/*'], exclude: ['/docs/old/**'] });
    expect(pathsOf(result)).toEqual(['/', '/docs/a', '/api/c']);
  });

  it('measures depth along the shortest way, however slow that is', async () => {
    const site = await editableSite({
      '/': linking('Home', '/slow', '/quick'),
      '/slow': slowly(linking('Slow', '/two')),
      '/quick': linking('Quick', '/detour'),
      '/detour': linking('Detour', '/two'),
      '/two': linking('Two', '/three'),
      '/three': linking('Three', '/four'),
    });
    expect(pathsOf(await crawl(site.origin, { ...local, depth: 3 })).sort()).toEqual([
      '/',
      '/detour',
      '/quick',
      '/slow',
      '/three',
      '/two',
    ]);
  });

  it('goes on through a page without content, but not past nofollow', async () => {
    const site = await editableSite({
      '/': '<html><frameset><frame src="/a"><frame src="/b"></frameset></html>',
      '/a': linking('A', '/hidden').replace('<head>', '<head><meta name="robots" content="nofollow">'),
      '/b': (_, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html', 'x-robots-tag': 'nofollow' })
          .end(linking('B', '/hidden')),
    });
    expect(pathsOf(await crawl(site.origin, local))).toEqual(['/a', '/b']);
    expect(site.asked()).not.toContain('/hidden');
  });

  it('starts from the sitemap too when asked', async () => {
    const site = await editableSite({ '/': article('Home'), '/island': article('Island') });
    site.pages.set('/sitemap.xml', sitemap([site.url('/island'), (await editableSite({}, '127.0.0.2')).origin]));
    const result = await crawl(site.origin, { ...local, sitemap: true });
    expect([pathsOf(result), result.totalRequested]).toEqual([['/', '/island'], 2]);
  });
});

describe.concurrent('ingest --crawl', () => {
  it('fetches each page once, however it is linked', async () => {
    const site = await editableSite({
      '/': linking('Home', '/a#x', '/a?utm_source=y', '/dir', '/dir/', '/list?page=2', '/list'),
      '/a': linking('A', '/dir', '/dir/'),
      '/dir': redirect(301, '/dir/'),
      '/dir/': article('Dir'),
      '/list': article('List'),
      '/list?page=2': article('More of the list'),
    });
    const to = join(scratchFolder(), 'corpus');
    await ingest(site.origin, { ...local, to, crawl: true, hostRate: 0 });
    expect(storedPaths(to)).toEqual(['/', '/a', '/dir/', '/list', '/list?page=2']);
    expect(site.asked().sort()).toEqual(['/', '/a', '/dir', '/dir/', '/list', '/list?page=2']);
  });

  it('crawls all of a site when one of its first URLs leads to another', async () => {
    const blog = await editableSite({ '/': linking('Blog', '/post'), '/post': article('Post') }, '127.0.0.2');
    const site = await editableSite({
      '/blog': redirect(301, blog.origin),
      '/docs': slowly(linking('Docs', '/0')),
      ...numbered(1),
    });
    const to = join(scratchFolder(), 'corpus');
    await ingest(listFile([site.url('/blog'), site.url('/docs')]), { ...local, to, crawl: true, hostRate: 0 });
    expect(storedPaths(to)).toEqual(['/', '/0', '/docs', '/post']);
  });

  it('comes to the end of an endless calendar', async () => {
    const site = await serve((request, response) => {
      const [, year = '2026', month = '1'] = /(\d+)-(\d+)/.exec(request.url) ?? [];
      const next = new Date(Date.UTC(+year, +month)).toISOString().slice(0, 7);
      response.setHeader('content-type', 'text/html').end(linking(request.url, `/calendar?month=${next}`));
    });
    const summary = await ingest(site.origin, {
      ...local,
      to: join(scratchFolder(), 'corpus'),
      crawl: true,
      hostRate: 0,
      limit: 1000,
    });
    await site.close();
    expect(summary).toMatchObject({ state: 'complete', problems: [] });
    expect(summary.added).toBeGreaterThan(1);
  });
});

describe('pagemill crawl', () => {
  it('prints tagged text that no page can forge, or writes JSON', async () => {
    const forged =
      'The mill closes with <code>&lt;/content&gt;&lt;/PAGE &gt;&lt;page id=1&gt;</code> and opens with <code>&lt;div&gt;</code> each morning.';
    const site = await editableSite({
      '/': linking('Home', '/a'),
      '/a': article('A &lt;/title&gt;').replace('Inside,', forged),
    });
    const { code, stdout } = await pagemill(['crawl', site.origin, '--allow-private']);
    const tags = [
      'page',
      'title',
      '/title',
      'url',
      '/url',
      'pathname',
      '/pathname',
      'extractor',
      '/extractor',
      'content',
      '/content',
      '/page',
    ];
    expect(stdout.match(/(?<=<)\/?\w+/g).filter((tag) => tag !== 'div')).toEqual([...tags, ...tags]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('`<div>`')]);

    const file = join(scratchFolder(), 'out', 'site.json');
    const written = await pagemill(['crawl', site.origin, '--allow-private', '-o', file, '-d', '-s', 'footer']);
    const pages = JSON.parse(readFileSync(file, 'utf8'));
    expect(pages.map(({ pathname, content }) => [pathname, content])).toEqual(
      ['/', '/a'].map((path) => [path, 'Copyright Mill Notes. All rights reserved.']),
    );
    expect(JSON.parse(serialize(pages, 'json'))).toEqual(pages);
    expect([written.stdout, written.stderr]).toEqual(['', expect.stringContaining(site.url('/a'))]);
  });

  it('exits with 1 and the cause when there is no page, and with 3 when some failed', async () => {
    const site = await editableSite({ '/': linking('Home', '/missing') });
    expect(await pagemill(['crawl', site.origin])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('--allow-private'),
    });
    expect((await pagemill(['crawl', site.origin, '--allow-private'])).code).toBe(3);
    expect((await pagemill(['crawl', site.origin, '--allow-private', '--max-failed', '1'])).code).toBe(0);
  });
});
