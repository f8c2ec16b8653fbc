import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { dist, scratchFolder } from '../../test/support/cli.js';
import { article } from '../../test/support/site.js';
import { serveHosts, UNPACED } from '../rig/hosts.js';
import { measure, median, runPagemill, type Usage } from '../rig/measured.js';
import { urlOf, writeSyntheticCorpus } from '../rig/synthetic-corpus.js';
import { type Row, times } from './row.js';

const PAGES = 20_000;
const LARGE = 1_000_000;
const ROUNDS = 7;
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=128' };

const count = (value: number): string => Math.round(value).toLocaleString('en');

/** A corpus of synthetic documents, and no index yet. */
async function corpusOf(sources: Record<string, number>): Promise<string> {
  const to = join(scratchFolder(), 'corpus');
  await writeSyntheticCorpus(to, sources);
  return to;
}

function ingestOne(to: string, url: string, env?: Record<string, string>): Promise<Usage> {
  return runPagemill(['ingest', url, '--to', to, '--allow-private', '--host-rate', '0'], env);
}

/** What a lost index adds to a run of one URL, which needs the sources' URLs too. */
async function measureRebuild(to: string, documents: number, url: string): Promise<Row> {
  rmSync(join(to, '.pagemill-index'), { recursive: true, force: true });
  const [lost, kept] = [await ingestOne(to, url, SMALL_HEAP), await ingestOne(to, url)];
  const rate = (ms: number): string => count((documents / ms) * 1000);
  return {
    what: `rebuilding the index of ${count(documents)} documents`,
    pagemill: `${rate(lost.wallMs - kept.wallMs)} documents/s; ${lost.anonymousMb.toFixed(0)} MB`,
    against: '',
    result: '',
  };
}

/** Medians, with the two corpora taking turns. */
async function compare(what: string, run: (large: boolean, round: number) => Promise<Usage>): Promise<Row> {
  const rounds: Usage[][] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push([await run(true, round), await run(false, round)]);
  const [large, empty] = [0, 1].map((side) => median(rounds.map((round) => round[side].cpuMs)));
  const written = Math.max(...rounds.map(([{ writtenKb }]) => writtenKb));
  return {
    what: `${what}, CPU`,
    pagemill: `${large.toFixed(0)} ms, ${written.toFixed(0)} kB written`,
    against: `an empty corpus: ${empty.toFixed(0)} ms`,
    result: times(large / empty),
  };
}

/** The pages are small, so that extraction hides no cost that grows with the corpus. */
export async function measureScale(): Promise<Row[]> {
  // Enough, and prime to the 30 hosts, so that no host has a page twice.
  const bodies = Array.from({ length: 30 * Math.ceil(PAGES / 900) + 1 }, (_, index) =>
    gzipSync(article(`Mill ${index}`)),
  );
  const [hosts, singles] = [await serveHosts(bodies, PAGES, 30), await serveHosts(bodies, ROUNDS + 1, 1)];
  try {
    const [large, empty, small] = [
      await corpusOf({ rest: LARGE - PAGES }),
      join(scratchFolder(), 'empty'),
      await corpusOf({ rest: 1 }),
    ];
    const rows = [await measureRebuild(large, LARGE - PAGES, singles.urls[ROUNDS])];
    const ingest = (to: string): Promise<Usage> =>
      runPagemill(['ingest', hosts.list, '--to', to, '--json', ...UNPACED]);
    const refresh = (to: string): Promise<Usage> =>
      runPagemill(['refresh', '--source', hosts.list, '--to', to, '--json', '--allow-private']);
    for (const [name, run, outcome] of [
      ['ingest', ingest, 'added'],
      ['refresh', refresh, 'unchanged'],
    ] as const) {
      const usages = [await run(large), await run(small)];
      if (usages.some(({ stdout }) => JSON.parse(stdout)[outcome] !== PAGES))
        throw new Error(`Not all pages were ${outcome}`);
      const [inLarge, inSmall] = usages.map(({ cpuMs }) => cpuMs / PAGES);
      rows.push({
        what: `${name} of small pages at ${count(LARGE)} documents, CPU`,
        pagemill: `${inLarge.toFixed(2)} ms a page`,
        against: `at ${count(PAGES)}: ${inSmall.toFixed(2)} ms`,
        result: times(inLarge / inSmall),
      });
    }
    const status = (to: string, url: string): Promise<Usage> => runPagemill(['status', '--url', url, '--to', to]);
    return [
      ...rows,
      await compare(`one URL into ${count(LARGE)} documents`, (isLarge, round) =>
        ingestOne(isLarge ? large : `${empty}-${round}`, singles.urls[round]),
      ),
      await compare('`status --url` there', (isLarge, round) =>
        isLarge ? status(large, urlOf(round * 99_991)) : status(`${empty}-0`, singles.urls[0]),
      ),
    ];
  } finally {
    hosts.close();
    singles.close();
  }
}

/** The frontier shares the sink's process and heap here, and its jobs are answered without a request. */
export async function measureTenMillion(documents = Number(process.env.DOCUMENTS ?? 10_000_000)): Promise<Row[]> {
  const urls = documents / 2;
  const to = await corpusOf({ refreshed: urls, rest: urls });
  const single = await serveHosts([gzipSync(article('Mill'))], 1, 1);
  const rebuild = await measureRebuild(to, documents, single.urls[0]).finally(single.close);
  const outfile = join(dist, '../node_modules/.cache/answered-sink.mjs');
  const entryPoints = [join(import.meta.dirname, '../rig/answered-sink.ts')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  const { cpuMs, wallMs, anonymousMb, stdout } = await measure([outfile, to, 'refreshed'], SMALL_HEAP).finished;
  if (JSON.parse(stdout).unchanged !== urls) throw new Error(`The refresh did not confirm every page: ${stdout}`);
  const sink = {
    what: `a sink with ${count(documents)} documents, a run of ${count(urls)} URLs and a 128 MB heap`,
    pagemill: `${anonymousMb.toFixed(0)} MB of anonymous memory; ${(cpuMs / urls).toFixed(3)} ms a URL; ${count(wallMs / 1000)} s`,
    against: '',
    result: '',
  };
  return [rebuild, sink];
}
