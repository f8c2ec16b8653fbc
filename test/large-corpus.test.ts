import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { urlOf, writeSyntheticCorpus } from '../bench/rig/synthetic-corpus.js';
import { cleanUp, pagemill, scratchFolder, start } from './support/cli.js';
import { listFile } from './support/editable-site.js';
import { startMinio, startRedis } from './support/services.js';
import { serve } from './support/site.js';
import { watchedHost } from './support/watched-host.js';

afterAll(cleanUp);

/** Too small to hold the manifest or the run. */
const env = { NODE_OPTIONS: '--max-old-space-size=96' };

it('adds to, removes from and reads a corpus whose manifest is larger than the heap', {
  timeout: 240_000,
}, async () => {
  const to = join(scratchFolder(), 'corpus');
  await writeSyntheticCorpus(to, { large: 200_000 });
  const host = await watchedHost(0);
  onTestFinished(host.close);
  const run = (...args: string[]) => pagemill([...args, '--to', to, '--json'], { env });
  const first = await run('ingest', `${host.origin}/a`, '--allow-private');
  expect([JSON.parse(first.stdout).added, first.stderr]).toEqual([1, expect.stringContaining('rebuilding the index')]);
  const second = await run('remove', '--host', 'www.site-7.example');
  expect([JSON.parse(second.stdout).removed, second.stderr]).toEqual([100, expect.not.stringContaining('index')]);
  expect(JSON.parse((await run('status', '--url', urlOf(123_456))).stdout).document.seq).toBe(123_457);
  expect(JSON.parse((await run('status')).stdout).documents).toBe(199_901);
});

it('queues and cancels a run that is larger than the heap', { timeout: 240_000 }, async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const to = join(scratchFolder(), 'corpus');
  const fleet = ['--to', to, '--redis', redis.url];
  const sink = start(['sink', ...fleet, '--port', '0'], { env });
  const list = listFile(Array.from({ length: 300_000 }, (_, index) => urlOf(index)));
  const { run } = JSON.parse((await pagemill(['enqueue', list, ...fleet, '--json'])).stdout);
  const status = async () => JSON.parse((await pagemill(['status', '--to', to, '--json'])).stdout || '{}').runs?.[0];
  await vi.waitUntil(async () => (await status())?.sealed, { timeout: 120_000, interval: 1000 });
  await sink.kill();
  expect((await pagemill(['cancel', run, '--to', to], { env })).code).toBe(0);
  expect(await status()).toMatchObject({ stopped: 'cancelled', total: 300_000, skipped: 300_000 });
});

it('asks a dead host a few times, however many of its URLs wait outside the frontier', async () => {
  const site = await serve(({ url }, response) =>
    response.writeHead(url === '/robots.txt' ? 404 : 503, { 'retry-after': '0' }).end(),
  );
  onTestFinished(site.close);
  const list = listFile(Array.from({ length: 20_000 }, (_, index) => `${site.origin}/${index}`));
  const { stdout } = await pagemill([
    'ingest',
    list,
    '--to',
    scratchFolder(),
    '--allow-private',
    '--host-rate',
    '0',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ state: 'complete', failed: 20_000 });
  expect(site.requests.length).toBeLessThan(40);
});

it('writes to S3 where no folder can be written, as in a container with a read-only root', async () => {
  const [minio, host] = await Promise.all([startMinio(), watchedHost(1)]);
  onTestFinished(async () => void (await Promise.all([minio.stop(), host.close()])));
  const nowhere = join(scratchFolder(), 'file');
  writeFileSync(nowhere, '');
  const args = [
    'ingest',
    `${host.origin}/a`,
    '--to',
    `s3://${await minio.createBucket()}/c`,
    '--allow-private',
    '--json',
  ];
  for (const outcome of ['added', 'unchanged']) {
    const { stdout, stderr } = await pagemill(args, {
      env: { ...minio.env, PAGEMILL_CACHE: nowhere, TMPDIR: nowhere },
    });
    expect([JSON.parse(stdout)[outcome], stderr]).toEqual([1, expect.stringContaining('PAGEMILL_CACHE')]);
  }
});
