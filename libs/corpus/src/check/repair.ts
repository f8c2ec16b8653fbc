import type { Meta } from '@pagemill/core';
import { readGaps } from '../change-log.js';
import { inParallel, readAhead } from '../concurrency.js';
import { digestOf } from '../digest.js';
import { Damage, orDamage } from '../errors.js';
import { toJson } from '../json.js';
import { EXCLUSIONS, GAPS, keyFor, STRAYS, sourceFolder } from '../layout.js';
import { applyChange } from '../manifest.js';
import type { Store } from '../port.js';
import { documentIn } from '../read/documents.js';
import { type ManifestEntry, REPAIR_RUN, sourcesOf } from '../records.js';
import { readSources, readSourceUrls } from '../sources.js';
import { openCorpusWriter } from '../write/open.js';
import type { CorpusWriter } from '../write/writer.js';
import { auditLog } from './audit-log.js';
import { findLostSources } from './lost-sources.js';
import { checkRecords, disagreements, type Problem, verifyCorpus } from './verify.js';

export interface Repair {
  /** What is left to do: the URLs whose next fetch rewrites a damaged document. */
  refetch: { url: string; source: string }[];
  /** Files that were moved to `strays/`. A repair deletes nothing. */
  setAside: string[];
}

/** Mends all that can be mended without the network. */
export async function repairCorpus(store: Store, signal?: AbortSignal): Promise<Repair> {
  const setAside: string[] = [];
  const moveAside = async (from: Store, key: string): Promise<void> => {
    const content = await from.get(key);
    if (!content) return;
    await from.put(`${STRAYS}${digestOf(content)}-${key.replaceAll('/', '_').slice(-150)}`, content);
    await from.flush?.();
    await from.delete(key);
    setAside.push(key);
  };
  let problems: Problem[] = [];
  let seq = 0;
  const replayed = new Map<string, ManifestEntry>();
  const writer = await openCorpusWriter(store, { patienceMs: 10_000, signal }, async (claimed) => {
    ({ problems, seq } = await verifyCorpus(claimed));
    // Without the exclusions, a refresh would bring back what was removed on purpose. Only their owner can say.
    for (const { key } of await checkRecords(claimed)) if (key !== EXCLUSIONS) await moveAside(claimed, key);
    const { gaps, unsound } = await auditLog(claimed, (change) => applyChange(replayed, change));
    const all = [...(await readGaps(claimed)), ...gaps].sort((a, b) => a.from - b.from);
    if (gaps.length > 0) await claimed.put(GAPS, toJson(all));
    for (const { key } of unsound) await moveAside(claimed, key);
  });
  try {
    const of = (kind: Problem['kind']): Problem[] => problems.filter((problem) => problem.kind === kind);
    for (const entry of disagreements(writer.manifest, replayed)) {
      const change = replayed.has(entry.url) ? 'changed' : 'added';
      writer.announce(writer.manifest.has(entry.url) ? change : 'removed', entry, REPAIR_RUN);
    }
    const strays = new Set(of('stray').map(({ key }) => key));
    // With the log and the manifest whole, a document that they don't have was removed on purpose.
    if (of('log').length + of('manifest').length > 0 || seq === 0) await adopt(writer, strays);
    await inParallel(strays, (key) => moveAside(writer.store, key));
    const damaged = of('document').flatMap(({ url = '' }) => writer.manifest.get(url) ?? []);
    for (const { url } of damaged) writer.distrust(url);
    const lost = await findLostSources(writer.store, writer.manifest);
    for (const { record } of lost) if (record) writer.saveSource(record);
    await writer.commit();
    await rebuildSourceUrls(writer, [...of('record'), ...lost]);
    await writer.snapshot();
    return { setAside, refetch: damaged.map(({ url, via, source }) => ({ url: via?.[0] ?? url, source })) };
  } finally {
    await writer.close();
  }
}

/** Takes back the strays that are documents at their own keys, and leaves the others in the set. */
async function adopt(writer: CorpusWriter, strays: Set<string>): Promise<void> {
  if (strays.size === 0) return;
  const { store } = writer;
  const sourceOf = new Map<string, string>();
  for (const { name } of await readSources(store)) {
    const urls = await orDamage(readSourceUrls(store, name));
    if (!(urls instanceof Damage)) for (const url of urls.keys()) sourceOf.set(url, name);
  }
  const read = async (key: string): Promise<ManifestEntry | undefined> => {
    const content = (await store.get(key)) ?? Buffer.of();
    const { metadata, hash, fetched, requestedUrl, meta } = documentIn(store, key, content);
    const { url } = metadata;
    if (!URL.canParse(url) || keyFor(url) !== key) return undefined;
    const source = sourceOf.get(requestedUrl ?? url) ?? '';
    return {
      url,
      key,
      hash,
      digest: digestOf(content),
      source,
      meta,
      seq: 0,
      checked: fetched,
      via: requestedUrl ? [requestedUrl] : undefined,
    };
  };
  for await (const entry of readAhead([...strays], (key) => orDamage(read(key)))) {
    if (!entry || entry instanceof Damage) continue;
    writer.announce('added', entry, REPAIR_RUN);
    // Nothing vouches for the file, so its next fetch writes it again.
    writer.distrust(entry.url);
    strays.delete(entry.key);
  }
}

/** The URLs that led to a source's documents stand in for its lost list. Those that only ever failed are forgotten. */
async function rebuildSourceUrls(writer: CorpusWriter, damaged: { key: string }[]): Promise<void> {
  for (const { name, location, options } of await readSources(writer.store)) {
    if (!damaged.some(({ key }) => key.startsWith(sourceFolder(name)))) continue;
    const recorded = await orDamage(readSourceUrls(writer.store, name));
    if (!(recorded instanceof Damage) && recorded.size > 0) continue;
    const depths = new Map<string, number>();
    const rows = new Map<string, Meta>();
    for (const entry of writer.manifest.values()) {
      if (!sourcesOf(entry).includes(name)) continue;
      for (const url of entry.via ?? [entry.url]) {
        // A crawl's pages can't be told from a list's first URLs, so with fields each keeps its own.
        depths.set(url, options.crawl && !options.meta && url !== location ? 1 : 0);
        // A shared document does not tell which values were this source's.
        if (entry.meta && !entry.sources) rows.set(url, entry.meta);
      }
    }
    writer.saveSourceUrls(name, depths, options.meta ? rows : undefined);
  }
  await writer.commit();
}
