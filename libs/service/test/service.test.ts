import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type Address, addHealth, createLog, listen, probe } from '../src/index.js';

async function start(routes: Hono, address: Partial<Address> = {}) {
  const server = await listen({ port: 0, ...address }, routes);
  onTestFinished(() => server.close());
  return server.url;
}

function statusAs(host: string, url: string) {
  return new Promise((resolve, reject) => {
    get(url, { headers: { host }, agent: false }, (response) => resolve(response.resume().statusCode)).on(
      'error',
      reject,
    );
  });
}

describe('the log', () => {
  const hostile = 'https://example.com/\u001b[2J\u009b\u202e\nerror forged';

  async function logged(isTTY: boolean) {
    const lines: string[] = [];
    const log = await createLog('sink', 'info', { isTTY, write: (text) => lines.push(text) });
    log.debug('left out');
    log.warn({ run: 'r1', url: hostile, attempts: 3 }, 'page failed');
    expect(lines).toHaveLength(1);
    return lines[0];
  }

  test('is one JSON object a line in a pipe, with no raw control character', async () => {
    const line = await logged(false);
    expect(JSON.parse(line)).toMatchObject({
      level: 'warn',
      name: 'sink',
      run: 'r1',
      url: hostile,
      msg: 'page failed',
    });
    expect(line).toMatch(/^[ -~]+\n$/);
  });

  test('is plain text on a terminal, where a page can neither move the cursor nor forge a line', async () => {
    expect((await logged(true)).slice(9)).toBe(
      'warn  page failed run=r1 url="https://example.com/\\u001b[2J\\u009b\\u202e\\nerror forged" attempts=3\n',
    );
  });
});

describe('the server', () => {
  const routes = new Hono().get('/', (c) => c.json('hello')).get('/metrics', (c) => c.json(1));

  test('listens on loopback', async () => {
    const url = await start(routes);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(await (await fetch(url)).json()).toBe('hello');
    expect((await fetch(`${url}/constructor`)).status).toBe(404);
  });

  test('answers only under its own names', async () => {
    const url = await start(routes, { allowHosts: ['Mill.example'] });
    for (const host of ['localhost:1', '127.0.0.1', '[::1]:80', 'mill.example'])
      expect(await statusAs(host, url)).toBe(200);
    for (const host of ['other.example', 'localhost.other.example']) expect(await statusAs(host, url)).toBe(403);
    expect(await statusAs('other.example', `${url}/metrics`)).toBe(403);
  });

  test('on a network, lets a scraper use any name but still guards the rest', async () => {
    const url = (await start(routes, { bind: '0.0.0.0' })).replace('0.0.0.0', '127.0.0.1');
    expect(await statusAs('sink.svc', `${url}/metrics`)).toBe(200);
    expect(await statusAs('sink.svc', url)).toBe(403);
  });

  test('says so when its port is taken', async () => {
    const port = Number(new URL(await start(routes)).port);
    await expect(listen({ port }, routes)).rejects.toThrow(`port ${port}: it is in use; choose another --port`);
  });
});

describe('health', () => {
  test('a failing check is named by both routes, and fails only readiness', async () => {
    const url = await start(
      addHealth(new Hono(), {
        queue: probe(async () => 1),
        store: probe(() => Promise.reject(new Error('no such bucket'))),
      }),
    );
    const [health, ready] = await Promise.all([fetch(`${url}/healthz`), fetch(`${url}/readyz`)]);
    const report = { status: 'degraded', checks: { queue: 'ok', store: 'no such bucket' } };
    expect([health.status, await health.json()]).toEqual([200, report]);
    expect([ready.status, await ready.json()]).toEqual([503, report]);
  });

  test('callers share one attempt, and ask afresh once its answer is old', async () => {
    let asked = 0;
    const check = probe(async () => ++asked, 10);
    expect(await Promise.all([check(), check()])).toEqual(Array(2).fill({ ok: true, value: 1 }));
    await sleep(50);
    expect(await check()).toEqual({ ok: true, value: 2 });
  });
});
