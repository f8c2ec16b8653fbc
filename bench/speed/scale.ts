import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { scratchFolder, until } from '../../test/support/cli.js';
import { listFile } from '../../test/support/editable-site.js';
import { startRedis } from '../../test/support/services.js';
import { article } from '../../test/support/site.js';
import { redisFigure } from '../rig/fleet.js';
import { serveHosts, UNPACED } from '../rig/hosts.js';
import { measure, pagemillPath, runPagemill, type Usage } from '../rig/measured.js';
import { type Row, times } from './row.js';

const URLS = 1_000_000;
const SMALL = 20_000;
const LARGE = 200_000;

/** No worker runs, so nothing is fetched. The memory is taken once the sink has moved every URL to the frontier. */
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
    await until(async () => {
      const { waiting, inboxMessages } = await queue.stats(to);
      return waiting === URLS && inboxMessages === 0;
    });
    const frontierMs = performance.now() - began;
    const bytes = ((await redisFigure(redis.url, 'used_memory')) - before) / URLS;
    const rate = (ms: number): string => `${Math.round(URLS / ms)},000 URLs/s`;
    const sinkMb = (await sink.stop()).peakMb;
    return [
      {
        what: 'enqueue of 1,000,000',
        pagemill: `${rate(wallMs)}; into the frontier, ${rate(frontierMs)}`,
        against: '',
        result: '',
      },
      {
        what: '  its memory',
        pagemill: `producer ${peakMb.toFixed(0)} MB; Redis ${bytes.toFixed(0)} B a URL; sink ${sinkMb.toFixed(0)} MB`,
        against: '',
        result: '',
      },
    ];
  } finally {
    await Promise.allSettled([sink.stop(), queue.close()]);
    await redis.stop();
  }
}

async function ingestAndRefresh(count: number): Promise<Usage[]> {
  // Enough, and prime to the 30 hosts, so that no host has a page twice.
  const length = 30 * Math.ceil(count / 900) + 1;
  const bodies = Array.from({ length }, (_, index) => gzipSync(article(`Mill ${index}`)));
  const hosts = await serveHosts(bodies, count, 30);
  const to = join(scratchFolder(), 'corpus');
  try {
    const usages = [
      await runPagemill(['ingest', hosts.list, '--to', to, '--json', ...UNPACED]),
      await runPagemill(['refresh', '--to', to, '--json', '--allow-private']),
    ];
    if (JSON.parse(usages[1].stdout).unchanged !== count)
      throw new Error(`The refresh did not confirm all ${count} pages`);
    return usages;
  } finally {
    hosts.close();
  }
}

/** The pages are small, so that extraction hides no cost that grows with the corpus. */
export async function measureScale(): Promise<Row[]> {
  const [small, large] = [await ingestAndRefresh(SMALL), await ingestAndRefresh(LARGE)];
  const describe = ({ cpuMs, peakMb }: Usage, count: number): string =>
    `${(cpuMs / count).toFixed(2)} ms a page, ${peakMb.toFixed(0)} MB`;
  return ['ingest', 'refresh'].map((name, index) => ({
    what: `${name} of 200,000 small pages`,
    pagemill: describe(large[index], LARGE),
    against: `20,000: ${describe(small[index], SMALL)}`,
    result: times(large[index].cpuMs / LARGE / (small[index].cpuMs / SMALL)),
  }));
}
