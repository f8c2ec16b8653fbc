import { readGaps } from '../change-log.js';
import { collect, readAhead } from '../concurrency.js';
import { Damage, orDamage } from '../errors.js';
import { requireCorpus } from '../format.js';
import { readLastIntent } from '../journal.js';
import { readJson } from '../json.js';
import { CHANGES, DOCS, SOURCES } from '../layout.js';
import { applyChange, loadSnapshot } from '../manifest.js';
import type { Store } from '../port.js';
import { readChecked } from '../read/documents.js';
import { LaterWrites } from '../read/later-writes.js';
import type { ManifestEntry, SourceRecord } from '../records.js';
import { isUnfinished, listRuns, readRunLog, readRunSettings, readRunSummary } from '../runs.js';
import { readExclusions, readSourceUrls } from '../sources.js';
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

export interface Verification {
  ok: boolean;
  documents: number;
  seq: number;
  /** A batch is being written, or waits for the next writer to finish it. That is no damage. */
  unfinishedBatch: boolean;
  problems: Problem[];
}

type Entries = Map<string, ManifestEntry>;

const problemOf = (kind: Problem['kind'], { key, fault }: Damage): Problem => ({ kind, key, fault });

/** Checks every file against the manifest and the log. It writes nothing, and may run beside a writer. */
export async function verifyCorpus(store: Store): Promise<Verification> {
  await requireCorpus(store);
  const { entries, seq, problems } = await checkManifestAndLog(store);
  const later = new LaterWrites(store, seq);
  const checkDocument = async (entry: ManifestEntry): Promise<Problem | undefined> => {
    const content = await readChecked(store, entry, later);
    return content instanceof Damage ? { ...problemOf('document', content), url: entry.url } : undefined;
  };
  for await (const problem of readAhead(entries.values(), checkDocument)) if (problem) problems.push(problem);
  const keys = new Set([...entries.values()].map(({ key }) => key));
  const unknown = (await collect(store.list(DOCS))).filter((key) => !keys.has(key));
  for await (const key of readAhead(unknown, async (each) => ((await later.include(each)) ? undefined : each))) {
    if (key) problems.push({ kind: 'stray', key, fault: 'is not in the manifest' });
  }
  for (const damage of await checkRecords(store)) problems.push(problemOf('record', damage));
  for (const { key, name } of await findLostSources(store, entries))
    problems.push({ kind: 'record', key, fault: `is missing, so no refresh reaches the documents of ${name}` });
  const unfinishedBatch = Boolean((await readLastIntent(store))?.writes.length);
  return { ok: problems.length === 0, documents: entries.size, seq, unfinishedBatch, problems };
}

async function checkManifestAndLog(store: Store): Promise<{ entries: Entries; seq: number; problems: Problem[] }> {
  const snapshot = await loadSnapshot(store);
  const replayed: Entries = new Map();
  const { seq, gaps, unsound } = await auditLog(store, (change) => {
    applyChange(replayed, change);
    if (change.seq > snapshot.seq) applyChange(snapshot.entries, change);
  });
  const problems = unsound.map((damage) => problemOf('log', damage));
  for (const { from, to } of gaps) {
    problems.push({
      kind: 'log',
      key: CHANGES,
      fault: from === to ? `lacks change ${from}` : `lacks changes ${from} to ${to}`,
    });
  }
  if (snapshot.damage)
    return { entries: replayed, seq, problems: [problemOf('manifest', snapshot.damage), ...problems] };
  if (gaps.length === 0) {
    for (const { url, key } of disagreements(snapshot.entries, replayed)) {
      problems.push({ kind: 'log', key, url, fault: 'is not in the log as the manifest has it' });
    }
  }
  return { entries: snapshot.entries, seq, problems };
}

/** The manifest's entries that a replay of the log does not give, and the entries that only the replay gives. */
export function disagreements(manifest: Entries, replayed: Entries): ManifestEntry[] {
  const differs = ({ url, seq, hash, digest }: ManifestEntry): boolean => {
    const logged = replayed.get(url);
    return logged?.seq !== seq || logged.digest !== digest || (hash !== '' && logged.hash !== hash);
  };
  return [...[...manifest.values()].filter(differs), ...[...replayed.values()].filter(({ url }) => !manifest.has(url))];
}

/** What a refresh or a resumed run would have to read. The logs of finished runs are only history. */
export async function checkRecords(store: Store): Promise<Damage[]> {
  const checkSource = async (folder: string): Promise<unknown> => {
    const source = await readJson<SourceRecord>(store, `${SOURCES}${folder}/source.json`);
    return source && (await readSourceUrls(store, source.name)).size;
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
  const results = await collect(readAhead(checks, (check) => orDamage(check())));
  return results.filter((result) => result instanceof Damage);
}
