import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyFor, openStore, readSources, repairCorpus, verifyCorpus } from '@pagemill/corpus';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { ingest, refresh, remove } from '../apps/cli/src/index.js';
import { cleanUp, dist, scratchFolder, until } from './support/cli.js';
import { article, serve } from './support/site.js';

afterAll(cleanUp);

const OPTIONS = { allowPrivate: true };

/** Pages that say `edition.text`, and answer 304 while it stays. */
async function startSite(beforePage = () => {}) {
  const edition = { text: 'first' };
  const site = await serve(({ url = '', headers }, response) => {
    if (url === '/robots.txt') return response.writeHead(404).end();
    beforePage();
    const etag = `"${edition.text}"`;
    if (headers['if-none-match'] === etag) return response.writeHead(304).end();
    return response.writeHead(200, { 'content-type': 'text/html', etag }).end(article(`${url} ${edition.text}`));
  });
  onTestFinished(site.close);
  return { edition, urls: ['a', 'b', 'c'].map((name) => `${site.origin}/${name}`) };
}

describe('a lost source', () => {
  it('is found by verify, and put back with its options', async () => {
    const { urls } = await startSite();
    const to = scratchFolder();
    await ingest(urls[0], { ...OPTIONS, to, selector: 'article' });
    const store = await openStore(to);
    const [before] = await readSources(store);
    rmSync(join(to, 'sources'), { recursive: true });
    expect((await verifyCorpus(store)).problems).toMatchObject([{ kind: 'record', fault: /no refresh reaches/ }]);
    await repairCorpus(store);
    expect(await readSources(store)).toMatchObject([{ name: before.name, options: before.options }]);
    expect(await refresh({ ...OPTIONS, to })).toMatchObject({ unchanged: 1 });
  });

  it('is not one that was removed, and whose documents another source keeps', async () => {
    const { urls } = await startSite();
    const to = scratchFolder();
    for (const name of ['one', 'two']) await ingest(urls[0], { ...OPTIONS, to, name });
    await remove({ sources: ['one'], to });
    expect(await verifyCorpus(await openStore(to))).toMatchObject({ ok: true, documents: 1 });
    rmSync(join(to, 'runs'), { recursive: true });
    expect(await verifyCorpus(await openStore(to))).toMatchObject({ ok: true, documents: 1 });
  });
});

it("mends a frozen writer's stale write at the next refresh, though the page answers 304", async () => {
  const { urls, edition } = await startSite();
  const to = scratchFolder();
  await ingest(urls[0], { ...OPTIONS, to });
  const store = await openStore(to);
  const stale = (await store.get(keyFor(urls[0]))) ?? '';
  await store.put('claims/takeovers.json', JSON.stringify([{ segments: [1], at: new Date() }]));
  edition.text = 'second';
  await refresh({ ...OPTIONS, to });
  await store.put(keyFor(urls[0]), stale);
  expect(await refresh({ ...OPTIONS, to })).toMatchObject({ changed: 1 });
  expect(await verifyCorpus(store)).toMatchObject({ ok: true });
});

/** A mount namespace lets anyone make a small disk, where the system allows one. */
const SMALL_DISK = ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=16m disk "$0" && exec "$@"'];
const canMount = spawnSync('unshare', [...SMALL_DISK, scratchFolder(), 'true']).status === 0;

it.skipIf(!canMount)('waits out a disk that really fills up in mid-run', async () => {
  const disk = scratchFolder();
  let ballast: string | undefined;
  const { urls } = await startSite(() => {
    if (ballast) return;
    ballast = `/proc/${child.pid}/root${disk}/ballast`;
    expect(() => writeFileSync(ballast ?? '', Buffer.alloc(17 << 20))).toThrow(/ENOSPC/);
  });
  const command = `"$0" "$1" ingest - --to "$2" --allow-private && "$0" "$1" verify --to "$2"`;
  const args = ['sh', '-c', command, process.execPath, join(dist, 'pagemill.js'), join(disk, 'corpus')];
  const child = spawn('unshare', [...SMALL_DISK, disk, ...args]);
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const closed = once(child, 'close');
  child.stdin.end(urls.join('\n'));
  await until(
    () => output.includes('the disk is full'),
    () => output,
  );
  await sleep(3000);
  rmSync(ballast ?? '');
  expect([(await closed)[0], output]).toEqual([0, expect.stringContaining('is sound: 3 documents')]);
});
