import { createHash } from 'node:crypto';
import { inGroups, keyFor, type ManifestEntry, openStore } from '@pagemill/corpus';
import { toJson } from '../../libs/corpus/src/json.js';
import { HISTORY_SETTINGS, LABELS, MARKER } from '../../libs/corpus/src/layout.js';
import { writePart } from '../../libs/corpus/src/parts.js';
import { writeSnapshot } from '../../libs/corpus/src/snapshot.js';
import { sourceKey, urlsFolder, urlsHeadKey } from '../../libs/corpus/src/sources.js';

const HOSTS = 2000;

export const urlOf = (index: number): string =>
  `https://www.site-${index % HOSTS}.example/articles/2027/a-page-about-mills-${index}`;

function* numbers(from: number, to: number, describe: (index: number) => unknown): Generator<string> {
  for (let index = from; index < to; index++) yield JSON.stringify(describe(index));
}

/** As a run leaves it, with every field: about 650 bytes. */
function entryOf(index: number, source: string, checked: string): ManifestEntry {
  const url = urlOf(index);
  const hex = createHash('sha512').update(url).digest('hex');
  return {
    url,
    key: keyFor(url),
    hash: hex.slice(0, 32),
    digest: hex.slice(32, 48),
    title: `A page about mills, number ${index}`,
    source,
    seq: index + 1,
    checked,
    checkedIn: 1,
    fullFetchDay: Math.floor(Date.parse(checked) / 86_400_000),
    etag: `"${index}"`,
    scanDigest: hex.slice(48, 70),
    bodyDigest: hex.slice(70, 92),
    recipe: 'synthetic',
    textHash: hex.slice(96),
  };
}

/**
 * Writes a corpus's manifest and its sources' records, each source with so many documents. It has no files in `docs/` and no
 * log, which a run that gets 304s or adds other pages never reads.
 */
export async function writeSyntheticCorpus(to: string, sources: Record<string, number>): Promise<void> {
  const store = await openStore(to);
  const checked = new Date().toISOString();
  const ranges: [name: string, from: number, to: number][] = [];
  let documents = 0;
  for (const [name, count] of Object.entries(sources)) {
    ranges.push([name, documents, documents + count]);
    documents += count;
  }
  await store.put(MARKER, toJson({ version: 1 }));
  await store.put(LABELS, toJson({ current: true }));
  await store.put(HISTORY_SETTINGS, toJson({ keepMs: 30 * 86_400_000, expired: documents, clock: checked }));
  for (const [name, from, end] of ranges) {
    const parts: string[] = [];
    for await (const lines of inGroups(
      numbers(from, end, (index) => [urlOf(index), 0]),
      2000,
    ))
      parts.push(await writePart(store, `${urlsFolder(name)}part`, parts.length, lines));
    await store.put(urlsHeadKey(name), toJson({ urls: end - from, parts }));
    await store.put(sourceKey(name), toJson({ name, location: '-', options: { hostRate: 0 } }));
  }
  function* lines(): Generator<string> {
    for (const [name, from, end] of ranges) yield* numbers(from, end, (index) => entryOf(index, name, checked));
  }
  await writeSnapshot(store, { seq: documents, batch: 1, documents, unfinishedRuns: [] }, lines());
}
