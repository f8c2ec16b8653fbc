import { join } from 'node:path';
import type { RunSummary } from '@pagemill/corpus';
import { scratchFolder, until } from '../../test/support/cli.js';
import { listFile } from '../../test/support/editable-site.js';
import { startRedis } from '../../test/support/services.js';
import { redisFigure } from '../rig/fleet.js';
import { measure, pagemillPath, runPagemill } from '../rig/measured.js';
import type { Row } from './row.js';

const URLS = 1_000_000;

/** No worker runs, so nothing is fetched. The clock stops when the sink has logged every URL. */
export async function measureEnqueue(): Promise<Row[]> {
  const redis = await startRedis();
  const { connectQueue } = await import('@pagemill/queue');
  const queue = await connectQueue(redis.url, { role: 'command' });
  const to = join(scratchFolder(), 'corpus');
  const env = { PAGEMILL_REDIS: redis.url, PAGEMILL_TO: to };
  const sink = measure([pagemillPath, 'sink', '--port', '0'], env);
  try {
    const list = listFile(
      Array.from(
        { length: URLS },
        (_, index) => `https://www.site-${index % 1000}.example/articles/2027/a-page-about-mills-${index}`,
      ),
    );
    const before = await redisFigure(redis.url, 'used_memory');
    const began = performance.now();
    const { wallMs, peakMb } = await runPagemill(['enqueue', list], env);
    await until(async () => (await queue.cache.all<RunSummary>('runs')).some(({ total }) => total === URLS));
    const loggedMs = performance.now() - began;
    const redisMb = ((await redisFigure(redis.url, 'used_memory')) - before) / 2 ** 20;
    const rate = (ms: number): string => `${Math.round(URLS / ms)},000 URLs/s`;
    const sinkMb = (await sink.stop()).anonymousMb;
    return [
      {
        what: 'enqueue of 1,000,000',
        pagemill: `${rate(wallMs)}; into the run's log, ${rate(loggedMs)}`,
        against: '',
        result: '',
      },
      {
        what: '  its memory',
        pagemill: `producer ${peakMb.toFixed(0)} MB; Redis ${redisMb.toFixed(0)} MB afterwards; sink ${sinkMb.toFixed(0)} MB`,
        against: '',
        result: '',
      },
    ];
  } finally {
    await Promise.allSettled([sink.stop(), queue.close()]);
    await redis.stop();
  }
}
