import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { crawl, fetchPage, ingest, refresh } from '../apps/cli/src/index.js';
import { FolderStore } from '../libs/corpus/src/stores/folder.js';
import { withRedis } from './support/audit.js';
import { cleanUp, pagemill, scratchFolder, start } from './support/cli.js';
import { listFile } from './support/editable-site.js';
import { startRedis } from './support/services.js';
import { article, type Site, serve } from './support/site.js';
import { filesIn, storedPaths } from './support/stored.js';

const SECRET = 'c00kie-s3cret';
const sites: Site[] = [];

afterAll(() => Promise.all([cleanUp(), ...sites.map((site) => site.close())]));

/** Ways to turn away a client that has no cookie, by the first part of the path. */
const GATES = {
  self: (path) => [302, { location: path }],
  refresh: (path) => [200, { refresh: `0; url=${path}?in`, 'content-type': 'text/html' }],
  shared: () => [302, { location: '/check' }],
  late: (path) => [302, { location: `/set?back=${path}`, 'set-cookie': [] }],
};

/** Each page's cookie names that page, which shows where it has come from. */
async function gatedSite() {
  const state = { edition: 'first', strays: [] as string[] };
  const site = await serve(({ url = '', headers }, response) => {
    const [path, query] = url.split('?');
    const owner = headers.cookie?.split(`${SECRET}:`)[1];
    const grant = (page) => ({ 'set-cookie': `pass=${SECRET}:${page}; Path=/` });
    if (path === '/check') return response.writeHead(302, { location: owner ?? '/lost' }).end();
    if (path === '/set') return response.writeHead(302, { location: query.slice(5), ...grant(query.slice(5)) }).end();
    if (owner && owner !== path) state.strays.push(url);
    const gate = GATES[path.split('/')[1]];
    if (!gate && path !== '/open') return response.writeHead(404).end();
    if (gate && owner !== path) {
      const [status, more] = gate(path);
      return response.writeHead(status, { ...grant(path), ...more }).end('<html></html>');
    }
    const page = article(`The ${state.edition} ${path}`).replace('</nav>', '<a href="/late/1">On</a></nav>');
    return response.writeHead(200, { 'content-type': 'text/html', ...grant(path) }).end(page);
  });
  sites.push(site);
  return { ...site, state };
}

const PATHS = [
  '/late/1',
  '/late/2',
  '/open',
  '/refresh/1',
  '/self/1',
  '/self/2',
  '/shared/1',
  '/shared/2',
  '/shared/3',
];
const STORED = PATHS.map((path) => (path === '/refresh/1' ? `${path}?in` : path));
const leaks = (to: string) => filesIn(to).filter((path) => readFileSync(path, 'utf8').includes(SECRET));

describe.concurrent('cookies set along a redirect chain', () => {
  it('open one page, and are not in its result', async () => {
    const { origin, state } = await gatedSite();
    for (const path of PATHS) {
      const page = await fetchPage(origin + path, { allowPrivate: true });
      expect(page.markdown).toContain(`The first ${path}`);
      expect(JSON.stringify(page)).not.toContain(SECRET);
    }
    expect(state.strays).toEqual([]);
  });

  it('open the pages of a run and of its refresh, and reach neither the corpus nor another page', async () => {
    const { origin, state } = await gatedSite();
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true, hostRate: 0 };
    expect(await ingest(listFile(PATHS.map((path) => origin + path)), here)).toMatchObject({ added: PATHS.length });
    expect(storedPaths(here.to)).toEqual(STORED);
    state.edition = 'second';
    expect(await refresh(here)).toMatchObject({ changed: PATHS.length });
    expect([...leaks(here.to), ...state.strays]).toEqual([]);
  });

  it('do not reach the corpus with a page that is held back for the end of the run', async () => {
    let isWalled = false;
    const site = await serve(({ url = '', headers }, response) => {
      if (url === '/robots.txt') return response.writeHead(404).end();
      if (!headers.cookie) return response.writeHead(302, { location: url, 'set-cookie': `pass=${SECRET}` }).end();
      const notice =
        '<p>The mill is closed for repairs to its wheel, and all these notes will be back in the spring.</p>';
      return response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(isWalled ? article('Closed', notice) : article(url));
    });
    sites.push(site);
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true, hostRate: 0 };
    await ingest(listFile(Array.from({ length: 12 }, (_, index) => `${site.origin}/${index}`)), here);
    isWalled = true;
    const written: string[] = [];
    const put = FolderStore.prototype.put;
    FolderStore.prototype.put = function (key, content) {
      if (this.location === here.to) written.push(Buffer.from(content).toString());
      return put.call(this, key, content);
    };
    await refresh(here).finally(() => Object.assign(FolderStore.prototype, { put }));
    expect(written.filter((text) => text.includes('"hop"')).length).toBeGreaterThan(0);
    expect(written.filter((text) => text.includes(SECRET))).toEqual([]);
  });

  it('let a crawl through a gate that lies outside its globs', async () => {
    const { origin } = await gatedSite();
    const { pages } = await crawl(`${origin}/self/1`, { allowPrivate: true, match: ['/late/*'] });
    expect(pages.map(({ url }) => url)).toEqual([`${origin}/self/1`, `${origin}/late/1`]);
  });

  it('pass through a fleet, and stay out of its logs and of what Redis keeps', async ({ onTestFinished }) => {
    const [{ origin, state }, redis] = await Promise.all([gatedSite(), startRedis()]);
    onTestFinished(() => redis.stop());
    const to = join(scratchFolder(), 'corpus');
    const options = { env: { PAGEMILL_REDIS: redis.url, PAGEMILL_LOG_LEVEL: 'debug' } };
    const services = [
      start(['sink', '--to', to, '--port', '0'], options),
      start(['worker', '--allow-private'], options),
    ];
    const list = listFile(PATHS.map((path) => origin + path));
    const enqueued = await pagemill(['enqueue', list, '--to', to, '--wait', '--host-rate', '0'], options);
    const logs = JSON.stringify([enqueued, await Promise.all(services.map((service) => service.kill('SIGTERM')))]);
    expect(storedPaths(to)).toEqual(STORED);
    expect(logs).toContain('/shared/3');
    expect(logs).not.toContain(SECRET);
    expect([...leaks(to), ...state.strays]).toEqual([]);
    const dumps = await withRedis(redis.url, async (client) => {
      await client.config('SET', 'rdbcompression', 'no');
      return Promise.all((await client.keys('*')).map((key) => client.dumpBuffer(key)));
    });
    expect(dumps.join()).not.toContain(SECRET);
  });
});
