import { withScratch, yielding } from '@pagemill/tables';
import { collect, readAhead } from '../concurrency.js';
import { Damage, orDamage } from '../errors.js';
import { readLastIntent } from '../journal.js';
import type { Store } from '../port.js';
import { type SourceRecord, sourcesOf } from '../records.js';
import { isUnfinished, listRuns, readRunSettings, readRunSummary } from '../runs.js';
import { readListing, readSources, sourceKey, urlsHeadKey } from '../sources.js';
import type { ManifestReader } from '../writer-port.js';

/** What a run's settings tell of sources. */
interface Settings {
  kind: string;
  sources?: (SourceRecord & { firstPageOnly?: boolean })[];
  removal?: { sources: string[] };
}

export interface LostSource {
  /** The file that is missing. */
  key: string;
  name: string;
  /** What to put back, where the record itself is lost: as it was last ingested, if a run still tells. */
  record?: SourceRecord;
}

/** The sources that documents came from, and that a refresh would pass over. */
export async function findLostSources(store: Store, entries: ManifestReader): Promise<LostSource[]> {
  const names = new Set<string>();
  for await (const entry of yielding(entries.values())) for (const name of sourcesOf(entry)) if (name) names.add(name);
  const lost: LostSource[] = [];
  let history: Promise<History> | undefined;
  const look = async (name: string): Promise<[string, boolean, boolean]> => [
    name,
    (await store.get(sourceKey(name))) !== undefined,
    (await store.get(urlsHeadKey(name))) !== undefined,
  ];
  for await (const [name, hasRecord, hasUrls] of readAhead(names, look)) {
    if (hasRecord && hasUrls) continue;
    history ??= readHistory(store);
    const { latest, running } = await history;
    const record = latest.get(name);
    if (record === 'removed') continue;
    if (hasRecord) {
      // A run records its sources' URLs as it ends.
      if (!running.has(name)) lost.push({ key: urlsHeadKey(name), name });
    } else if (record || (await hasOrphans(store, name, entries))) {
      lost.push({ key: sourceKey(name), name, record: record ?? { name, location: '-', options: {} } });
    }
  }
  // A writer may be putting the file there, or have done so since the first look.
  const coming = lost.length > 0 ? (await readLastIntent(store))?.writes : undefined;
  const confirm = async (source: LostSource): Promise<LostSource[]> =>
    coming?.some(({ key }) => key === source.key) || (await store.get(source.key)) ? [] : [source];
  return (await collect(readAhead(lost, confirm))).flat();
}

interface History {
  latest: Map<string, SourceRecord | 'removed'>;
  /** The sources of unfinished runs. */
  running: Set<string>;
}

async function readHistory(store: Store): Promise<History> {
  const history: History = { latest: new Map(), running: new Set() };
  const runs = readAhead(await listRuns(store), (run) =>
    orDamage(Promise.all([readRunSettings<Settings>(store, run), readRunSummary(store, run)])),
  );
  for (const run of await collect(runs)) {
    const [settings, summary] = run instanceof Damage ? [] : run;
    for (const name of settings?.removal?.sources ?? []) history.latest.set(name, 'removed');
    for (const { name, location, options, page, firstPageOnly } of settings?.sources ?? []) {
      if (!summary || isUnfinished(summary)) history.running.add(name);
      if (!firstPageOnly && (settings?.kind === 'ingest' || !history.latest.has(name)))
        history.latest.set(name, { name, location, options, page });
    }
  }
  return history;
}

/** A source that was removed on purpose leaves only the documents that another source lists. */
function hasOrphans(store: Store, name: string, entries: ManifestReader): Promise<boolean> {
  return withScratch(async (scratch) => {
    const listed = scratch.table<true>();
    const read = async (other: string): Promise<void> => {
      for await (const part of readListing(store, other)) for (const [url] of part) listed.set(url, true);
    };
    for (const other of await readSources(store, true)) await orDamage(read(other.name));
    for await (const entry of yielding(entries.values())) {
      if (sourcesOf(entry).includes(name) && ![entry.url, ...(entry.via ?? [])].some((url) => listed.has(url)))
        return true;
    }
    return false;
  });
}
