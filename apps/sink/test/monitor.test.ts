import { describe, expect, test } from 'vitest';
import { Activity } from '../src/monitor/activity.js';
import { findBottleneck } from '../src/monitor/bottleneck.js';

describe('the bottleneck', () => {
  function verdict({ stats = {}, worker = {}, ...rest }: Record<string, object | number>) {
    const quiet = {
      waiting: 5000,
      leased: 4,
      hosts: 2,
      readyHosts: 0,
      throttled: [],
      inboxMessages: 8,
      inboxFull: false,
    };
    const value = {
      stats: { ...quiet, own: { ...quiet, ...(stats as object) }, ...(stats as object) },
      workers: [{ concurrency: 128, load: 0.1, ...(worker as object) }],
    };
    const healthy = {
      fleet: { ok: true, value },
      store: { ok: true },
      runs: [{ sealed: true }],
      schedules: [],
      pagesPerSecond: 8,
      storeLoad: 0.05,
    };
    return findBottleneck({ ...healthy, ...rest } as never);
  }

  test.each([
    ['hosts', 'URLs wait while workers are free', {}],
    ['workers', 'their CPU is used up', { worker: { load: 0.97 } }],
    ['workers', 'their slots are used up', { stats: { leased: 128 } }],
    ['store', 'the inbox is full, however busy the workers are', { stats: { inboxFull: true }, worker: { load: 1 } }],
    ['store', 'the sink is always writing and results pile up', { storeLoad: 0.95, stats: { inboxMessages: 900 } }],
    ['store', 'one batch takes longer than the load looks back', { storeLoad: 0, stats: { inboxMessages: 3000 } }],
    ['hosts', 'a slow store still keeps up', { storeLoad: 0.95 }],
    [
      'sources',
      'the frontier is empty and the run is not sealed',
      { stats: { waiting: 0 }, runs: [{ sealed: false }] },
    ],
    ['none', 'the last pages are in hand', { stats: { waiting: 0 } }],
    ['none', 'no run is under way', { runs: [] }],
    ['none', "only another corpus's URLs wait", { stats: { own: { waiting: 0, leased: 1 } }, worker: { load: 1 } }],
  ])('is %s when %s', (limit, _when, evidence) => {
    expect(verdict(evidence)).toMatchObject({ limit, stalled: false });
  });

  test('advises a higher rate only where hosts answer well', () => {
    const throttled = [{ host: 'a.example', cause: 'dns: a.example does not resolve' }];
    expect(verdict({ stats: { throttled } })).toMatchObject({
      headline: 'a.example is failing',
      advice: expect.stringMatching(/does not resolve\. Check the spelling/),
    });
    expect(verdict({ stats: { throttled, hosts: 900 } }).advice).toMatch(/raise .* but not for the throttled hosts/);
    expect(verdict({ pagesPerSecond: 0 }).headline).toBe('Waiting for hosts');
    const trouble = { host: 'b.example', reason: 'server-error', message: 'HTTP 500' };
    expect(verdict({ trouble }).advice).toMatch(/HTTP 500\. Retry later\.$/);
  });

  test('is a stall, with its cause, when Redis or the store fails', () => {
    const failing = { ok: false, error: 'the cause' };
    const stall = { stalled: true, advice: expect.stringContaining('the cause') };
    expect(verdict({ fleet: failing })).toMatchObject({ limit: 'queue', ...stall });
    expect(verdict({ store: failing })).toMatchObject({ limit: 'store', ...stall });
  });
});

describe('activity', () => {
  const batch = (run: string, pages: number, outcome = 'added') =>
    ({ outcomes: Array(pages).fill({ run, record: { outcome } }), changes: [], bytes: 0, ms: 250 }) as never;

  test("a run's pace is its own, over the last half minute", () => {
    const activity = new Activity(0);
    for (let second = 0; second < 100; second++) {
      activity.recordBatch(batch('slowing', second < 70 ? 50 : 10), second * 1000);
      if (second >= 90) activity.recordBatch(batch('new', 4), second * 1000);
    }
    expect(activity.pagesPerSecondOf('slowing', 0, 100_000)).toBe(10);
    expect(activity.pagesPerSecondOf('new', 90_000, 100_000)).toBe(4);
    expect(activity.pagesPerSecond(100_000)).toBe(14);
    expect(activity.storeLoad(100_000)).toBe(0.5);
  });

  test.each([0, 1200])('an outage of two minutes, with %i results saved up, leaves the pace as it was', (saved) => {
    const activity = new Activity(0);
    for (let second = 0; second < 20; second++) activity.recordBatch(batch('r', 10), second * 1000);
    expect(activity.pagesPerSecondOf('r', 0, 100_000)).toBe(0);
    for (const [second, pages] of [10 + saved / 2, 10 + saved / 2, 10].entries()) {
      activity.recordBatch(batch('r', pages), (140 + second) * 1000);
      expect(activity.pagesPerSecondOf('r', 0, (141 + second) * 1000)).toBe(10);
    }
  });

  test('a page every 20 seconds is a pace, and no outage', () => {
    const activity = new Activity(0);
    for (let second = 19; second < 100; second += 20) activity.recordBatch(batch('r', 1), second * 1000);
    expect(activity.pagesPerSecondOf('r', 0, 118_000)).toBe(0.05);
  });

  test('a host is in trouble while most pages end in a failure that may pass', () => {
    const activity = new Activity(0);
    const fail = (reason: string) =>
      activity.recordBatch({ outcomes: [{ record: { url: 'http://a/', reason } }], changes: [], ms: 1 } as never, 0);
    for (const reason of ['not-found', 'server-error']) fail(reason);
    expect(activity.prevailingTrouble(1000)).toBeUndefined();
    fail('connection');
    expect(activity.prevailingTrouble(1000)).toMatchObject({ host: 'a', reason: 'connection' });
    expect(activity.prevailingTrouble(9000)).toBeUndefined();
  });

  test('the chart has every whole second of the last ten minutes', () => {
    const activity = new Activity(0);
    activity.recordBatch(batch('a', 3, 'failed'), 1500);
    activity.recordBatch(batch('a', 9), 3100);
    expect(activity.throughput(3200)).toEqual({ from: 0, pages: [0, 3, 0], failed: [0, 3, 0] });
    expect(activity.throughput(3_600_000)).toMatchObject({ from: 3_000_000, pages: Array(600).fill(0) });
  });

  test('a slow host is remembered among 50,000 fast ones, until it has been quiet for ten minutes', () => {
    const activity = new Activity(0);
    activity.recordVisit('slow.example', 1000, 0);
    activity.recordVisit('slow.example', 3000, 0);
    for (let host = 0; host < 50_000; host++) activity.recordVisit(`${host}.example`, 20, 5000);
    expect(activity.slowHosts(5000)[0]).toEqual({ host: 'slow.example', fetchMs: 2000, requests: 2 });
    expect(activity.slowHosts(601_000)[0].fetchMs).toBe(20);
  });
});
