import { join } from 'node:path';
import Firecrawl from '@mendable/firecrawl-js';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cleanUp, pagemill, scratchFolder, start, until } from './support/cli.js';
import {
  closeSites,
  type EditableSite,
  editableSite,
  linking,
  listFile,
  numbered,
  redirect,
  sitemap,
} from './support/editable-site.js';
import { type Server, startServer, TOKEN } from './support/server.js';
import { startRedis } from './support/services.js';
import { article } from './support/site.js';
import { urlsOn, watchedHost } from './support/watched-host.js';

const redis = await startRedis();
const SECRET = 'whsec_c2FjayBvZiBmbG91ciBmb3IgdGVzdHM=';
const env = { PAGEMILL_WEBHOOK_SECRET: SECRET, PAGEMILL_ALLOW_PRIVATE: '1' };
const pace = ['--host-rate', '0', '--sites', listFile(['127.0.10.2: { host-rate: 8 }'], 'sites.yaml')];

afterAll(async () => {
  await Promise.all([cleanUp(), closeSites()]);
  await redis.stop();
});

async function onFleet() {
  const to = join(scratchFolder(), 'corpus');
  await Promise.all([
    start(['sink', '--to', to, '--port', '0', '--redis', redis.url], { env }).logged(/sink ready/),
    start(['worker', '--redis', redis.url], { env }).logged(/worker ready/),
  ]);
  return startServer([...pace, '--redis', redis.url], env, to);
}

describe.each([
  ['by itself', () => startServer(pace, env)],
  ['on a fleet', onFleet],
])('pagemill serve, %s', (_, open) => {
  let server: Server;
  let firecrawl: Firecrawl;
  beforeAll(async () => {
    server = await open();
    firecrawl = new Firecrawl({ apiKey: TOKEN, apiUrl: server.url });
  });

  async function all(path: string) {
    const items = [];
    for (let cursor = ''; ; ) {
      const { body } = await server.call(path + cursor);
      items.push(...body.items);
      if (!body.next) return items;
      cursor = `&cursor=${body.next}`;
    }
  }

  it.concurrent('converts a URL through its redirects, and names the reason when it cannot', async () => {
    const site = await editableSite({ '/old': redirect(301, '/new'), '/new': linking('Weirs', '/next'), '/busy': 503 });
    const { body } = await server.call('/api/convert', { url: site.url('/old'), include: ['text', 'outlinks'] });
    expect(body).toMatchObject({
      url: site.url('/new'),
      requestedUrl: site.url('/old'),
      redirected: true,
      markdown: expect.stringMatching(/^# Weirs\n/),
      text: expect.stringMatching(/^Weirs\n/),
      outlinks: expect.arrayContaining([site.url('/next')]),
      metadata: { title: 'Weirs' },
    });
    for (const [path, code] of [
      ['/missing', 'not-found'],
      ['/busy', 'server-error'],
    ]) {
      expect(await server.call('/api/convert', { url: site.url(path) })).toMatchObject({
        status: 422,
        body: { error: { code } },
      });
    }
    expect(site.asked()).toEqual(['/old', '/new', '/missing', '/busy']);
  });

  it.concurrent('converts uploaded bytes', async () => {
    const init = {
      body: article('Sluices', '<p>See <a href="/gates">the gates</a> at dawn.</p><p id="x">Not this.</p>'),
      headers: { 'content-type': 'text/html' },
    };
    const { body } = await server.call('/api/convert/bytes?url=https://mill.example/a&excludeSelector=%23x', {}, init);
    expect(body.markdown).toBe('# Sluices\n\nSee [the gates](https://mill.example/gates) at dawn.');
  });

  it.concurrent('runs a list, shows what lies behind its numbers, and retries its failures', async () => {
    const site = await editableSite(
      { ...numbered(5), '/short': redirect(301, '/4'), '/shut': 403, '/barred': 403 },
      '127.0.3.1',
    );
    const host = new URL(site.origin).host;
    const urls = ['/0', '/1', '/2', '/3', '/short', '/shut', '/barred'].map(site.url);
    const { run, ...summary } = await server.finish('/api/runs', { urls, name: 'mill', tags: { tenant: ['acme'] } });
    expect(summary).toMatchObject({ state: 'complete', added: 5, failed: 2 });

    expect((await all(`/api/runs/${run}/outcomes?limit=2`)).map(({ url }) => url).sort()).toEqual(urls.toSorted());
    expect(await all(`/api/runs/${run}/outcomes?reason=forbidden&host=127.0.3.1`)).toHaveLength(2);
    expect(await all(`/api/runs/${run}/outcomes?host=other.example`)).toEqual([]);
    expect(await all(`/api/runs/${run}/reasons?`)).toMatchObject([
      {
        outcome: 'failed',
        reason: 'forbidden',
        count: 2,
        cure: expect.stringContaining('credentials'),
        hosts: [{ host, count: 2 }],
      },
    ]);
    expect(await all(`/api/runs/${run}/changes?limit=2`)).toHaveLength(5);
    expect(await all(`/api/documents?host=${host}&limit=2`)).toHaveLength(5);
    expect(await all(`/api/documents?host=${host}&q=PAGE+/3`)).toMatchObject([
      { url: site.url('/3'), title: 'Page 3' },
    ]);
    expect(await all('/api/hosts?limit=1')).toContainEqual({ host, documents: 5 });
    expect((await server.call(`/api/documents/read?url=${site.url('/short')}`)).body.url).toBe(site.url('/4'));
    expect(await server.call(`/api/documents/read?url=${site.url('/shut')}`)).toMatchObject({
      status: 404,
      body: { error: { code: 'no-document', message: expect.stringContaining('forbidden') } },
    });

    const chunked = new Set();
    let feed = { cursor: 0, more: true };
    while (feed.more) {
      feed = (await server.call(`/api/chunks?meta=tenant=acme&limit=2&since=${feed.cursor}`)).body;
      for (const { type, url } of feed.items) if (type === 'chunk') chunked.add(url);
    }
    expect([...chunked].sort()).toEqual(['/0', '/1', '/2', '/3', '/4'].map(site.url));

    site.pages.set('/shut', article('Open again'));
    expect(await server.finish(`/api/runs/${run}/retry`, {})).toMatchObject({ total: 2, added: 1, failed: 1 });
    site.pages.set('/0', article('Page 0').replace('two days', 'three days'));
    expect(await server.finish('/api/refresh', { sources: ['mill'] })).toMatchObject({ changed: 1 });
    const changes = (await server.call(`/api/changes?source=mill&since=${feed.cursor}`)).body.items;
    expect(changes.map(({ change, url }) => `${change} ${url}`)).toEqual([
      `added ${site.url('/shut')}`,
      `changed ${site.url('/0')}`,
    ]);
    expect(await all(`/api/documents/history?url=${site.url('/0')}`)).toMatchObject([
      { until: changes[1].seq, markdown: expect.stringContaining('two days') },
    ]);
    expect((await all('/api/runs?limit=1')).map((each) => each.run)).toContain(run);
  });

  it.concurrent("posts a run's end to its webhook, signed, until it is taken", async () => {
    const posts = [];
    const site = await editableSite({
      '/a': article('Hooked'),
      '/hook': async (request, response) => {
        const body = Buffer.concat(await request.toArray()).toString();
        response.writeHead(posts.push({ body, headers: request.headers }) < 2 ? 503 : 204).end();
      },
    });
    const { run } = await server.finish('/api/runs', { urls: [site.url('/a')], webhook: site.url('/hook') });
    const { body, headers } = await until(() => posts[1]);
    const event = new Webhook(SECRET).verify(body, headers);
    expect(event).toMatchObject({ type: 'run.ended', summary: { run, added: 1 } });
    const [{ seq }] = (await server.call(`/api/runs/${run}/changes`)).body.items;
    expect(event.cursor).toBeGreaterThanOrEqual(seq);
  });

  it.concurrent("keeps pages and runs together within a host's limits", async () => {
    const host = await watchedHost(1);
    const urls = urlsOn([host], 24);
    const [summary, ...pages] = await Promise.all([
      server.finish('/api/runs', { urls: urls.slice(12) }),
      ...urls.slice(0, 12).map((url) => server.call('/api/convert', { url })),
    ]);
    await host.close();
    expect(summary.added).toBe(12);
    expect(pages.map(({ body }) => body.metadata.title)).toEqual(urls.slice(0, 12).map((_, index) => `Page /${index}`));
    expect(host.busiestSecond()).toBeLessThanOrEqual(8);
    expect(host.mostAtOnce()).toBeLessThanOrEqual(2);
  });

  it.concurrent("answers Firecrawl's scrape and map", async () => {
    const site = await editableSite({ '/': linking('Home', '/linked', 'https://other.example/') });
    site.pages.set('/sitemap.xml', sitemap([site.url('/mapped')]));
    expect(await firecrawl.scrape(site.origin, { formats: ['markdown', { type: 'html' }, 'links'] })).toMatchObject({
      markdown: expect.stringMatching(/^# Home/),
      html: expect.stringContaining('<h1>Home</h1>'),
      links: expect.arrayContaining([site.url('/linked'), 'https://other.example/']),
      metadata: { title: 'Home', statusCode: 200, url: site.url('/') },
    });
    expect((await firecrawl.scrape(site.origin, { onlyMainContent: false })).markdown).toContain('All rights reserved');
    await expect(firecrawl.scrape(site.url('/missing'))).rejects.toMatchObject({ code: 'not-found' });
    expect((await firecrawl.map(site.origin)).links.map(({ url }) => url)).toEqual(
      ['/', '/linked', '/mapped'].map(site.url),
    );
    expect((await firecrawl.map(site.origin, { sitemap: 'skip', search: 'link' })).links).toMatchObject([
      { url: site.url('/linked') },
    ]);
  });

  it.concurrent("answers Firecrawl's crawl, whose pages then refresh", async () => {
    const site = await editableSite({
      '/robots.txt': 'User-agent: *\nDisallow: /docs/private',
      '/docs/': linking('Docs', '/docs/a', '/docs/v1/old', '/docs/missing', '/docs/private', '/blog'),
      '/docs/a': article('A'),
      '/docs/v1/old': article('Old'),
      '/blog': article('Blog'),
    });
    const job = await firecrawl.crawl(site.url('/docs/'), { excludePaths: ['v1/.*'], pollInterval: 1 });
    expect(job).toMatchObject({ status: 'completed', completed: 2, total: 2 });
    expect(job.data.map(({ metadata }) => metadata.title)).toEqual(['Docs', 'A']);
    expect(await firecrawl.getCrawlErrors(job.id)).toMatchObject({
      errors: [{ url: site.url('/docs/missing'), code: 'not-found' }],
      robotsBlocked: [site.url('/docs/private')],
    });
    expect(await server.finish('/api/refresh', { sources: [site.url('/docs/')] })).toMatchObject({ unchanged: 2 });
  });

  it.concurrent("answers Firecrawl's batch in pages, and cancels one", async () => {
    const site = await editableSite({ ...numbered(105), '/twin': article('Page 0'), '/mute': () => {} });
    const urls = [...Object.keys(numbered(105)), '/twin'].map(site.url);
    const { id, invalidURLs } = await firecrawl.startBatchScrape([...urls, '/etc/passwd']);
    expect(invalidURLs).toEqual(['/etc/passwd']);
    await server.call(`/api/runs/${id}/wait?seconds=60`);
    expect((await firecrawl.getBatchScrapeStatus(id, { autoPaginate: false })).data).toHaveLength(100);
    const { data, ...job } = await firecrawl.getBatchScrapeStatus(id);
    expect(job).toMatchObject({ status: 'completed', completed: 106 });
    expect(data.map(({ metadata }) => metadata.sourceURL).sort()).toEqual(urls.toSorted());

    const stuck = await firecrawl.startBatchScrape([site.url('/mute')], { options: { timeout: 80_000 } });
    expect(await firecrawl.cancelBatchScrape(stuck.id)).toBe(true);
    expect((await firecrawl.getBatchScrapeStatus(stuck.id)).status).toBe('cancelled');
    await expect(firecrawl.getCrawlStatus('no-such-job')).rejects.toMatchObject({ status: 404 });
  });
});

describe.concurrent('the guards of pagemill serve', () => {
  let server: Server;
  let site: EditableSite;
  beforeAll(async () => {
    [server, site] = await Promise.all([
      startServer(['--max-input', '1kB'], { MILL_KEY: 'flour' }),
      editableSite(numbered(1)),
    ]);
  });
  const statusOf = async (path: string, init?: RequestInit) =>
    (await fetch(server.url + path, { redirect: 'manual', ...init })).status;

  it('ask for the token on every route but health and metrics', async () => {
    const { paths } = (await server.call('/api/openapi.json')).body;
    const operations = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method, path]),
    );
    expect(operations).toContainEqual(['post', '/api/runs/{run}/cancel']);
    const others = ['/', '/main.js', '/api/overview', '/api/events', '/mcp', '/v2/crawl/x'].map((path) => [
      'get',
      path,
    ]);
    for (const [method, path] of [...operations, ...others, ['post', '/v2/scrape']]) {
      expect(await statusOf(path, { method, headers: { authorization: 'Bearer another' } }), path).toBe(401);
    }
    for (const path of ['/healthz', '/readyz', '/metrics']) expect(await statusOf(path)).toBe(200);
  });

  it('make a token where none is set, with a link whose cookie can only read', async () => {
    const own = start(['serve', '--to', join(scratchFolder(), 'corpus'), '--port', '0']);
    const [, link, origin, token] = await own.logged(/Dashboard: ((http:\/\/127\.0\.0\.1:\d+)\/\?token=(\S{32}))\n/);
    const cookie = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie');
    expect(cookie).toMatch(/HttpOnly/);
    expect(cookie).not.toContain(token);
    const headers = { cookie: cookie.split(';')[0] };
    expect((await fetch(`${origin}/api/overview`, { headers })).status).toBe(200);
    expect((await fetch(`${origin}/api/refresh`, { headers, method: 'POST' })).status).toBe(401);
    expect((await own.kill('SIGTERM')).code).toBe(0);
  });

  it.each([
    ['/api/runs', { sources: ['package.json'] }, 'http or https'],
    ['/api/runs', { sources: ['-'] }, 'http or https'],
    ['/api/runs', { sources: ['s3://bucket/list.txt'] }, 'http or https'],
    ['/api/convert', { url: 'file:///package.json' }, 'http or https'],
    ['/api/refresh', { to: 'elsewhere' }, 'to is not supported'],
    ['/api/refresh', { sites: {} }, 'sites is not supported'],
    ['/api/convert', { url: 'SITE', allowPrivate: true }, 'allowPrivate is not supported'],
    ['/api/convert', { url: 'SITE', browser: 'program' }, 'browser is not supported'],
    ['/api/convert', { url: 'SITE', headers: { Key: 'Bearer $MILL_KEY' } }, 'environment variable'],
    ['/api/runs', { sources: ['SITE'], headers: { Key: { env: 'MILL_KEY' } } }, 'environment variable'],
    ['/v2/crawl', { url: 'SITE', scrapeOptions: { headers: { Key: '$MILL_KEY' } } }, 'environment variable'],
    ['/api/runs', { urls: ['SITE'], hostRate: 0 }, 'may not go past'],
    ['/api/refresh', { hostConcurrency: 3 }, 'may not go past'],
    ['/api/convert', { url: 'SITE', ignoreRobots: true }, 'not supported'],
    ['/api/runs', { urls: ['SITE'], ignoreRobots: true }, 'whoever starts the server'],
    ['/v2/scrape', { url: 'SITE', formats: ['screenshot'] }, 'formats.0: only markdown'],
    ['/v2/scrape', { url: 'SITE', mobile: true }, 'mobile: only false'],
    ['/v2/crawl', { url: 'SITE', prompt: 'docs' }, 'prompt is not supported'],
    ['/v2/crawl', { url: 'SITE', includePaths: ['(a+)+'] }, 'may use only'],
  ])('refuse %s %j', async (path, body, message) => {
    const answer = await server.call(path, JSON.parse(JSON.stringify(body).replace('SITE', site.url('/0'))));
    expect(answer.status).toBe(400);
    expect(JSON.stringify(answer.body)).toContain(message);
  });

  it('keep pages, sources and webhooks behind the address guard', async () => {
    expect((await server.call('/api/convert', { url: site.url('/0') })).body.error.code).toBe('private-address');
    expect((await server.call('/v2/map', { url: site.origin })).body.code).toBe('private-address');
    const summary = await server.finish('/api/runs', { urls: [site.url('/0')], webhook: site.url('/hook') });
    expect(summary.failures).toMatchObject({ 'private-address': { count: 1 } });
    await server.process.logged(/webhook .* was not delivered: .*private address/);
    expect(site.requests).toEqual([]);
  });

  it("let no run's id lead out of the runs", async () => {
    expect((await server.call('/api/runs/..%2F..%2Fmanifest/outcomes')).body.error.code).toBe('no-run');
  });

  it('answer 413 to a body or a list over its limit, and 400 to one that is no JSON', async () => {
    const urls = Array(100_001).fill('http://127.0.0.1/');
    expect((await server.call('/api/runs', { urls })).status).toBe(413);
    expect((await server.call('/api/convert', { url: 'x'.repeat(2 ** 20) })).status).toBe(413);
    const streamed = { body: new Blob(['x'.repeat(2000)]).stream(), duplex: 'half' };
    for (const init of [{ body: 'x'.repeat(2000) }, streamed]) {
      expect((await server.call('/api/convert/bytes', {}, init)).body.error.code).toBe('too-large');
    }
    expect((await server.call('/api/convert', {}, { body: '{' })).body.error.code).toBe('invalid-json');
  });
});

describe.concurrent('a run of the command', () => {
  it('posts to its webhook before it exits, and a dry run does not', async () => {
    const site = await editableSite({ '/a': article('A'), '/hook': 200 });
    const args = ['ingest', site.url('/a'), '--to', join(scratchFolder(), 'corpus'), '--webhook', site.url('/hook')];
    await pagemill([...args, '--dry-run'], { env });
    expect(site.asked()).not.toContain('/hook');
    expect((await pagemill(args, { env })).code).toBe(0);
    expect(site.asked().filter((path) => path === '/hook')).toHaveLength(1);
  });

  it('goes on when a server that was killed starts again', async () => {
    const site = await editableSite({ '/a': article('A'), '/b': () => {} });
    const first = await startServer(['--host-rate', '0'], env);
    const { run } = (await first.call('/api/runs', { urls: ['/a', '/b'].map(site.url) })).body;
    await until(async () => (await first.call(`/api/runs/${run}/outcomes`)).body.items.length === 1);
    await first.process.kill();
    site.pages.set('/b', article('B'));
    const second = await startServer(['--host-rate', '0'], env, first.to);
    expect((await second.call(`/api/runs/${run}/wait?seconds=60`)).body).toMatchObject({ state: 'complete', added: 2 });
  });
});
