import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readPage } from '@pagemill/extract';
import { scratchFolder } from '../../test/support/cli.js';
import { startMinio } from '../../test/support/services.js';
import { loadPages } from '../pages.js';
import { runFleet } from '../rig/fleet.js';
import { type Hosts, serveHosts, UNPACED } from '../rig/hosts.js';
import { measure, median, runPagemill, type Usage } from '../rig/measured.js';
import { distinctPages } from './distinct-pages.js';
import { type Row, times } from './row.js';

const PAGES = 5000;
const HOSTS = 30;
/** The labelled pages come round again, but with a prime number of hosts never on the same one, so all are stored. */
const LONG_RUN = { count: 20_000, hostCount: 31 };
/** A round takes minutes; more of them steady the figures on a noisy machine. */
const ROUNDS = Number(process.env.ROUNDS ?? 1);

type Cost = Pick<Usage, 'cpuMs' | 'wallMs' | 'stdout'>;
type Contender = (hosts: Hosts) => Promise<Cost>;

const newCorpus = (): string => join(scratchFolder(), 'corpus');
const perPage = ({ cpuMs }: Pick<Cost, 'cpuMs'>): string => `${(cpuMs / PAGES).toFixed(2)} ms a page`;

function ingest({ list }: Hosts, to: string, more: string[] = [], env?: Record<string, string>): Promise<Usage> {
  return runPagemill(['ingest', list, '--to', to, '--json', ...UNPACED, ...more], env);
}

/** Runs the contenders in turn on the same gzipped pages, round after round, and gives each one's median. */
async function compare<Name extends string>(
  contenders: Record<Name, Contender>,
  bodies: Buffer[],
  { count = PAGES, hostCount = HOSTS, sendsEtags = true } = {},
): Promise<Record<Name, Omit<Cost, 'stdout'>>> {
  const hosts = await serveHosts(bodies, count, hostCount, sendsEtags);
  const names = Object.keys(contenders) as Name[];
  const costs = names.map((): Cost[] => []);
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, name] of names.entries()) {
        const cost = await contenders[name](hosts);
        const { added, unchanged = 0 } = JSON.parse(cost.stdout);
        if (added + unchanged < count * 0.95)
          throw new Error(`${name} did only ${added + unchanged} of ${count} pages`);
        costs[index].push(cost);
      }
    }
  } finally {
    hosts.close();
  }
  const medians = costs.map((each) => ({
    cpuMs: median(each.map(({ cpuMs }) => cpuMs)),
    wallMs: median(each.map(({ wallMs }) => wallMs)),
  }));
  return Object.fromEntries(names.map((name, index) => [name, medians[index]])) as Record<Name, Cost>;
}

function ingestThenRefresh(): Record<'ours' | 'refresh', Contender> {
  let corpus = '';
  return {
    ours: (hosts) => {
      corpus = newCorpus();
      return ingest(hosts, corpus);
    },
    refresh: () => runPagemill(['refresh', '--to', corpus, '--allow-private', '--json']),
  };
}

function refreshRow(what: string, refresh: Pick<Cost, 'cpuMs'>, first: Pick<Cost, 'cpuMs'>): Row {
  return {
    what: `refresh of ${what}, CPU`,
    pagemill: perPage(refresh),
    against: `the first ingest: ${perPage(first)}`,
    result: times(refresh.cpuMs / first.cpuMs),
  };
}

export async function measureRefresh(): Promise<Row[]> {
  const [before, after] = [await distinctPages(PAGES, 'c2FsdA'), await distinctPages(PAGES, 'cGVwcGVy')];
  const served = [...before];
  const serving =
    (bodies: Buffer[], contender: Contender): Contender =>
    (hosts) => {
      Object.assign(served, bodies);
      return contender(hosts);
    };
  const { ours, refresh } = ingestThenRefresh();
  const { first, sameBytes, newNonce } = await compare(
    { first: serving(before, ours), sameBytes: refresh, newNonce: serving(after, refresh) },
    served,
    { sendsEtags: false },
  );
  return [
    refreshRow('unchanged pages that send no validators', sameBytes, first),
    refreshRow('the same with a new nonce in each', newNonce, first),
  ];
}

export async function measureIngest(): Promise<Row[]> {
  const { ours, refresh, crawlee } = await compare(
    {
      ...ingestThenRefresh(),
      crawlee: ({ list }) => measure([join(import.meta.dirname, 'crawlee.mjs'), list, newCorpus()]).finished,
    },
    await distinctPages(PAGES),
  );
  return [
    {
      what: `ingest of ${PAGES.toLocaleString('en-US')} distinct pages, CPU`,
      pagemill: perPage(ours),
      against: `Crawlee with Firecrawl's extractor: ${perPage(crawlee)}`,
      result: times(crawlee.cpuMs / ours.cpuMs),
    },
    refreshRow('pages that answer 304', refresh, ours),
  ];
}

export async function measureCores(): Promise<Row[]> {
  const { allCores, oneThread } = await compare(
    {
      allCores: (hosts) => ingest(hosts, newCorpus()),
      oneThread: (hosts) => ingest(hosts, newCorpus(), ['--threads', '0']),
    },
    loadPages().map((page) => page.gzipped),
    LONG_RUN,
  );
  const pace = ({ wallMs }: Pick<Cost, 'wallMs'>): string => `${Math.round((LONG_RUN.count * 1000) / wallMs)} pages/s`;
  return [
    {
      what: `ingest of ${LONG_RUN.count.toLocaleString('en-US')} pages on ${availableParallelism()} cores`,
      pagemill: pace(allCores),
      against: `one thread: ${pace(oneThread)}`,
      result: times(oneThread.wallMs / allCores.wallMs),
    },
  ];
}

async function compareFleet(name: string, to: () => Promise<string>, env?: Record<string, string>): Promise<Row[]> {
  const { ours, fleet } = await compare(
    {
      ours: async (hosts) => ingest(hosts, await to(), [], env),
      fleet: async ({ list }) => runFleet(list, await to(), env),
    },
    await distinctPages(PAGES),
  );
  return [
    {
      what: `the fleet to ${name}, CPU`,
      pagemill: perPage(fleet),
      against: `ingest: ${perPage(ours)}`,
      result: times(fleet.cpuMs / ours.cpuMs),
    },
  ];
}

export function measureFleet(): Promise<Row[]> {
  return compareFleet('a folder', async () => newCorpus());
}

/** What looking for shells costs where there are none. The few pages of the set that are shells are left out. */
export async function measureAuto(): Promise<Row[]> {
  const isStatic = async ({ gzipped }: { gzipped: Buffer }): Promise<boolean> =>
    (await readPage(gunzipSync(gzipped), { url: 'http://127.0.0.1/' })).kind === 'content';
  const pages = [];
  for (const page of loadPages()) if (await isStatic(page)) pages.push(page.gzipped);
  const plain = (hosts: Hosts): Promise<Cost> => ingest(hosts, newCorpus());
  const looking = (hosts: Hosts): Promise<Cost> => ingest(hosts, newCorpus(), ['--render', 'auto']);
  // Each goes both first and second: the difference looked for is less than a machine drifts.
  const runs = await compare({ a: plain, b: looking, c: looking, d: plain }, pages);
  const [never, auto] = [runs.a.cpuMs + runs.d.cpuMs, runs.b.cpuMs + runs.c.cpuMs].map((sum) => ({ cpuMs: sum / 2 }));
  return [
    {
      what: '--render auto on static pages, CPU',
      pagemill: perPage(auto),
      against: `never: ${perPage(never)}`,
      result: times(auto.cpuMs / never.cpuMs),
    },
  ];
}

export async function measureS3(): Promise<Row[]> {
  const minio = await startMinio();
  return compareFleet('S3', async () => `s3://${await minio.createBucket()}`, minio.env).finally(() => minio.stop());
}
