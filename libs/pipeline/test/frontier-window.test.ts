import { Scratch } from '@pagemill/tables';
import { describe, expect, it } from 'vitest';
import { FrontierWindow } from '../src/sink/jobs/frontier-window.js';

const DOWN = { reason: 'timeout', message: 'not asked' };
const hostOf = (url: string) => url.split('/')[2];
const numberOf = (url: string) => Number(url.split('/')[3]);

/** Its list is sorted by host. */
function windowOf(...sizes: number[]) {
  const settled = new Set<string>();
  const window = new FrontierWindow(new Scratch(), (url) => !settled.has(url));
  const out: string[] = [];
  const refused: string[] = [];
  const take = () => {
    while (window.mayHaveMore) {
      const taken = window.take(10_000);
      out.push(...taken.urls);
      for (const [url] of taken.refused) refused.push(url) && settled.add(url);
    }
  };
  for (const [host, size] of sizes.entries()) {
    for (let number = 0; number < size; number++) window.add(`https://h${host}/${number}`);
    take();
  }
  /** Answers all that are out, as a frontier would that gives a host up when none of them is healthy. */
  const drain = (isHealthy = (_: string) => true) => {
    const asked: string[] = [];
    while (out.length > 0) {
      const isDown = !out.some(isHealthy);
      for (const url of out.splice(0)) {
        if (isDown) window.noteHostDown(url, DOWN);
        asked.push(url);
        settled.add(url);
        window.release(url);
      }
      take();
    }
    return asked;
  };
  return { window, out, refused, drain, take };
}

describe("the frontier's window", () => {
  it('reaches the last host of a list at once, and stays small', () => {
    const { out } = windowOf(...Array(30).fill(2500), 3);
    expect(new Set(out.map(hostOf)).size).toBe(31);
    expect(out.length).toBeLessThan(31_000);
  });

  it("gives each URL once, in its host's order", () => {
    const asked = windowOf(5000, 1, 2001).drain();
    for (const [host, size] of [5000, 1, 2001].entries()) {
      expect(asked.filter((url) => hostOf(url) === `h${host}`).map(numberOf)).toEqual([...Array(size).keys()]);
    }
  });

  it('opens the hosts beyond its room as others end', () => {
    const { out, drain } = windowOf(...Array(31_000).fill(1));
    expect(out).toHaveLength(30_000);
    expect(new Set(drain()).size).toBe(31_000);
  });

  it('lets a URL out ahead of its turn, and only once', () => {
    const { window, drain } = windowOf(3000);
    expect([1, 2500, 2500].map((number) => window.takeEarly(`https://h0/${number}`))).toEqual([false, true, false]);
    expect(drain()).toHaveLength(2999);
  });

  it('fails the rest of a dead host unasked, after one more try', () => {
    const { drain, refused } = windowOf(10_000);
    expect([drain(() => false).length, new Set(refused).size]).toEqual([2016, 7984]);
  });

  it('goes on with a host of which only a long stretch is broken', () => {
    const { drain, refused } = windowOf(10_000);
    expect([new Set(drain((url) => numberOf(url) >= 4500)).size, refused]).toEqual([10_000, []]);
  });
});
