import { Scratch } from '@pagemill/tables';
import { readChanges } from '../change-log.js';
import { collect, readAhead } from '../concurrency.js';
import { listBatches, readIntent } from '../journal.js';
import { Manifest } from '../manifest.js';
import type { Store } from '../port.js';
import type { ManifestEntry, OutcomeRecord, RunSummary } from '../records.js';
import { loadManifest } from '../replay.js';
import { readRunLog, readRunSummary } from '../runs.js';
import { readHeadOrNone } from '../snapshot.js';
import { hasLiveWriter } from '../write/claim.js';

export interface HostFailures {
  host: string;
  count: number;
  reasons: Record<string, number>;
}

/** Counts without reading the manifest's entries. */
export async function readSize(store: Store): Promise<{ documents: number; seq: number }> {
  const head = await readHeadOrNone(store);
  // The last intent may be under way. The one before it is spent.
  const batch = (await listBatches(store, head.batch)).at(-2);
  const intent = batch ? await readIntent(store, batch) : undefined;
  let { documents, seq } = intent?.documents === undefined ? head : { ...head, ...intent };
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
export async function* readStale(store: Store, ageMs: number): AsyncGenerator<ManifestEntry> {
  const cutoff = new Date(Math.max(0, Date.now() - ageMs)).toISOString();
  const scratch = new Scratch();
  try {
    const stale = scratch.sorter<ManifestEntry>();
    for (const entry of (await loadManifest(store, () => Manifest.on(scratch))).values())
      if (entry.checked < cutoff) stale.add(entry.checked, entry);
    yield* stale;
  } finally {
    scratch.close();
  }
}
