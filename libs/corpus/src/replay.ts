/** The corpus as it stands is its snapshot, the changes since, and the freshness in the journal. */
import { readChanges, readGaps } from './change-log.js';
import { readAhead } from './concurrency.js';
import { Damage, orDamage } from './errors.js';
import { firstKey } from './format.js';
import { type Intent, listBatches, readIntents } from './journal.js';
import { linesOf } from './json.js';
import { CHANGES, MANIFEST_HEAD, RUNS } from './layout.js';
import type { Manifest } from './manifest.js';
import { readPartFile } from './parts.js';
import type { Store } from './port.js';
import type { Change, ManifestEntry } from './records.js';
import { type Head, isReplaced, NO_SNAPSHOT, readHead } from './snapshot.js';

/** How far into a corpus's history some entries are. */
export interface Position {
  seq: number;
  batch: number;
  unfinishedRuns: string[];
  /** The id of that batch's intent, where it was read and has one. */
  intent?: string;
}

export type Entries = Pick<Manifest, 'set' | 'renew'>;

export interface Snapshot<Loaded> {
  entries: Loaded;
  head: Head;
  /** What is wrong with it. `entries` is then empty, and the whole log has to stand in. */
  damage?: Damage;
}

export function entryOf(change: Change): ManifestEntry {
  const { url, key, hash, digest, title, source, sources, meta, seq, at, via, copies } = change;
  return { url, key, hash, digest, title, source, sources, meta, seq, checked: at, via, copies };
}

export function applyChange(entries: Entries, change: Change): void {
  entries.set(change.url, change.change === 'removed' ? undefined : entryOf(change));
}

/** Throws where the corpus should have a snapshot and has none. */
export async function requireHead(store: Store): Promise<Head> {
  const head = await readHead(store);
  if (head) return head;
  // Until its first snapshot, a corpus's journal reaches back to the first batch.
  const isUsed = (await firstKey(store, CHANGES)) !== undefined || (await firstKey(store, RUNS)) !== undefined;
  if (!isUsed || (await listBatches(store, 0))[0] === 1) return NO_SNAPSHOT;
  throw new Damage(store.location, MANIFEST_HEAD, 'is missing');
}

/** `create` gives empty entries, each time that the reading has to start. `add` is given each part's file. */
export async function readSnapshot<Loaded>(
  store: Store,
  create: () => Loaded,
  add: (entries: Loaded, part: Buffer, head: Head) => void,
): Promise<Snapshot<Loaded>> {
  let head = NO_SNAPSHOT;
  const read = async (): Promise<Loaded> => {
    head = await requireHead(store);
    const entries = create();
    for await (const part of readAhead(head.parts, (key) => readPartFile(store, key), store.local ? 1 : 3))
      add(entries, part, head);
    return entries;
  };
  const entries = await orDamage(read());
  if (!(entries instanceof Damage)) return { entries, head };
  return (await isReplaced(store, head))
    ? readSnapshot(store, create, add)
    : { entries: create(), head, damage: entries };
}

export async function loadSnapshot(
  store: Store,
  create: () => Manifest,
  onProgress?: (done: number, total: number) => void,
): Promise<Snapshot<Manifest>> {
  const snapshot = await readSnapshot(store, create, (manifest, part, { documents }) => {
    onProgress?.(manifest.size, documents);
    for (const line of linesOf(part)) manifest.load(line);
  });
  snapshot.entries.endLoading();
  return snapshot;
}

/** Applies all that came after `from`, reading the log from `since`. `onApplied` is told each seq that is reached. */
export async function catchUp(
  store: Store,
  entries: Entries,
  from: Position,
  since = from.seq,
  onApplied?: (seq: number) => void,
): Promise<Position> {
  const batches = await listBatches(store, from.batch);
  const position: Position = { ...from, batch: batches.at(-1) ?? from.batch };
  if (batches.length > 0) position.intent = undefined;
  const intents = readIntents(store, batches);
  let next: Intent | undefined = (await intents.next()).value;
  const applyIntents = async (reached: number, apply = true): Promise<void> => {
    for (; next && next.seq <= reached; next = (await intents.next()).value) {
      if (apply) for (const entry of next.entries) entries.renew(entry);
      position.unfinishedRuns = next.unfinishedRuns;
      if (next.batch === position.batch) position.intent = next.id;
      onApplied?.(position.seq);
    }
  };
  for await (const changes of readChanges(store, { since })) {
    for (const change of changes) {
      if (next && next.seq < change.seq) await applyIntents(change.seq - 1);
      applyChange(entries, change);
    }
    position.seq = Math.max(position.seq, changes[changes.length - 1].seq);
    onApplied?.(position.seq);
  }
  for (const { to } of await readGaps(store)) position.seq = Math.max(position.seq, to);
  await applyIntents(position.seq);
  // The changes of a batch that is under way are not in the log yet.
  await applyIntents(Number.POSITIVE_INFINITY, false);
  return position;
}

/** Brings a snapshot's entries up to date. */
export function catchUpSnapshot(
  store: Store,
  { entries, head, damage }: Snapshot<Entries>,
  onApplied?: (seq: number) => void,
): Promise<Position> {
  const { seq, batch, unfinishedRuns } = head;
  return catchUp(store, entries, { seq, batch, unfinishedRuns }, damage ? 0 : seq, onApplied);
}

/** For a reader that needs every entry as it is now. */
export async function loadManifest(store: Store, create: () => Manifest): Promise<Manifest> {
  const snapshot = await loadSnapshot(store, create);
  await catchUpSnapshot(store, snapshot);
  return snapshot.entries;
}
