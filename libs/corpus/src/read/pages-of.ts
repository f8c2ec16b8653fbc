/** A corpus's lists, a page at a time, for callers that come back with a cursor. */
import { unescape as unescapeUrl } from 'node:querystring';
import { readChanges } from '../change-log.js';
import { readAhead } from '../concurrency.js';
import { titleIn } from '../document.js';
import { CorpusError } from '../errors.js';
import { listBatches, readIntents } from '../journal.js';
import { parseLines } from '../json.js';
import { numberOf } from '../layout.js';
import type { Store } from '../port.js';
import type { Change, ManifestEntry, OutcomeRecord, RunRecord } from '../records.js';
import { logFolder, logKey, readRunSettings } from '../runs.js';
import { readHeadOrNone } from '../snapshot.js';
import { type Filter, filterChanges, matcherOf } from './filter.js';
import { checkCursor, checkReached, selectAll } from './latest.js';

export interface PageQuery {
  /** The `next` of the page before. */
  cursor?: string;
  limit: number;
}

export interface Paged<Item> {
  items: Item[];
  /** Absent on the last page. */
  next?: string;
}

export type ListedDocument = Pick<ManifestEntry, 'url' | 'title' | 'source' | 'meta' | 'seq' | 'checked'>;

function numbersIn(cursor: string | undefined, count: number): number[] {
  const numbers = cursor?.split('-') ?? Array(count).fill('0');
  if (numbers.length === count && numbers.every((each) => /^\d{1,15}$/.test(each))) return numbers.map(Number);
  throw new CorpusError('invalid-argument', 'the cursor is not the `next` of an earlier page');
}

/** `items` come each with the cursor that leads past it. */
async function pageOf<Item>(items: AsyncIterable<[Item, string]>, limit: number): Promise<Paged<Item>> {
  const page: Item[] = [];
  let next: string | undefined;
  for await (const [item, cursor] of items) {
    if (page.length === limit) return { items: page, next };
    page.push(item);
    next = cursor;
  }
  return { items: page };
}

/** A run's outcomes, in the order they came. */
export function pageOfOutcomes(
  store: Store,
  run: string,
  { cursor, limit }: PageQuery,
  isWanted: (outcome: OutcomeRecord) => boolean,
): Promise<Paged<OutcomeRecord>> {
  const [firstBatch, firstLine] = numbersIn(cursor, 2);
  async function* outcomes(): AsyncGenerator<[OutcomeRecord, string]> {
    for await (const key of store.list(logFolder(run), firstBatch > 0 ? logKey(run, firstBatch - 1) : undefined)) {
      const batch = numberOf(key);
      const records = parseLines<RunRecord>(store, key, (await store.get(key)) ?? Buffer.of());
      for (let line = batch === firstBatch ? firstLine : 0; line < records.length; line++) {
        const record = records[line];
        if (record.type === 'outcome' && isWanted(record)) yield [record, `${batch}-${line + 1}`];
      }
    }
  }
  return pageOf(outcomes(), limit);
}

export async function pageOfRunChanges(
  store: Store,
  run: string,
  { cursor, limit }: PageQuery,
): Promise<Paged<Change>> {
  const began = (await readRunSettings<{ sinceSeq?: number }>(store, run))?.sinceSeq ?? 0;
  async function* changes(): AsyncGenerator<[Change, string]> {
    for await (const segment of readChanges(store, { since: Math.max(began, ...numbersIn(cursor, 1)) })) {
      for (const change of segment) if (change.run === run) yield [change, `${change.seq}`];
    }
  }
  return pageOf(changes(), limit);
}

/** The feed above `since`. `cursor` is the next `since`, whether or not there is `more` yet. */
export async function pageOfChanges(
  store: Store,
  { since, limit, ...filter }: Filter & { since: number; limit: number },
): Promise<{ items: Change[]; cursor: number; more: boolean }> {
  checkCursor(since);
  const matches = matcherOf(filter);
  const items: Change[] = [];
  const feed = readChanges(store, { since });
  for (let next = await feed.next(); ; next = await feed.next()) {
    if (next.done) return { items, cursor: checkReached(store, since, next.value), more: false };
    for (const change of filterChanges(next.value, matches)) {
      if (items.length === limit) return { items, cursor: change.seq - 1, more: true };
      items.push(change);
    }
  }
}

/** The documents with each of `words` in their title or URL, in the order of their last change. */
export async function pageOfDocuments(
  store: Store,
  { cursor, limit, words = '', ...filter }: PageQuery & Filter & { words?: string },
): Promise<Paged<ListedDocument>> {
  const [after] = numbersIn(cursor, 1);
  const wanted = words.toLowerCase().split(/\s+/);
  const { entries } = await selectAll(store, matcherOf(filter), after);
  const matches = ({ url, title = '' }: ManifestEntry): boolean => {
    const text = `${title} ${url} ${url.includes('%') ? unescapeUrl(url) : ''}`.toLowerCase();
    return wanted.every((word) => text.includes(word));
  };
  async function* candidates(): AsyncGenerator<ManifestEntry> {
    for await (const entry of entries) {
      if (entry.title === undefined || matches(entry)) yield entry;
    }
  }
  // What format 1 logged has its title in its file alone.
  const withTitle = async (entry: ManifestEntry): Promise<ManifestEntry> => {
    const file = entry.title === undefined ? await store.get(entry.key) : undefined;
    return file ? { ...entry, title: titleIn(file.toString()) } : entry;
  };
  async function* documents(): AsyncGenerator<[ListedDocument, string]> {
    for await (const entry of readAhead(candidates(), withTitle)) {
      const { url, title, source, meta, seq, checked } = entry;
      if (matches(entry)) yield [{ url, title: title || undefined, source, meta, seq, checked }, `${seq}`];
    }
  }
  const page = await pageOf(documents(), limit);
  await renewChecked(store, page.items);
  return page;
}

/** Until the next snapshot, only the journal tells that an unchanged document has answered again. */
async function renewChecked(store: Store, documents: ListedDocument[]): Promise<void> {
  const unseen = new Map(documents.map((document) => [document.seq, document]));
  const batches = unseen.size > 0 ? await listBatches(store, (await readHeadOrNone(store)).batch) : [];
  for await (const intent of readIntents(store, batches.reverse())) {
    for (const { seq, checked } of intent.entries) {
      const document = unseen.get(seq);
      if (document) document.checked = checked;
      unseen.delete(seq);
    }
    if (unseen.size === 0) return;
  }
}

/** How many documents each host has, the largest first. */
export async function countByHost(store: Store): Promise<{ host: string; documents: number }[]> {
  const counts = new Map<string, number>();
  for await (const { url } of (await selectAll(store)).entries) {
    const host = url.split('/', 3)[2];
    counts.set(host, (counts.get(host) ?? 0) + 1);
  }
  return [...counts].map(([host, documents]) => ({ host, documents })).sort((a, b) => b.documents - a.documents);
}
