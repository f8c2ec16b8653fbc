import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createMemoryQueue } from '../src/index.js';
import { again, done, type Job, jobs, TIMED_OUT } from './support.js';

const SLOTS = 512;
const ANSWER_MS = 300;
const TIME_OUT_MS = 15_000;
const CPU_MS = 4;
const STEP_MS = 20;
const LIMITS = { rate: 4, concurrency: 2 };

beforeEach(
  () =>
    void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'] }),
);
afterEach(() => void vi.useRealTimers());

/** On a simulated clock: how long the pages of the healthy hosts take, when every third host is mute or is left out. */
async function healthyMs(hosts: number, pages: number, withMute: boolean): Promise<number> {
  const queue = createMemoryQueue<Job, string>();
  const inbox = queue.inbox('c');
  // Fake timers get slow by the hundred, so the waits are kept here, by the step at which they end.
  const waits: (() => void)[][] = [];
  let step = 0;
  const wait = (ms: number) =>
    new Promise<void>((resolve) => {
      const end = step + Math.ceil(ms / STEP_MS);
      waits[end] ??= [];
      waits[end].push(resolve);
    });
  const all = Array.from({ length: hosts }, (_, i) => jobs(i % 3 === 0 ? `mute${i}` : `h${i}`, pages, LIMITS));
  await queue.push('c', 'r', withMute ? all : all.filter(({ host }) => host[0] === 'h'));
  const began = performance.now();
  const withRobots = new Set<string>();
  let [left, cpuFreeAt] = [((hosts * 2) / 3) * pages, 0];
  queue.work(SLOTS, async (lease) => {
    const [host] = lease.job.url.split('/');
    if (lease.hostDown) return done(lease, { kind: 'unused' });
    if (host[0] === 'm') return wait(TIME_OUT_MS).then(() => again(lease, TIMED_OUT, 1000));
    await wait(ANSWER_MS);
    if (withRobots.size < withRobots.add(host).size) return again(lease, { kind: 'answered' });
    cpuFreeAt = Math.max(cpuFreeAt, performance.now()) + CPU_MS;
    await wait(cpuFreeAt - performance.now());
    left--;
    return done(lease);
  });
  while (left > 0) {
    vi.advanceTimersByTime(STEP_MS);
    for (const resolve of waits[++step] ?? []) resolve();
    await new Promise(setImmediate);
    await inbox.read(1000, 0);
    await inbox.acknowledge();
  }
  const ms = performance.now() - began;
  vi.clearAllTimers();
  return ms;
}

test.for([
  [600, 20],
  [6000, 1],
])(
  'healthy hosts keep four fifths of their pace when a third of %i hosts of %i pages are mute',
  async ([hosts, pages]) => {
    const pace = (await healthyMs(hosts, pages, false)) / (await healthyMs(hosts, pages, true));
    expect(pace).toBeGreaterThanOrEqual(0.8);
  },
);
