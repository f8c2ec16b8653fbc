import { readChanges, readGaps } from './change-log.js';
import { readAhead } from './concurrency.js';
import { Damage } from './errors.js';
import { firstKey } from './format.js';
import { listBatches, readIntents } from './journal.js';
import { CHANGES, MANIFEST_HEAD, RUNS } from './layout.js';
import { readPart } from './parts.js';
import type { Store } from './port.js';
import type { Change, ManifestEntry } from './records.js';
import { type Head, isReplaced, NO_SNAPSHOT, readHead } from './snapshot.js';

/** The corpus as it stands: the snapshot, the changes since, and the freshness in the journal. */
export interface Manifest {
  entries: Map<string, ManifestEntry>;
  seq: number;
  batch: number;
  unfinishedRuns: string[];
  /** The snapshot that it started from. */
  head: Head;
  /** What is wrong with the snapshot, where the whole log had to stand in for it. */
  damage?: Damage;
}

export function entryOf(change: Change): ManifestEntry {
  const { url, key, hash, digest, title, source, sources, meta, seq, at, via, copies } = change;
  return { url, key, hash, digest, title, source, sources, meta, seq, checked: at, via, copies };
}

export function applyChange(entries: Map<string, ManifestEntry>, change: Change): void {
  if (change.change === 'removed') entries.delete(change.url);
  else entries.set(change.url, entryOf(change));
}

export async function loadManifest(store: Store): Promise<Manifest> {
  const manifest = await loadSnapshot(store);
  const { entries, head } = manifest;
  const batches = await listBatches(store, head.batch);
  for await (const changes of readChanges(store, { since: manifest.damage ? 0 : head.seq })) {
    for (const change of changes) applyChange(entries, change);
    manifest.seq = Math.max(manifest.seq, changes[changes.length - 1].seq);
  }
  for (const { to } of await readGaps(store)) manifest.seq = Math.max(manifest.seq, to);
  for await (const intent of readIntents(store, batches)) {
    for (const entry of intent.entries) if (entries.get(entry.url)?.seq === entry.seq) entries.set(entry.url, entry);
    manifest.unfinishedRuns = intent.unfinishedRuns;
  }
  manifest.batch = batches.at(-1) ?? head.batch;
  return manifest;
}

export async function loadSnapshot(store: Store): Promise<Manifest> {
  const entries = new Map<string, ManifestEntry>();
  let head = NO_SNAPSHOT;
  let damage: Damage | undefined;
  try {
    head = (await readHead(store)) ?? head;
    if (head === NO_SNAPSHOT && (await hadSnapshot(store)))
      throw new Damage(store.location, MANIFEST_HEAD, 'is missing');
    for await (const part of readAhead(head.parts, (key) => readPart<ManifestEntry>(store, key), 2)) {
      for (const entry of part) entries.set(entry.url, entry);
    }
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    if (await isReplaced(store, head)) return loadSnapshot(store);
    entries.clear();
    damage = error;
  }
  return { entries, seq: head.seq, batch: head.batch, unfinishedRuns: head.unfinishedRuns, head, damage };
}

/** Until its first snapshot, a corpus's journal reaches back to the first batch. */
async function hadSnapshot(store: Store): Promise<boolean> {
  const isUsed = (await firstKey(store, CHANGES)) !== undefined || (await firstKey(store, RUNS)) !== undefined;
  return isUsed && (await listBatches(store, 0))[0] !== 1;
}
