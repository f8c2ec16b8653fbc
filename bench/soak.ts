/**
 * Puts a long list through the fleet to MinIO or a folder, under the default host limits, with random faults along the way.
 * The hosts have names, which take 120 ms to resolve, and answer in 50 to 250 ms.
 *
 *   npm run build && npx tsx bench/soak.ts [--urls 200000] [--hosts 200] [--seed 1] [--faults 60] [--minutes 40] [--folder]
 *
 * Memory is flat if its peak in the run's last quarter is under 1.2 times its peak in the first half.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { audit, lastingKeys } from '../test/support/audit.js';
import { cleanUp } from '../test/support/cli.js';
import { serveDns } from '../test/support/dns.js';
import { listFile } from '../test/support/editable-site.js';
import { INDEX_DAMAGE } from '../test/support/index-damage.js';
import type { Handler } from '../test/support/site.js';
import { articles, urlsOn, watchedHost } from '../test/support/watched-host.js';
import { SoakFleet } from './soak-fleet.js';

const LIMITS = { rate: 4, concurrency: 2, workerBytes: 300e6, sinkBytes: 400e6 };
const LEAST_PAUSE_MS = 2000;
const LONG_OUTAGE_MS = 60_000;

const { values } = parseArgs({
  options: {
    urls: { type: 'string', default: '200000' },
    hosts: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    faults: { type: 'string', default: '60' },
    folder: { type: 'boolean' },
    minutes: { type: 'string', default: '40' },
  },
});

let state = Number(values.seed);
function random(): number {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return state / 2 ** 32;
}

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

function flatness(samples: number[]): [figure: string, holds: boolean] {
  const quarters = [1, 2, 3, 4].map((quarter) =>
    Math.max(...samples.slice(((quarter - 1) * samples.length) / 4, (quarter * samples.length) / 4)),
  );
  return [quarters.map(megabytes).join(', '), quarters[3] < 1.2 * Math.max(quarters[0], quarters[1])];
}

const distant: Handler = (request, response) => setTimeout(articles, 50 + 200 * Math.random(), request, response);
const hosts = await Promise.all(
  Array.from({ length: Number(values.hosts) }, (_, number) => watchedHost(number, distant)),
);
const dns = await serveDns((name) => [name.replace('.soak.test', '').replaceAll('-', '.')], { delayMs: 120 });
const named = (url: string): string =>
  url.replace(/127[\d.]+/, (address) => `${address.replaceAll('.', '-')}.soak.test`);
const urls = urlsOn(hosts, Number(values.urls)).map(named);
const requests = (): number => hosts.reduce((sum, host) => sum + host.requests.length, 0);
const fleet = await SoakFleet.start(listFile(urls), dns.env, values.folder);

const faults: Record<string, () => Promise<unknown>> = {
  'kill -9 a worker': () => fleet.replaceWorker('SIGKILL'),
  'SIGTERM a worker': () => fleet.replaceWorker('SIGTERM'),
  'kill -9 the sink': () => fleet.replaceSink('SIGKILL'),
  'SIGTERM the sink': () => fleet.replaceSink('SIGTERM'),
  'delete the index': () => fleet.replaceSink('SIGTERM', INDEX_DAMAGE.deleted),
  'damage the index': () => fleet.replaceSink('SIGKILL', INDEX_DAMAGE['overwritten behind a sound header']),
  'kill -9 enqueue': () => fleet.replaceEnqueue(),
  'start a second sink': () => fleet.startSecondSink(),
  'kill -9 Redis': () => fleet.crashRedis(),
  ...(!values.folder && { 'kill -9 MinIO': () => fleet.cutStore(1000 + 3000 * random()) }),
};

async function wreakHavoc(deadline: number): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  const long = 'cut MinIO off for a minute';
  for (;;) {
    // By pages and not by the clock, or on a slow machine a sink would do little but replay the run's log.
    const due = requests() + (urls.length / Number(values.faults)) * (0.5 + random());
    do await sleep(LEAST_PAUSE_MS);
    while (requests() < Math.min(due, urls.length) && !fleet.hasEnded && Date.now() < deadline);
    const progress = await fleet.progress();
    if (progress > 0.95 || fleet.hasEnded || Date.now() > deadline) return counts;
    // A new `enqueue` waits behind the results in the inbox. If those end the run, it begins another.
    const isLate = requests() > 0.8 * urls.length;
    const names = Object.keys(faults).filter((name) => !(isLate && name.endsWith('enqueue')));
    const name = progress > 0.4 && !values.folder && !counts[long] ? long : names[Math.floor(random() * names.length)];
    counts[name] = (counts[name] ?? 0) + 1;
    console.error(`${(100 * progress).toFixed(1)}% done, ${requests()} requests: ${name}`);
    await (name === long ? fleet.cutStore(LONG_OUTAGE_MS) : faults[name]());
  }
}

try {
  const began = Date.now();
  const deadline = began + Number(values.minutes) * 60_000;
  const counts = await wreakHavoc(deadline);
  const summary = await fleet.finish(deadline);
  const seconds = Math.round((Date.now() - began) / 1000);
  console.error(`the run ended after ${seconds} s; auditing the corpus`);
  const found = await audit(fleet.to, summary.run, urls);
  const leftovers = await lastingKeys(fleet.redis.url);
  const busiest = Math.max(...hosts.map((host) => host.busiestSecond()));
  const mostAtOnce = Math.max(...hosts.map((host) => host.mostAtOnce()));
  const { workerPeak, survivor, sinks, redisPeak } = fleet.memory;

  const checks: [name: string, figure: string | number, holds?: boolean][] = [
    ['URLs, hosts, seconds', `${urls.length}, ${hosts.length}, ${seconds}`],
    ...Object.entries(counts),
    ['added', summary.added, summary.added === urls.length && summary.state === 'complete'],
    ['lost', found.lost, found.lost === 0],
    ['duplicated', found.duplicated, found.duplicated === 0],
    ['problems found by verify', found.problems, found.problems === 0],
    ['requests beyond one a page and one robots.txt a host', requests() - urls.length - hosts.length],
    ['crashes in which Redis lost writes', fleet.redisLosses],
    ['most requests to a host in one second', busiest, busiest <= LIMITS.rate],
    ['most requests to a host at once', mostAtOnce, mostAtOnce <= LIMITS.concurrency],
    ['largest worker', megabytes(workerPeak), workerPeak < LIMITS.workerBytes],
    ['the worker that is never killed, by quarter', ...flatness(survivor)],
    [
      "largest sink's anonymous memory, with a 128 MB heap",
      megabytes(Math.max(...sinks)),
      Math.max(...sinks) < LIMITS.sinkBytes,
    ],
    ['the sinks, by quarter', ...flatness(sinks)],
    ['Redis at its largest', megabytes(redisPeak)],
    ['keys left in Redis for good', leftovers.join(' ') || 0, leftovers.length === 0],
    ['processes that died of their own accord', fleet.surprises.join('\n') || 0, fleet.surprises.length === 0],
  ];
  for (const [name, figure, holds] of checks) console.log(`${holds === false ? 'FAIL' : '    '} ${name}: ${figure}`);
  if (checks.some(([, , holds]) => holds === false)) process.exitCode = 1;
} finally {
  await cleanUp();
  await Promise.all([fleet.close(), dns.close(), ...hosts.map((host) => host.close())]);
}
