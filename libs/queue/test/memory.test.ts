import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createMemoryQueue } from '../src/index.js';
import { DueHeap, HeapEntry } from '../src/memory/due-heap.js';
import { collect, done, type Job, jobs, until } from './support.js';

it('stops admitting at 800 results that are not acknowledged', async () => {
  const queue = createMemoryQueue<Job, string>();
  await queue.push('c', 'r', [jobs('a', 1000)]);
  queue.work(1, async (lease) => done(lease));
  await until(async () => (await queue.stats('c')).inboxFull);
  expect(await queue.backlog('r')).toBe(200);
  expect(await collect(queue, 'c', 1000)).toHaveLength(1000);
  await queue.close();
});

it('forgets the oldest entries of a topic that is full, and none of another', async () => {
  const { cache } = createMemoryQueue();
  await cache.put('plans', 'run', 'kept', 60_000);
  for (let i = 0; i < 120_000; i++) await cache.put('robots', `${i}`, i, 60_000);
  const kept = await cache.all<number>('robots');
  expect(kept.length).toBeLessThanOrEqual(50_000);
  expect([kept[0], kept.at(-1)]).toEqual([120_000 - kept.length, 119_999]);
  expect(await cache.get('plans', 'run')).toBe('kept');
});

it('keeps a heap in order through any moves', () => {
  const time = fc.oneof(fc.nat(50), fc.constant(Infinity));
  const property = fc.property(fc.array(fc.tuple(fc.nat(19), time), { maxLength: 200, size: 'max' }), (moves) => {
    const table = new DueHeap<number>();
    const slots = Array.from({ length: 20 }, (_, item) => new HeapEntry(item));
    const times = slots.map(() => Infinity);
    for (const [item, at] of moves) {
      table.set(slots[item], at);
      times[item] = at;
    }
    expect(table.countDue(25)).toBe(times.filter((at) => at <= 25).length);
    const inOrder = times.filter(Number.isFinite).sort((a, b) => a - b);
    expect(inOrder.map(() => times[table.shift() ?? -1])).toEqual(inOrder);
  });
  fc.assert(property, { seed: 1 });
});
