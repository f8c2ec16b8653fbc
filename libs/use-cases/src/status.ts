import { OptionError } from '@pagemill/core';
import {
  CorpusError,
  type HostFailures,
  listRuns,
  type RunSummary,
  readFailuresByHost,
  readRunStates,
  readSize,
  readSources,
  readUrlStatus,
  type Store,
  type UrlStatus,
} from '@pagemill/corpus';
import { normalizeUrl, parseUrl } from '@pagemill/sources';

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
  const url = parseUrl(typed);
  if (!url) throw new OptionError(`${typed} is not an http or https URL`);
  return readUrlStatus(store, normalizeUrl(url));
}
