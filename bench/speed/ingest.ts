import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readPage } from '@pagemill/extract';
import { scratchFolder } from '../../test/support/cli.js';
import { startMinio } from '../../test/support/services.js';
import { loadPages } from '../pages.js';
import { runFleet } from '../rig/fleet.js';
import { type Hosts, serveHosts, UNPACED } from '../rig/hosts.js';
import { measure, median, runPagemill, type Usage } from '../rig/measured.js';
import { type Row, times } from './row.js';

const PAGES = 5000;
const HOSTS = 30;
/** A round takes minutes; more of them steady the figures on a noisy machine. */
const ROUNDS = Number(process.env.ROUNDS ?? 1);

type Cost = Pick<Usage, 'cpuMs' | 'wallMs' | 'stdout'>;

const newCorpus = (): string => join(scratchFolder(), 'corpus');
const perPage = ({ cpuMs }: Pick<Cost, 'cpuMs'>): string => `${(cpuMs / PAGES).toFixed(2)} ms a page`;

function ingest({ list }: Hosts, to: string, more: string[] = [], env?: Record<string, string>): Promise<Usage> {
  return runPagemill(['ingest', list, '--to', to, '--json', ...UNPACED, ...more], env);
}

/** Runs the contenders in turn on the same pages, round after round, and gives each one's median. */
async function compare<Name extends string>(
  contenders: Record<Name, (hosts: Hosts) => Promise<Cost>>,
  pages = loadPages(),
  sendsEtags = true,
): Promise<Record<Name, Omit<Cost, 'stdout'>>> {
  const hosts = await serveHosts(
    pages.map((page) => page.gzipped),
    PAGES,
    HOSTS,
    sendsEtags,
  );
  const names = Object.keys(contenders) as Name[];
  const costs = names.map((): Cost[] => []);
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, name] of names.entries()) {
        const cost = await contenders[name](hosts);
        const { added, unchanged = 0 } = JSON.parse(cost.stdout);
        if (added + unchanged < PAGES * 0.95)
          throw new Error(`${name} did only ${added + unchanged} of ${PAGES} pages`);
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

function ingestThenRefresh(): Record<'ours' | 'refresh', (hosts: Hosts) => Promise<Cost>> {
  let corpus = '';
  return {
    ours: (hosts) => {
      corpus = newCorpus();
      return ingest(hosts, corpus);
    },
    refresh: () => runPagemill(['refresh', '--to', corpus, '--allow-private', '--json']),
  };
}

export async function measureRefresh(): Promise<Row[]> {
  const { ours, refresh } = await compare(ingestThenRefresh(), loadPages(), false);
  return [
    {
      what: 'refresh without validators, CPU',
      pagemill: perPage(refresh),
      against: `ingest: ${perPage(ours)}`,
      result: times(refresh.cpuMs / ours.cpuMs),
      target: 'at most 0.33x',
    },
  ];
}

export async function measureIngest(): Promise<Row[]> {
  const { ours, refresh, oneThread, crawlee } = await compare({
    ...ingestThenRefresh(),
    oneThread: (hosts) => ingest(hosts, newCorpus(), ['--threads', '0']),
    crawlee: ({ list }) => measure([join(import.meta.dirname, 'crawlee.mjs'), list, newCorpus()]).finished,
  });
  const pace = ({ wallMs }: Pick<Cost, 'wallMs'>): string => `${Math.round((PAGES * 1000) / wallMs)} pages/s`;
  return [
    {
      what: 'ingest, CPU',
      pagemill: perPage(ours),
      against: `Crawlee + Firecrawl: ${perPage(crawlee)}`,
      result: times(crawlee.cpuMs / ours.cpuMs),
      target: '2.5x',
    },
    {
      what: 'refresh of 304s, CPU',
      pagemill: perPage(refresh),
      against: `ingest: ${perPage(ours)}`,
      result: times(refresh.cpuMs / ours.cpuMs),
      target: 'at most 0.33x',
    },
    {
      what: 'ingest on all cores',
      pagemill: pace(ours),
      against: `one thread: ${pace(oneThread)}, ${perPage(oneThread)}`,
      result: times(oneThread.wallMs / ours.wallMs),
      target: '1.4x',
    },
  ];
}

async function compareFleet(name: string, to: () => Promise<string>, env?: Record<string, string>): Promise<Row[]> {
  const { ours, fleet } = await compare({
    ours: async (hosts) => ingest(hosts, await to(), [], env),
    fleet: async ({ list }) => runFleet(list, await to(), env),
  });
  return [
    {
      what: `the fleet to ${name}, CPU`,
      pagemill: perPage(fleet),
      against: `ingest: ${perPage(ours)}`,
      result: times(fleet.cpuMs / ours.cpuMs),
      target: 'at most 1.5x',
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
  for (const page of loadPages()) if (await isStatic(page)) pages.push(page);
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
      target: 'at most 1.03x',
    },
  ];
}

export async function measureS3(): Promise<Row[]> {
  const minio = await startMinio();
  return compareFleet('S3', async () => `s3://${await minio.createBucket()}`, minio.env).finally(() => minio.stop());
}
