import { readChanges } from '../change-log.js';
import { collect, readAhead } from '../concurrency.js';
import { loadManifest } from '../manifest.js';
import type { Store } from '../port.js';
import type { ManifestEntry, OutcomeRecord, RunSummary } from '../records.js';
import { listRuns, readRunLog, readRunSummary } from '../runs.js';
import { readHeadOrNone } from '../snapshot.js';
import { readExclusions } from '../sources.js';
import { hasLiveWriter } from '../write/claim.js';

/** A URL is looked for in this many of the latest runs. */
export const RUNS_SEARCHED = 100;

export interface HostFailures {
  host: string;
  count: number;
  reasons: Record<string, number>;
}

export interface UrlStatus {
  url: string;
  /** The document that the URL is, or leads to. */
  document?: ManifestEntry;
  /** Whether `pagemill remove` keeps it out. */
  excluded: boolean;
  /** A run that has the URL and has given it no outcome. */
  waitingIn?: string;
  lastOutcome?: Omit<OutcomeRecord, 'type'> & { run: string };
}

/** Counts without reading the manifest's entries. */
export async function readSize(store: Store): Promise<{ documents: number; seq: number }> {
  let { documents, seq } = await readHeadOrNone(store);
  for await (const changes of readChanges(store, { since: seq })) {
    for (const { change } of changes) documents += Number(change === 'added') - Number(change === 'removed');
    seq = changes[changes.length - 1].seq;
  }
  return { documents, seq };
}

/** A killed writer leaves its runs saying `running`; with no live writer they are given as interrupted. */
export async function readRunStates(store: Store, runs: string[]): Promise<RunSummary[]> {
  const hadWriter = await hasLiveWriter(store);
  const read = await collect(readAhead(runs, (run) => readRunSummary(store, run)));
  const summaries = read.filter((summary) => summary !== undefined);
  if (hadWriter || summaries.every(({ state }) => state !== 'running') || (await hasLiveWriter(store)))
    return summaries;
  return summaries.map((run) =>
    run.state === 'running' ? { ...run, state: 'incomplete', stopped: 'interrupted' } : run,
  );
}

export async function* readFailures(store: Store, run: string): AsyncGenerator<OutcomeRecord> {
  for await (const records of readRunLog(store, run, 'failed')) {
    for (const record of records) if (record.type === 'outcome' && record.outcome === 'failed') yield record;
  }
}

/** The worst host first. */
export async function readFailuresByHost(store: Store, run: string): Promise<HostFailures[]> {
  const hosts = new Map<string, HostFailures>();
  for await (const { url, reason = 'unexpected' } of readFailures(store, run)) {
    const { host } = new URL(url);
    const failures = hosts.get(host) ?? { host, count: 0, reasons: {} };
    failures.count++;
    failures.reasons[reason] = (failures.reasons[reason] ?? 0) + 1;
    hosts.set(host, failures);
  }
  return [...hosts.values()].sort((a, b) => b.count - a.count);
}

/** The documents that last answered well more than `ageMs` ago, the oldest first. */
export async function readStale(store: Store, ageMs: number): Promise<ManifestEntry[]> {
  const cutoff = new Date(Math.max(0, Date.now() - ageMs)).toISOString();
  const stale = [...(await loadManifest(store)).entries.values()].filter(({ checked }) => checked < cutoff);
  return stale.sort((a, b) => Number(a.checked > b.checked) - Number(a.checked < b.checked));
}

/** `url` is a normalised one. */
export async function readUrlStatus(store: Store, url: string): Promise<UrlStatus> {
  const [{ entries }, { urls, hosts }] = await Promise.all([loadManifest(store), readExclusions(store)]);
  const { host, hostname } = new URL(url);
  const status: UrlStatus = {
    url,
    document:
      entries.get(url) ?? [...entries.values()].find(({ via, copies }) => via?.includes(url) || copies?.includes(url)),
    excluded: urls.includes(url) || hosts.includes(host) || hosts.includes(hostname),
  };
  for (const run of (await listRuns(store)).slice(-RUNS_SEARCHED).reverse()) {
    const records = (await collect(readRunLog(store, run, url))).flat();
    const outcomes = records.filter((record) => record.type === 'outcome');
    const outcome = outcomes.find((record) => record.url === url) ?? outcomes.find(({ document }) => document === url);
    if (outcome) {
      const { type: _, ...rest } = outcome;
      return { ...status, lastOutcome: { ...rest, run } };
    }
    if (records.some((record) => record.type === 'found' && record.urls.includes(url))) status.waitingIn ??= run;
  }
  return status;
}
