import { type List, type Scratch, withScratch, yielding } from '@pagemill/tables';
import { readGaps } from '../change-log.js';
import { inGroups, inParallel, readAhead } from '../concurrency.js';
import { digestOf } from '../digest.js';
import { Damage, orDamage } from '../errors.js';
import { toJson } from '../json.js';
import { markLabels } from '../label-mark.js';
import { ADOPTING, EXCLUSIONS, GAPS, keyFor, STRAYS, sourceFolder } from '../layout.js';
import { Manifest } from '../manifest.js';
import type { Store } from '../port.js';
import { documentIn, MISSING } from '../read/documents.js';
import { type ManifestEntry, REPAIR_RUN, sourcesOf } from '../records.js';
import { applyChange } from '../replay.js';
import { readHeadOrNone } from '../snapshot.js';
import { readSources } from '../sources.js';
import { openCorpusWriter } from '../write/open.js';
import type { CorpusWriter } from '../write/writer.js';
import type { WriterOptions } from '../writer-port.js';
import { auditLog } from './audit-log.js';
import { findLostSources } from './lost-sources.js';
import { checkRecords, disagreements, type Problem, verifyCorpus } from './verify.js';

const ENTRIES_PER_COMMIT = 5000;
/** The next refresh fetches any further ones. */
const MAX_REFETCHED = 100_000;
const MAX_NAMED = 10_000;

export interface Repair {
  /** What is left to do: the URLs whose next fetch rewrites a damaged document. */
  refetch: { url: string; source: string }[];
  /** The first 10,000 of the files that were moved to `strays/`. A repair deletes nothing. */
  setAside: string[];
  setAsideCount: number;
}

/** Mends all that can be mended without the network. */
export function repairCorpus(
  store: Store,
  options: Pick<WriterOptions, 'signal' | 'onIndexing'> = {},
): Promise<Repair> {
  return withScratch(async (scratch) => {
    const repair: Repair = { refetch: [], setAside: [], setAsideCount: 0 };
    const problems = scratch.list<Problem>();
    const replayed = Manifest.on(scratch);
    let mayHaveLostRemovals = false;
    const writer = await openCorpusWriter(store, { patienceMs: 10_000, ...options }, async (claimed) => {
      const { seq } = await verifyCorpus(claimed, problems);
      // With the log and the manifest whole, a document that they don't have was removed on purpose. A repair that
      // is cut off leaves them whole too, so it notes that it has documents to take back.
      const [[loss], [stray]] = [keysOf(problems, 'log', 'manifest'), keysOf(problems, 'stray')];
      if (stray !== undefined && (loss !== undefined || seq === 0)) await claimed.put(ADOPTING, toJson({}));
      await claimed.flush?.();
      // Without the exclusions, a refresh would bring back what was removed on purpose. Only their owner can say.
      for (const { key } of await checkRecords(claimed)) if (key !== EXCLUSIONS) await moveAside(claimed, key, repair);
      const { gaps, unsound } = await auditLog(claimed, (change) => applyChange(replayed, change));
      const all = [...(await readGaps(claimed)), ...gaps].sort((a, b) => a.from - b.from);
      if (gaps.length > 0) await claimed.put(GAPS, toJson(all));
      const head = await readHeadOrNone(claimed);
      mayHaveLostRemovals = all.some(({ to }) => to > head.seq);
      for (const { key } of unsound) await moveAside(claimed, key, repair);
    });
    try {
      markLabels(writer, false);
      await relog(writer, replayed, scratch);
      const strays = (): Iterable<string> => keysOf(problems, 'stray');
      const left = (await writer.store.get(ADOPTING)) ? await adopt(writer, strays(), scratch) : strays();
      await writer.store.delete(ADOPTING);
      await inParallel(left, (key) => moveAside(writer.store, key, repair));
      repair.refetch = await giveUpDamaged(writer, problems, mayHaveLostRemovals);
      const lost = await findLostSources(writer.store, writer.manifest);
      for (const { record } of lost) if (record) writer.saveSource(record);
      await writer.commit();
      await rebuildListings(writer, [...keysOf(problems, 'record'), ...lost.map(({ key }) => key)]);
      await writer.snapshot();
      return repair;
    } finally {
      await writer.close();
    }
  });
}

function* keysOf(problems: List<Problem>, ...kinds: Problem['kind'][]): Generator<string> {
  for (const { kind, key } of problems) if (kinds.includes(kind)) yield key;
}

async function inBatches<Item>(
  writer: CorpusWriter,
  items: Iterable<Item> | AsyncIterable<Item>,
  stage: (item: Item) => void,
): Promise<void> {
  for await (const group of inGroups(items, ENTRIES_PER_COMMIT)) {
    group.forEach(stage);
    await writer.commit();
  }
}

async function moveAside(from: Store, key: string, repair: Repair): Promise<void> {
  const content = await from.get(key);
  if (!content) return;
  await from.put(`${STRAYS}${digestOf(content)}-${key.replaceAll('/', '_').slice(-150)}`, content);
  await from.flush?.();
  await from.delete(key);
  if (++repair.setAsideCount <= MAX_NAMED) repair.setAside.push(key);
}

/** Logs again what the manifest has and the log has lost, so that the feed replays to the corpus. */
async function relog(writer: CorpusWriter, replayed: Manifest, scratch: Scratch): Promise<void> {
  const differing = scratch.list<ManifestEntry>();
  for await (const entry of disagreements(writer.manifest, replayed)) differing.push(entry);
  await inBatches(writer, differing, (entry) => {
    const change = replayed.get(entry.url) ? 'changed' : 'added';
    writer.announce(writer.manifest.get(entry.url) ? change : 'removed', entry, REPAIR_RUN);
  });
}

/**
 * Returns the URLs to fetch again. Where the log has lost changes that no snapshot has, a missing file may have been
 * removed on purpose, so it is logged as removed and comes back only if a source still lists it.
 */
async function giveUpDamaged(
  writer: CorpusWriter,
  problems: List<Problem>,
  mayHaveLostRemovals: boolean,
): Promise<Repair['refetch']> {
  const { store, manifest, listings } = writer;
  const refetch: Repair['refetch'] = [];
  if (mayHaveLostRemovals) await listings.openAll((await readSources(store)).map(({ name }) => name));
  await inBatches(writer, problems, ({ kind, fault, url = '' }) => {
    const entry = kind === 'document' ? manifest.get(url) : undefined;
    if (!entry) return;
    const requested = entry.via?.[0] ?? url;
    const isRemoved = mayHaveLostRemovals && fault === MISSING;
    if (isRemoved) writer.announce('removed', entry, REPAIR_RUN);
    else writer.distrust(url);
    if (isRemoved && !listings.listersOf(requested).includes(entry.source)) return;
    if (refetch.length < MAX_REFETCHED) refetch.push({ url: requested, source: entry.source });
  });
  return refetch;
}

/** Takes back the strays that are documents at their own keys, and returns the others. */
async function adopt(writer: CorpusWriter, strays: Iterable<string>, scratch: Scratch): Promise<Iterable<string>> {
  const { store, listings } = writer;
  await listings.openAll((await readSources(store)).map(({ name }) => name));
  const read = async (key: string): Promise<ManifestEntry | undefined> => {
    const content = (await store.get(key)) ?? Buffer.of();
    const { metadata, hash, fetched, requestedUrl, meta } = documentIn(store, key, content);
    const { url } = metadata;
    if (!URL.canParse(url) || keyFor(url) !== key) return undefined;
    const source =
      listings
        .listersOf(requestedUrl ?? url)
        .sort()
        .at(-1) ?? '';
    const via = requestedUrl ? [requestedUrl] : undefined;
    return { url, key, hash, digest: digestOf(content), source, meta, seq: 0, checked: fetched, via };
  };
  const others = scratch.list<string>();
  const documents = readAhead(strays, async (key) => ({ key, entry: await orDamage(read(key)) }));
  await inBatches(writer, documents, ({ key, entry }) => {
    if (!entry || entry instanceof Damage) return others.push(key);
    writer.announce('added', entry, REPAIR_RUN);
    // Nothing vouches for the file, so its next fetch writes it again.
    writer.distrust(entry.url);
  });
  return others;
}

/** The URLs that led to a source's documents stand in for its lost list. Those that only ever failed are forgotten. */
async function rebuildListings(writer: CorpusWriter, damaged: string[]): Promise<void> {
  for (const { name, location, options } of await readSources(writer.store)) {
    if (!damaged.some((key) => key.startsWith(sourceFolder(name)))) continue;
    const listing = await writer.listings.open(name);
    if (!listing.damage && listing.size > 0) continue;
    listing.clear();
    listing.ensureStored();
    for await (const entry of yielding(writer.manifest.values())) {
      if (!sourcesOf(entry).includes(name)) continue;
      // A shared document does not tell which values were this source's.
      const meta = options.meta && !entry.sources ? entry.meta : undefined;
      // A crawl's pages can't be told from a list's first URLs, so with fields each keeps its own.
      for (const url of entry.via ?? [entry.url])
        listing.set(url, options.crawl && !options.meta && url !== location ? 1 : 0, meta);
    }
  }
  await writer.commit();
}
