import { type OrderedTable, Scratch } from '@pagemill/tables';
import { readChanges } from '../change-log.js';
import { CorpusError, Damage, orDamage } from '../errors.js';
import { Manifest } from '../manifest.js';
import { readPart } from '../parts.js';
import type { Store } from '../port.js';
import type { Change, ManifestEntry } from '../records.js';
import { entryOf, loadManifest } from '../replay.js';
import { type Head, readHeadOrNone } from '../snapshot.js';
import { filterChanges, type Matcher } from './filter.js';

/** What the corpus held at `cursor`, or what had changed by then. */
export interface Selection {
  cursor: number;
  /** In the order of their seq. */
  entries: AsyncIterable<ManifestEntry> | Iterable<ManifestEntry>;
  /** Read them before the entries. */
  removals: Iterable<Change>;
  /** The filter that they were chosen by. */
  matches?: Matcher;
}

export function checkCursor(since: number | undefined): void {
  if (since === undefined || (Number.isSafeInteger(since) && since >= 0)) return;
  throw new CorpusError('invalid-argument', `since must be a seq, a whole number from 0, not ${JSON.stringify(since)}`);
}

/** Gives the log's end, unless `since` lies past it. */
export function checkReached(store: Store, since: number, end: number): number {
  if (since <= end) return end;
  throw new CorpusError(
    'invalid-argument',
    `the cursor ${since} is past the last change (${end}) of ${store.location}, so it is another corpus's; start again from 0`,
  );
}

/** Each URL's last change above `since`, in order. The cursor is the log's end, even where that is below `since`, or where `limit` URLs were reached. */
async function lastChanges(
  store: Store,
  scratch: Scratch,
  since: number,
  matches?: Matcher,
  limit = Number.POSITIVE_INFINITY,
): Promise<{ last: OrderedTable<Change>; cursor: number }> {
  const last = scratch.orderedTable<Change>();
  const feed = readChanges(store, { since });
  for (;;) {
    const { done, value } = await feed.next();
    if (done) return { last, cursor: value };
    for (const change of filterChanges(value, matches)) {
      if (last.size >= limit) return { last, cursor: change.seq - 1 };
      last.delete(change.url);
      last.set(change.url, change);
    }
  }
}

function* liveAmong(changes: Iterable<Change>): Generator<ManifestEntry> {
  for (const change of changes) if (change.change !== 'removed') yield entryOf(change);
}

export async function selectSince(store: Store, since: number, matches?: Matcher, limit?: number): Promise<Selection> {
  checkCursor(since);
  const scratch = new Scratch();
  const { last, cursor } = await lastChanges(store, scratch, since, matches, limit);
  checkReached(store, since, cursor);
  function* removals(): Generator<Change> {
    for (const change of last.values()) if (change.change === 'removed') yield change;
  }
  function* entries(): Generator<ManifestEntry> {
    try {
      yield* liveAmong(last.values());
    } finally {
      scratch.close();
    }
  }
  return { cursor, entries: entries(), removals: removals(), matches };
}

/** The snapshot's parts, less those that end at or below `seq`. */
async function partsAbove(store: Store, head: Head, seq: number): Promise<string[]> {
  let [low, high] = [0, seq > 0 ? head.parts.length - 1 : 0];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const part = await orDamage(readPart<ManifestEntry>(store, head.parts[middle]));
    if (part instanceof Damage || part[part.length - 1].seq > seq) high = middle;
    else low = middle + 1;
  }
  return head.parts.slice(low);
}

/** Every live document whose seq is above `after`, read from the snapshot a part at a time. */
export async function selectAll(store: Store, matches?: Matcher, after = 0): Promise<Selection> {
  const head = await readHeadOrNone(store);
  const scratch = new Scratch();
  const { last, cursor } = await lastChanges(store, scratch, Math.max(head.seq, after));
  async function* groups(): AsyncGenerator<Iterable<ManifestEntry>> {
    let reached = 0;
    for (const key of after < head.seq ? await partsAbove(store, head, after) : []) {
      const part = await orDamage(readPart<ManifestEntry>(store, key));
      if (part instanceof Damage) {
        // Most often a writer has replaced the snapshot meanwhile.
        const manifest = await loadManifest(store, () => Manifest.on(scratch));
        return yield above(reached, manifest.values());
      }
      yield part.filter(({ url }) => !last.has(url));
      reached = part[part.length - 1].seq;
    }
    yield liveAmong(last.values());
  }
  async function* entries(): AsyncGenerator<ManifestEntry> {
    try {
      for await (const group of groups())
        for (const entry of above(after, group)) if (matches?.(entry) ?? true) yield entry;
    } finally {
      scratch.close();
    }
  }
  return { cursor, entries: entries(), removals: [], matches };
}

function* above(seq: number, entries: Iterable<ManifestEntry>): Generator<ManifestEntry> {
  for (const entry of entries) if (entry.seq > seq) yield entry;
}
