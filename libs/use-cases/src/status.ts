import {
  CorpusError,
  type HostFailures,
  listRuns,
  type Paged,
  type PageQuery,
  type RunSummary,
  readFailuresByHost,
  readRunStates,
  readSize,
  readSources,
  readUrlStatus,
  type Store,
  type UrlStatus,
} from '@pagemill/corpus';
import { normalizeTypedUrl } from '@pagemill/sources';

export interface CorpusStatus {
  corpus: string;
  documents: number;
  seq: number;
  sources: string[];
  /** The newest first. */
  runs: RunSummary[];
  /** Of the first run. */
  failuresByHost: HostFailures[];
}

/** The run that is named, or else the `last` ones, the newest first. */
export async function chooseRuns(store: Store, { run, last }: { run?: string; last: number }): Promise<string[]> {
  const runs = await listRuns(store);
  if (run === undefined) return runs.slice(-last).reverse();
  if (runs.includes(run)) return [run];
  throw new CorpusError('invalid-argument', `${store.location} has no run ${run}; its status lists the runs`);
}

export async function corpusStatus(store: Store, ids: string[]): Promise<CorpusStatus> {
  const [size, sources, runs] = await Promise.all([readSize(store), readSources(store), readRunStates(store, ids)]);
  const failuresByHost = runs[0]?.failed ? await readFailuresByHost(store, runs[0].run) : [];
  return { corpus: store.location, ...size, sources: sources.map(({ name }) => name), runs, failuresByHost };
}

export async function urlStatus(store: Store, typed: string): Promise<UrlStatus> {
  return readUrlStatus(store, normalizeTypedUrl(typed));
}

/** An id becomes part of a key, so nothing else may pass for one. */
export function isRunId(given: string): boolean {
  return /^[\w-]{1,64}$/.test(given);
}

export async function findRun(store: Store, run: string): Promise<RunSummary> {
  const [summary] = isRunId(run) ? await readRunStates(store, [run]) : [];
  if (!summary) throw new CorpusError('no-run', `there is no run ${run}`);
  return summary;
}

/** The newest first. */
export async function pageOfRuns(store: Store, { cursor, limit }: PageQuery): Promise<Paged<RunSummary>> {
  const runs = await listRuns(store);
  const end = cursor === undefined ? runs.length : runs.indexOf(cursor);
  if (end < 0) throw new CorpusError('invalid-argument', 'the cursor names no run');
  const ids = runs.slice(Math.max(0, end - limit), end).reverse();
  return { items: await readRunStates(store, ids), next: end > limit ? ids.at(-1) : undefined };
}
