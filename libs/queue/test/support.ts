import { setTimeout as sleep } from 'node:timers/promises';
import type { HostJobs, HostSignal, Lease, Queue, Settlement } from '../src/index.js';

export type Job = { url: string };
export type TestQueue = Queue<Job, string>;

export const FREE = { rate: 0, concurrency: 100 };
export const ANSWERED: HostSignal = { kind: 'answered' };
export const TIMED_OUT: HostSignal = { kind: 'unreachable', cause: 'timeout' };

/** Jobs named `host/0`, `host/1` and so on. */
export function jobs(host: string, count: number, limits = FREE, from = 0): HostJobs<Job> {
  return { host, limits, jobs: Array.from({ length: count }, (_, i) => ({ url: `${host}/${from + i}` })) };
}

export function manyHosts(count: number, jobsEach: number, name = (i: number) => `h${i}`): HostJobs<Job>[] {
  return Array.from({ length: count }, (_, i) => jobs(name(i), jobsEach));
}

export function done({ job }: Lease<Job>, host = ANSWERED): Settlement<Job, string> {
  return { kind: 'done', message: job.url, host };
}

export function again({ job }: Lease<Job>, host: HostSignal, afterMs = 0): Settlement<Job, string> {
  return { kind: 'again', job, afterMs, host };
}

export function throttled(pauseMs: number, exact = true, strike = true): HostSignal {
  return { kind: 'throttled', pauseMs, exact, strike, cause: 'http-429' };
}

/** Reads and acknowledges `count` messages, as a sink would. */
export async function collect(queue: TestQueue, corpus: string, count: number, waitMs = 30_000): Promise<string[]> {
  const inbox = queue.inbox(corpus);
  const messages: string[] = [];
  while (messages.length < count) {
    const batch = await inbox.read(Math.min(400, count - messages.length), waitMs);
    if (batch.length === 0) throw new Error(`only ${messages.length} of ${count} messages came`);
    messages.push(...batch);
    await inbox.acknowledge();
  }
  return messages;
}

export async function until(check: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 30_000; !(await check()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`still not true: ${check}`);
  }
}

export function gaps(times: number[]): number[] {
  return times.slice(1).map((time, i) => time - times[i]);
}

export function busiestSecond(times: number[]): number {
  return Math.max(...times.map((start) => times.filter((time) => time >= start && time <= start + 1000).length));
}

/** Counts how many calls are inside `during` at once. */
export function crowd() {
  let inside = 0;
  const sizes: number[] = [];
  return {
    sizes,
    async during(ms: number, isOver = () => true) {
      sizes.push(++inside);
      await sleep(ms);
      await until(isOver);
      inside--;
    },
  };
}

export const never = new Promise<never>(() => undefined);
