import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { crawl, fetchPage, ingest, refresh } from '../apps/cli/src/index.js';
import { cleanUp, pagemill, scratchFolder, start, until } from './support/cli.js';
import { listFile } from './support/editable-site.js';
import { servePreactSite } from './support/preact-site.js';
import { needChromium } from './support/programs.js';
import { startRedis } from './support/services.js';
import { article, type Site, serve } from './support/site.js';
import { storedDocuments, storedPaths } from './support/stored.js';

afterAll(cleanUp);

async function closedAfter<Served extends Site>(serving: Promise<Served>): Promise<Served> {
  const site = await serving;
  onTestFinished(site.close);
  return site;
}

const newCorpus = () => join(scratchFolder(), 'corpus');
const timesAsked = ({ requests }: Site, path: string) => requests.filter(({ url }) => url === path).length;
/** A slow machine must not time a page out. */
const patient = { allowPrivate: true, timeoutMs: 60_000 };

describe('without a browser', () => {
  it('a shell names the flag that renders it', async () => {
    const site = await closedAfter(servePreactSite());
    const { code, stderr } = await pagemill([site.origin, '--allow-private']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('--render auto')]);
  });

  it('one line says what is missing, before a run touches its corpus', async () => {
    const site = await closedAfter(servePreactSite());
    const to = newCorpus();
    const args = ['ingest', site.origin, '--to', to, '--render', 'auto', '--allow-private', '--browser', '/no/chrome'];
    expect(await pagemill(args)).toMatchObject({
      code: 1,
      stderr: 'pagemill: --browser is /no/chrome, which is no program that can be run\n',
    });
    expect(site.requests).toEqual([]);
  });

  it('`auto` reads a static page with one request', async () => {
    const site = await closedAfter(serve((_, response) => response.end(article('Weirs'))));
    const page = await fetchPage(site.origin, { ...patient, render: 'auto', browser: '/no/chrome' });
    expect([page.metadata.title, site.requests.length]).toEqual(['Weirs', 1]);
  });
});

describe('a Preact site', () => {
  it('is crawled along its client-side routes, and its pages need not be asked for twice for long', async (context) => {
    const browser = needChromium(context);
    const site = await closedAfter(servePreactSite({ notes: 3 }));
    const { pages, failures } = await crawl(site.origin, { ...patient, browser, render: 'auto', concurrency: 1 });
    expect(failures).toEqual([]);
    expect(pages.map(({ url }) => url)).toEqual(site.urls);
    expect(pages[1].content).toMatch(/^# About the mill\n\nThe mill has stood/);
    expect(pages[2].content.split('\n\n')).toEqual([
      '# Notes at /notes/1',
      `![The wheel](${site.origin}/wheel.png)`,
      ...[1, 2, 3].map(
        (day) => `On day ${day} of /notes/1 the miller set the sluice by the rain, and the stones ran till dusk.`,
      ),
    ]);
    const paths = ['/', '/notes/3', '/assets/app.js', '/assets/style.css', '/wheel.png', '/mill.woff2', '/favicon.ico'];
    expect(paths.map((path) => timesAsked(site, path))).toEqual([2, 1, 1, 1, 0, 0, 0]);
  });

  it("is rendered for its host alone, within that host's limits, and refreshed past the shell's ETag", async (context) => {
    const options = { ...patient, browser: needChromium(context), to: newCorpus() };
    const [site, other] = [await closedAfter(servePreactSite({ latencyMs: 30 })), await closedAfter(servePreactSite())];
    const sites = { [new URL(site.origin).host]: { render: 'always', hostRate: 5, hostConcurrency: 1 } };
    const list = listFile([...site.urls.slice(2), other.origin]);
    expect(await ingest(list, { ...options, sites })).toMatchObject({ added: 2, failed: 1 });
    expect(other.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/']);
    const times = site.requests.map(({ at }) => at);
    expect(site.mostAtOnce).toBe(1);
    // robots.txt, two shells, two answers of the API, a style sheet and three scripts.
    expect(times).toHaveLength(9);
    expect(times[8] - times[0]).toBeGreaterThan(7 * 200);

    site.edits.set('/notes/1', 'The weir has burst.').set('/notes/2', 404);
    expect(await refresh(options)).toMatchObject({ changed: 1, removed: 0 });
    const [first, second] = site.urls.slice(2).map((url) => storedDocuments(options.to).get(url).text);
    expect([first, second]).toEqual([expect.stringContaining('has burst'), expect.stringContaining('On day 3')]);
  });

  it('waits on a fleet for a worker with a browser, which ends with that worker even under kill -9', async (context) => {
    const browser = needChromium(context);
    const [redis, site] = await Promise.all([startRedis(), closedAfter(servePreactSite())]);
    onTestFinished(() => redis.stop());
    const plain = await closedAfter(serve((_, response) => response.end(article('Weirs'))));
    const env = { PAGEMILL_REDIS: redis.url, PAGEMILL_ALLOW_PRIVATE: '1', TMPDIR: scratchFolder() };
    const to = newCorpus();
    await Promise.all([
      start(['sink', '--to', to, '--port', '0'], { env }).logged(/ready/),
      start(['worker', '--tabs', '0'], { env }).logged(/ready/),
    ]);
    const list = listFile([site.urls[2], `${plain.origin}/weirs`]);
    const run = start(['enqueue', list, '--to', to, '--render', 'auto', '--timeout', '60s', '--wait', '--json'], {
      env,
    });
    await run.logged(/no worker has a browser/);
    await until(() => timesAsked(site, '/notes/1') === 1 && timesAsked(plain, '/weirs') === 1);

    await start(['worker', '--browser', 'false'], { env }).logged(/did not start.+renders no more pages/);
    const worker = start(['worker', '--browser', browser], { env });
    expect(JSON.parse((await run.finished).stdout)).toMatchObject({ added: 2, failed: 0 });
    expect(storedPaths(to)).toEqual(['/notes/1', '/weirs']);

    // Each of the browser's processes names its profile, which is in this worker's own temporary folder.
    const processes = () => execFileSync('ps', ['-Awwo', 'args'], { encoding: 'utf8' }).split(env.TMPDIR).length - 1;
    expect(processes()).toBeGreaterThan(1);
    await worker.kill('SIGKILL');
    await until(() => processes() === 0);
  });
});
