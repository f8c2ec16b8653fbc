import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from '../../test/support/cli.js';
import type { DistantWeb } from '../../test/support/distant-web.js';
import { listFile } from '../../test/support/editable-site.js';
import { startRedis } from '../../test/support/services.js';
import { type Measuring, measure, pagemillPath } from '../rig/measured.js';

const GIVE_UP_MS = 1000 * Number(process.env.GIVE_UP_SECONDS ?? 120);

/** Starts to put a list into a folder of Markdown files. The clock starts when it returns. */
export type Contender = (list: string, folder: string, env: Record<string, string>) => Promise<Running>;
type Running = { stop(): Promise<{ cpuMs: number; peakMb: number }> };

export interface Finish {
  stored: number;
  pagesPerSecond: number;
  cpuMs: number;
  peakMb: number;
}

function countMarkdown(folder: string): number {
  try {
    return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md')).length;
  } catch {
    return 0;
  }
}

/** Times a contender from its start until the last healthy page is on disk. Waiting out the bad hosts is not timed. */
export async function race(contender: Contender, web: DistantWeb, urls: string[]): Promise<Finish> {
  const healthy = urls.filter((url) => url.includes('//healthy-')).length;
  const folder = join(scratchFolder(), 'corpus');
  web.requests.healthy = 0;
  const running = await contender(listFile(urls), folder, web.env);
  const began = performance.now();
  let ended = began;
  let lastRequest = { count: 0, at: began };
  // Counting files is costly, so it waits until every page has been asked for.
  while (ended - began < GIVE_UP_MS && (web.requests.healthy < healthy || countMarkdown(folder) < healthy)) {
    await sleep(100);
    ended = performance.now();
    if (web.requests.healthy > lastRequest.count) lastRequest = { count: web.requests.healthy, at: ended };
  }
  const stored = countMarkdown(folder);
  // One that loses a few pages is not also charged for the wait for them.
  if (stored < healthy) ended = lastRequest.at;
  return { ...(await running.stop()), stored, pagesPerSecond: (1000 * stored) / (ended - began) };
}

export const ingest: Contender = async (list, folder, env) =>
  measure([pagemillPath, 'ingest', list, '--to', folder, '--allow-private'], env);

/** Two workers and a sink, which are up before the clock starts. */
export const fleet: Contender = async (list, folder, webEnv) => {
  const redis = await startRedis();
  const env = { ...webEnv, PAGEMILL_REDIS: redis.url, PAGEMILL_LOG_LEVEL: 'error' };
  const start = (...args: string[]): Measuring => measure([pagemillPath, ...args], env);
  const worker = ['worker', '--allow-private'];
  const services = [start('sink', '--to', folder, '--port', '0'), start(...worker), start(...worker)];
  await sleep(2000);
  const enqueue = start('enqueue', list, '--to', folder);
  return {
    async stop() {
      const all = await Promise.all([enqueue.finished, ...services.map((each) => each.stop())]).finally(() =>
        redis.stop(),
      );
      const cpuMs = all.reduce((sum, each) => sum + each.cpuMs, 0);
      return { cpuMs, peakMb: Math.max(...all.map(({ peakMb }) => peakMb)) };
    },
  };
};

export const bareUndici: Contender = async (list, folder, env) =>
  measure([join(import.meta.dirname, 'bare-undici.mjs'), join(pagemillPath, '../index.js'), list, folder], env);

export const crawlee: Contender = async (list, folder, env) =>
  measure([join(import.meta.dirname, '../speed/crawlee.mjs'), list, folder], {
    ...env,
    UV_THREADPOOL_SIZE: '256',
    CRAWLEE_CONCURRENCY: process.env.CRAWLEE_CONCURRENCY ?? '256',
  });
