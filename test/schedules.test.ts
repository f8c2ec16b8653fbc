import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, it } from 'vitest';
import { withRedis } from './support/audit.js';
import { cleanUp, pagemill, scratchFolder, start, until } from './support/cli.js';
import { startRedis } from './support/services.js';
import type { Handler } from './support/site.js';
import { feed } from './support/stored.js';
import { articles, watchedHost } from './support/watched-host.js';

const closers: (() => Promise<void>)[] = [];
afterAll(async () => {
  await cleanUp();
  await Promise.all(closers.map((close) => close()));
});

async function fleetOf(handler?: Handler) {
  const [redis, site] = await Promise.all([startRedis(), watchedHost(0, handler)]);
  closers.push(redis.stop, site.close);
  const cwd = scratchFolder();
  const to = join(cwd, 'corpus');
  const env = { PAGEMILL_REDIS: redis.url, PAGEMILL_TO: to, PAGEMILL_HOST_RATE: '0' };
  const schedule = (...args: string[]) => pagemill(['schedule', ...args], { env, cwd });
  const listed = async () => JSON.parse((await schedule('list', '--json')).stdout);
  return {
    ...{ redis, site, to, schedule, listed },
    writeList: (...paths: string[]) =>
      writeFileSync(join(cwd, 'urls.txt'), paths.map((path) => site.origin + path).join('\n')),
    producer: (extra = {}) => start(['producer', '--allow-private'], { env: { ...env, ...extra } }),
    async services() {
      const [sink, worker] = [start(['sink', '--port', '0'], { env }), start(['worker', '--allow-private'], { env })];
      await Promise.all([sink.logged(/sink ready/), worker.logged(/worker ready/)]);
      return sink;
    },
  };
}

const logLines = (text: string, message: string) =>
  text
    .split('\n')
    .filter((line) => line.includes(message))
    .map((line) => JSON.parse(line));

describe.concurrent('a schedule', () => {
  it('is fired once a tick by two producers, reads its sources afresh, and sends the header they hold', async ({
    expect,
  }) => {
    const fleet = await fleetOf();
    fleet.writeList('/a');
    const sink = await fleet.services();
    const producers = [0, 1].map(() => fleet.producer({ TOKEN: 'sesame' }));
    await fleet.schedule(
      'add',
      'docs',
      '--cron',
      '*/2 * * * * *',
      '--header',
      'Authorization: Bearer $TOKEN',
      'urls.txt',
    );
    const log = () => producers.map(({ output }) => output.stderr).join('');
    await until(() => log().includes('complete: 1 added'), log);
    fleet.writeList('/a', '/b');
    await until(() => log().includes('complete: 1 added, 1 unchanged'), log);
    expect(feed(fleet.to)).toEqual(['added /a', 'added /b']);
    const ticks = logLines(log(), 'tick fired').map(({ due }) => due);
    expect(new Set(ticks).size).toBe(ticks.length);
    expect(fleet.site.requests.at(-1)?.headers.authorization).toBe('Bearer sesame');

    expect(await fleet.schedule('add', 'docs', '--cron', '*/2 * * * * *')).toMatchObject({
      stderr: expect.stringMatching(/^Replaced/),
    });
    await sink.logged(/"kind":"refresh","schedule":"docs"/);
    expect((await fleet.schedule('remove', 'docs')).code).toBe(0);
    expect(await fleet.listed()).toEqual([]);
  });

  it('that 0.1.0 left in Redis keeps firing, with its options', async ({ expect }) => {
    const fleet = await fleetOf((request, response) =>
      request.url === '/urls.txt'
        ? response.end(`${fleet.site.origin}/a\n${fleet.site.origin}/private/b\n`)
        : articles(request, response),
    );
    // Every key that `schedule add` of 0.1.0 wrote, as commands.
    const commands: [string, ...string[]][] = JSON.parse(
      readFileSync(new URL('fixtures/schedule-0.1.0.json', import.meta.url), 'utf8')
        .replaceAll('http://site.example', fleet.site.origin)
        .replaceAll('/CORPUS', fleet.to),
    );
    await withRedis(fleet.redis.url, (client) =>
      Promise.all(commands.map(([name, ...args]) => client.call(name, args))),
    );
    await fleet.services();
    await fleet.producer({ TOKEN: 'sesame' }).logged(/complete: 1 unchanged/);
    expect(feed(fleet.to)).toEqual(['added /a']);
    expect(fleet.site.requests.at(-1)?.headers.authorization).toBe('Bearer sesame');
    expect(await fleet.listed()).toMatchObject([{ name: 'docs', tz: 'Europe/Berlin' }]);
  });

  it('never overlaps its previous run, even when the producer is killed, and says what it missed', async ({
    expect,
  }) => {
    let isHeld = true;
    const fleet = await fleetOf(async (request, response) => {
      await until(() => !isHeld);
      articles(request, response);
    });
    fleet.writeList('/a');
    await fleet.services();
    await fleet.schedule('add', 'slow', '--cron', '* * * * * *', '--timeout', '80s', 'urls.txt');
    const first = fleet.producer();
    await first.logged(/tick fired[\s\S]*previous run is still going/);
    await first.kill();
    await fleet.redis.restart();
    await sleep(2500);
    const second = fleet.producer();
    await second.logged(/no producer was running[\s\S]*previous run is still going/);
    expect(second.output.stderr).not.toMatch(/tick fired/);
    expect((await fleet.schedule('list')).stdout).toMatch(/last .* running\n {2}missed {2}\d+ ticks; .* still going/);
    isHeld = false;
    await second.logged(/complete: 1 added[\s\S]*tick fired/);
    expect((await second.kill('SIGTERM')).code).toBe(0);
  });

  it('goes to another producer when one stops in the middle of a source', async ({ expect }) => {
    let reads = 0;
    const fleet = await fleetOf((request, response) => {
      if (request.url !== '/urls.txt') articles(request, response);
      else if (++reads > 1) response.writeHead(200, { 'content-type': 'text/plain' }).end(`${fleet.site.origin}/a`);
    });
    await fleet.services();
    await fleet.schedule('add', 'remote', '--cron', '* * * * * *', '--timeout', '80s', `${fleet.site.origin}/urls.txt`);
    const first = fleet.producer();
    await until(() => reads === 1);
    const [{ last }] = await fleet.listed();
    expect((await first.kill('SIGTERM')).code).toBe(0);
    const second = fleet.producer();
    await second.logged(/complete: 1 added/);
    expect(logLines(second.output.stderr, 'tick fired')[0].due).toBe(last.due);
  });

  it('shows its next time in its zone, and why a tick failed', async ({ expect }) => {
    const fleet = await fleetOf();
    await fleet.schedule('add', 'nightly', '--cron', '0 3 * * *', '--tz', 'Asia/Tokyo');
    await fleet.schedule('add', 'early', '--cron', '* * * * * *');
    await fleet.producer().logged(/tick failed/);
    const listed = await until(() => fleet.listed().then((all) => all[0].last.state !== 'starting' && all));
    expect(listed).toMatchObject([
      { name: 'early', last: { state: 'failed', ok: false, result: expect.stringContaining(fleet.to) } },
      { name: 'nightly', next: expect.stringMatching(/T18:00:00.000Z$/) },
    ]);
  });

  it('is refused when it could never work, or would keep a secret', async ({ expect }) => {
    const fleet = await fleetOf();
    const daily = ['add', 'x', '--cron', '@daily'];
    const refusals: [string[], RegExp][] = [
      [['add', 'x', '--cron', '0 3 * *'], /five fields/],
      [[...daily, '--tz', 'Mars/Olympus'], /not a time zone/],
      [[...daily, '-'], /standard input/],
      [[...daily, '--crawl'], /needs a source/],
      [[...daily, '--header', 'X-Key: sesame', fleet.site.origin], /no header values/],
      [[...daily, fleet.site.origin.replace('//', '//me:sesame@')], /no passwords/],
    ];
    for (const [args, message] of refusals) {
      const { code, stderr } = await fleet.schedule(...args);
      expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(message) });
      expect(stderr).not.toContain('sesame');
    }
    expect((await fleet.schedule('remove', 'x')).code).toBe(1);
  });
});
