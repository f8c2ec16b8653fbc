import { readChanges } from '../change-log.js';
import { CorpusError, Damage, orDamage } from '../errors.js';
import { entryOf, loadManifest } from '../manifest.js';
import { readPart } from '../parts.js';
import type { Store } from '../port.js';
import type { Change, ManifestEntry } from '../records.js';
import { readHeadOrNone } from '../snapshot.js';
import { filterChanges, type Matcher } from './filter.js';

/** What the corpus held at `cursor`, or what had changed by then. */
export interface Selection {
  cursor: number;
  /** In the order of their seq. */
  entries: AsyncIterable<ManifestEntry> | Iterable<ManifestEntry>;
  removals: Change[];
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
  since: number,
  matches?: Matcher,
  limit = Number.POSITIVE_INFINITY,
): Promise<{ last: Map<string, Change>; cursor: number }> {
  const last = new Map<string, Change>();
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

function liveAmong(changes: Iterable<Change>): ManifestEntry[] {
  return [...changes].filter(({ change }) => change !== 'removed').map(entryOf);
}

export async function selectSince(store: Store, since: number, matches?: Matcher, limit?: number): Promise<Selection> {
  checkCursor(since);
  const { last, cursor } = await lastChanges(store, since, matches, limit);
  checkReached(store, since, cursor);
  const removals = [...last.values()].filter(({ change }) => change === 'removed');
  return { cursor, entries: liveAmong(last.values()), removals, matches };
}

/** Every live document, read from the snapshot a part at a time. */
export async function selectAll(store: Store, matches?: Matcher): Promise<Selection> {
  const head = await readHeadOrNone(store);
  const { last, cursor } = await lastChanges(store, head.seq);
  async function* entries(): AsyncGenerator<ManifestEntry> {
    let reached = 0;
    for (const key of head.parts) {
      const part = await orDamage(readPart<ManifestEntry>(store, key));
      if (part instanceof Damage) {
        // Most often a writer has replaced the snapshot meanwhile.
        const rest = [...(await loadManifest(store)).entries.values()].filter(({ seq }) => seq > reached);
        return yield* rest.sort((a, b) => a.seq - b.seq);
      }
      yield* part.filter(({ url }) => !last.has(url));
      reached = part[part.length - 1].seq;
    }
    yield* liveAmong(last.values());
  }
  async function* matching(): AsyncGenerator<ManifestEntry> {
    for await (const entry of entries()) if (matches?.(entry)) yield entry;
  }
  return { cursor, entries: matches ? matching() : entries(), removals: [], matches };
}
