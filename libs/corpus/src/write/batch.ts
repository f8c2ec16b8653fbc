import { splitIntoSegments } from '../change-log.js';
import { inParallel } from '../concurrency.js';
import { digestOf } from '../digest.js';
import { encodeIntent, intentKey, readLastIntent, type Write } from '../journal.js';
import { toJson, toLines } from '../json.js';
import { segmentKey, sourceFolder } from '../layout.js';
import type { SourceListing } from '../local-index/source-listing.js';
import { deleteAllBut } from '../parts.js';
import type { Store } from '../port.js';
import type { Change, ManifestEntry, RunRecord } from '../records.js';
import { logKey } from '../runs.js';
import { urlsFolder, urlsHeadKey } from '../sources.js';
import { noteTakeover } from './stale-writes.js';

/** What a writer has staged since its last commit. */
export class Batch {
  readonly changes: Change[] = [];
  /** By key; `undefined` deletes. */
  readonly documents = new Map<string, Buffer | undefined>();
  /** For each URL whose entry this batch alters, the entry as it was last committed. */
  readonly replaced = new Map<string, ManifestEntry | undefined>();
  readonly logs = new Map<string, RunRecord[]>();
  /** By their key in the history: the versions that this batch replaces, as staged or as stored. */
  readonly versions = new Map<string, Buffer | ManifestEntry>();
  /** By key; `undefined` deletes. */
  readonly files = new Map<string, Buffer | undefined>();
  readonly deletedFolders = new Set<string>();
  readonly listings = new Map<string, SourceListing>();
  readonly deletedSources = new Set<string>();

  get isEmpty(): boolean {
    const { replaced, logs, files, listings, deletedSources, deletedFolders } = this;
    return [replaced, logs, files, listings, deletedSources, deletedFolders].every(({ size }) => size === 0);
  }

  /**
   * History comes first, then documents, the log and the rest, so whatever a reader sees announced is there. Sources'
   * URLs are too many for an intent: they are stored now, and the batch only points at them.
   */
  async plan(store: Store, batch: number): Promise<Write[]> {
    const writes: Write[] = [];
    let stage = 0;
    const put = (key: string, content: Buffer | undefined): unknown =>
      writes.push(content ? { stage, action: 'put', key, content } : { stage, action: 'delete', key });
    for (const [key, version] of this.versions) {
      if (Buffer.isBuffer(version)) put(key, version);
      else writes.push({ stage, action: 'copy', key, from: version.key, digest: version.digest });
    }
    stage++;
    for (const [key, content] of this.documents) put(key, content);
    for (const segment of splitIntoSegments(this.changes)) {
      stage++;
      put(segmentKey(segment[0].seq), toLines(segment));
    }
    for (const [run, records] of this.logs) put(logKey(run, batch), toLines(records));
    stage++;
    for (const [key, content] of this.files) put(key, content);
    const clear = (key: string, keep: string[]): unknown =>
      writes.push({ stage: stage + 1, action: 'clear', key, keep });
    const kept = [...this.files.keys()];
    await inParallel(this.listings, async ([name, listing]) => {
      const parts = await listing.writeParts(store);
      put(urlsHeadKey(name), toJson({ urls: listing.size, parts }));
      const current = new Set([urlsHeadKey(name), ...parts]);
      for await (const key of store.list(urlsFolder(name)))
        if (!current.has(key)) writes.push({ stage: stage + 1, action: 'delete', key });
      if (this.deletedSources.has(name)) kept.push(...current);
    });
    if (this.listings.size > 0) await store.flush?.();
    for (const folder of [...this.deletedSources].map(sourceFolder)) {
      clear(
        folder,
        kept.filter((key) => key.startsWith(folder)),
      );
    }
    for (const folder of this.deletedFolders) clear(folder, []);
    return writes;
  }
}

async function perform(store: Store, write: Write): Promise<void> {
  switch (write.action) {
    case 'put':
      return store.put(write.key, write.content);
    case 'delete':
      return store.delete(write.key);
    case 'clear':
      return deleteAllBut(store, write.key, write.keep);
    case 'copy': {
      const content = await store.get(write.from);
      if (content && digestOf(content) === write.digest) await store.put(write.key, content);
    }
  }
}

/** Does an intent's writes and spends it. Doing so again, from any point, gives the same corpus. */
export async function carryOut(store: Store, batch: number, writes: Write[], spent: Buffer): Promise<void> {
  const stages: Write[][] = [];
  for (const write of writes) {
    stages[write.stage] ??= [];
    stages[write.stage].push(write);
  }
  for (const stage of stages) {
    await inParallel(stage ?? [], (write) => perform(store, write));
    // The intent does not hold what is copied, so the copy must be safe before its original is replaced.
    if (stage?.some(({ action }) => action === 'copy')) await store.flush?.();
  }
  await store.flush?.();
  await store.put(intentKey(batch), spent);
}

/** Finishes the batch that the last writer left half done. */
export async function recoverPendingBatch(store: Store): Promise<void> {
  const intent = await readLastIntent(store);
  if (!intent?.writes.length) return;
  await noteTakeover(store, intent);
  await carryOut(store, intent.batch, intent.writes, encodeIntent(intent).spent);
}
