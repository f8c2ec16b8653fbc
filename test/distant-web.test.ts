import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { cleanUp, pagemill, scratchFolder, start } from './support/cli.js';
import { mixed, serveDistantWeb } from './support/distant-web.js';
import { listFile } from './support/editable-site.js';
import { startRedis } from './support/services.js';
import { storedDocuments } from './support/stored.js';

const [web, redis] = await Promise.all([serveDistantWeb(), startRedis()]);
const { env } = web;

afterAll(async () => {
  await cleanUp();
  await Promise.all([web.close(), redis.stop()]);
});

const newCorpus = () => join(scratchFolder(), 'corpus');

/** Only the hosts that are meant to time out get a short time, so that a busy machine fails no other. */
function impatientWith(urls: string[]): string[] {
  const path = join(scratchFolder(), 'sites.json');
  writeFileSync(path, JSON.stringify(Object.fromEntries(urls.map((url) => [new URL(url).host, { timeout: '1s' }]))));
  return ['--sites', path];
}

async function reasonsByKind(to: string): Promise<string[]> {
  const { stdout } = await pagemill(['status', '--to', to, '--failures', '--json']);
  const failures = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return [...new Set(failures.map(({ url, reason }) => `${/\/\/(\w+)/.exec(url)[1]} ${reason}`))].sort();
}

describe.concurrent('on named https hosts, with slow DNS and slow answers', () => {
  it.each(['ingest', 'enqueue'])('%s stores every healthy page, and bad hosts cost only their own', async (command) => {
    const to = newCorpus();
    const healthy = web.urls('healthy', 40, 2);
    const bad = [...web.urls('dead', 6, 1), ...web.urls('gone', 2, 1), ...web.urls('mute', 6, 1)];
    const isFleet = command === 'enqueue';
    const options = { env: isFleet ? { ...env, PAGEMILL_REDIS: redis.url } : env };
    if (isFleet) start(['sink', '--to', to, '--port', '0'], options);
    if (isFleet) start(['worker', '--allow-private'], options);
    const flags = ['--to', to, '--json', isFleet ? '--wait' : '--allow-private', ...impatientWith(bad)];
    const { stdout } = await pagemill([command, listFile(mixed(healthy, bad)), ...flags], options);
    expect(JSON.parse(stdout)).toMatchObject({ added: 80, failed: 14 });
    expect([...storedDocuments(to).keys()].sort()).toEqual(healthy.sort());
    expect(await reasonsByKind(to)).toEqual(['dead dns', 'gone dns', 'mute timeout']);
  });

  it('one page is fetched by name, and its certificate is checked', async () => {
    const args = [...web.urls('healthy', 1, 1), '--allow-private'];
    expect((await pagemill(args, { env })).stdout).toContain('These notes on Page /0');
    const untrusting = await pagemill(args, { env: { ...env, NODE_EXTRA_CA_CERTS: '' } });
    expect(untrusting.stderr).toContain('no secure connection');
  });

  it('a host that drips every page is given up like a dead one', async ({ onTestFinished }) => {
    const near = await serveDistantWeb({ scheme: 'http', dnsMs: 0 });
    onTestFinished(near.close);
    const urls = near.urls('drip', 1, 60);
    const flags = ['--to', newCorpus(), '--json', '--allow-private', '--ignore-robots', '--timeout', '1s'];
    const { stdout, stderr } = await pagemill(['ingest', listFile(urls), ...flags], { env: near.env });
    expect(JSON.parse(stdout), stderr).toMatchObject({ failed: 60 });
    expect(near.requests.drip).toBeGreaterThan(0);
    expect(near.requests.drip).toBeLessThan(15);
  });

  it('more hosts than the process may open files are all stored', async () => {
    const flags = ['--to', newCorpus(), '--json', '--allow-private', '--ignore-robots'];
    const list = listFile(web.urls('healthy', 400, 1));
    const { stdout, stderr } = await pagemill(['ingest', list, ...flags], { env, openFiles: 200 });
    expect(JSON.parse(stdout), stderr).toMatchObject({ added: 400, failed: 0 });
  });
});
