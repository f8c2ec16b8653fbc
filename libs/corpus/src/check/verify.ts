import { type Scratch, withScratch, yielding } from '@pagemill/tables';
import { readGaps } from '../change-log.js';
import { collect, readAhead } from '../concurrency.js';
import { Damage, orDamage } from '../errors.js';
import { requireCorpus } from '../format.js';
import { readLastIntent } from '../journal.js';
import { readJson } from '../json.js';
import { CHANGES, DOCS, SOURCES } from '../layout.js';
import { Manifest } from '../manifest.js';
import { everyKey, type Store } from '../port.js';
import { readChecked } from '../read/documents.js';
import { LaterWrites } from '../read/later-writes.js';
import type { ManifestEntry, SourceRecord } from '../records.js';
import { applyChange, loadSnapshot } from '../replay.js';
import { isUnfinished, listRuns, readRunLog, readRunSettings, readRunSummary } from '../runs.js';
import { readExclusions, readListing } from '../sources.js';
import type { ManifestReader } from '../writer-port.js';
import { auditLog } from './audit-log.js';
import { findLostSources } from './lost-sources.js';

export interface Problem {
  /** `record` is a file about a source, a run or the exclusions. */
  kind: 'document' | 'stray' | 'manifest' | 'log' | 'record';
  key: string;
  /** Completes a sentence that starts with the key. */
  fault: string;
  url?: string;
}

export interface Verification<Problems = Problem[]> {
  ok: boolean;
  documents: number;
  seq: number;
  /** A batch is being written, or waits for the next writer to finish it. That is no damage. */
  unfinishedBatch: boolean;
  problems: Problems;
}

/** An array, or a list on disk where there may be millions. */
interface ProblemList {
  readonly length: number;
  push(problem: Problem): void;
}

const problemOf = (kind: Problem['kind'], { key, fault }: Damage): Problem => ({ kind, key, fault });

/** Checks every file against the manifest and the log. It writes nothing, and may run beside a writer. */
export function verifyCorpus(store: Store): Promise<Verification>;
export function verifyCorpus<List extends ProblemList>(store: Store, problems: List): Promise<Verification<List>>;
export async function verifyCorpus(store: Store, problems: ProblemList = []): Promise<Verification<ProblemList>> {
  await requireCorpus(store);
  return withScratch(async (scratch) => {
    const { manifest, seq } = await checkManifestAndLog(store, scratch, problems);
    await checkDocuments(store, manifest, new LaterWrites(store, seq), scratch, problems);
    for (const damage of await checkRecords(store)) problems.push(problemOf('record', damage));
    for (const { key, name } of await findLostSources(store, manifest))
      problems.push({ kind: 'record', key, fault: `is missing, so no refresh reaches the documents of ${name}` });
    const unfinishedBatch = Boolean((await readLastIntent(store))?.writes.length);
    return { ok: problems.length === 0, documents: manifest.size, seq, unfinishedBatch, problems };
  });
}

async function checkDocuments(
  store: Store,
  manifest: Manifest,
  later: LaterWrites,
  scratch: Scratch,
  problems: ProblemList,
): Promise<void> {
  const keys = scratch.table<true>();
  const checkDocument = async (entry: ManifestEntry): Promise<Problem | undefined> => {
    keys.set(entry.key, true);
    const content = await readChecked(store, entry, later);
    return content instanceof Damage ? { ...problemOf('document', content), url: entry.url } : undefined;
  };
  for await (const problem of readAhead(manifest.values(), checkDocument)) if (problem) problems.push(problem);
  const checkFile = async (key: string): Promise<Problem | undefined> =>
    keys.has(key) || (await later.include(key)) ? undefined : { kind: 'stray', key, fault: 'is not in the manifest' };
  for await (const problem of readAhead(everyKey(store, DOCS), checkFile)) if (problem) problems.push(problem);
}

async function checkManifestAndLog(
  store: Store,
  scratch: Scratch,
  problems: ProblemList,
): Promise<{ manifest: Manifest; seq: number }> {
  const { entries, head, damage } = await loadSnapshot(store, () => Manifest.on(scratch));
  const replayed = Manifest.on(scratch);
  const { seq, gaps, unsound } = await auditLog(store, (change) => {
    applyChange(replayed, change);
    if (!damage && change.seq > head.seq) applyChange(entries, change);
  });
  if (damage) problems.push(problemOf('manifest', damage));
  for (const each of unsound) problems.push(problemOf('log', each));
  for (const { from, to } of gaps) {
    const fault = from === to ? `lacks change ${from}` : `lacks changes ${from} to ${to}`;
    problems.push({ kind: 'log', key: CHANGES, fault });
  }
  if (damage) return { manifest: replayed, seq };
  for await (const { url, key } of gaps.length === 0 ? disagreements(entries, replayed) : []) {
    problems.push({ kind: 'log', key, url, fault: 'is not in the log as the manifest has it' });
  }
  return { manifest: entries, seq };
}

/** The manifest's entries that a replay of the log does not give, and the entries that only the replay gives. */
export async function* disagreements(
  manifest: ManifestReader,
  replayed: ManifestReader,
): AsyncGenerator<ManifestEntry> {
  let shared = 0;
  for await (const entry of yielding(manifest.values())) {
    const { url, seq, hash, digest } = entry;
    const logged = replayed.get(url);
    if (logged) shared++;
    if (logged?.seq !== seq || logged.digest !== digest || (hash !== '' && logged.hash !== hash)) yield entry;
  }
  if (shared === replayed.size) return;
  for await (const entry of yielding(replayed.values())) if (!manifest.get(entry.url)) yield entry;
}

/** What a refresh or a resumed run would have to read. The logs of finished runs are only history. */
export async function checkRecords(store: Store): Promise<Damage[]> {
  const checkSource = async (folder: string): Promise<void> => {
    const source = await readJson<SourceRecord>(store, `${SOURCES}${folder}/source.json`);
    if (source) for await (const _ of readListing(store, source.name));
  };
  const checkRun = async (run: string): Promise<void> => {
    const [summary] = await Promise.all([readRunSummary(store, run), readRunSettings(store, run)]);
    if (summary && isUnfinished(summary)) for await (const _ of readRunLog(store, run));
  };
  const checks = [
    (): Promise<unknown> => readExclusions(store),
    (): Promise<unknown> => readGaps(store),
    ...(await store.folders(SOURCES)).map((folder) => () => checkSource(folder)),
    ...(await listRuns(store)).map((run) => () => checkRun(run)),
  ];
  const results = await collect(readAhead(checks, (check) => orDamage(check()), 4));
  return results.filter((result) => result instanceof Damage);
}
