import { collect, readAhead } from './concurrency.js';
import { takeLines, toLines } from './json.js';
import { JOURNAL, numberOf, padded } from './layout.js';
import type { Store } from './port.js';
import type { ManifestEntry } from './records.js';
import { readHeadOrNone } from './snapshot.js';

/** Writes of one stage go side by side, and a stage starts when the one before has ended. */
export type Write = { stage: number; key: string } & (
  | { action: 'put'; content: Buffer }
  | { action: 'delete' }
  /** Only while the file at `from` has this digest, so it can be repeated after that is replaced. */
  | { action: 'copy'; from: string; digest?: string }
  /** `key` is a folder. */
  | { action: 'clear'; keep: string[] }
);

/** A whole batch. Once carried out it is spent: it loses its writes, and keeps the rest until the next snapshot. */
export interface Intent {
  batch: number;
  /** Random. It tells this batch from one of its number in another corpus, or in a restored copy. Absent in 0.1.0. */
  id?: string;
  /** How many there are, with this batch. Absent in 0.1.0. */
  documents?: number;
  /** The log's last seq, with this batch in it. */
  seq: number;
  unfinishedRuns: string[];
  entries: ManifestEntry[];
  writes: Write[];
}

type Head = Omit<Intent, 'entries' | 'writes'> & { entries: number; writes: number };

export function intentKey(batch: number): string {
  return JOURNAL + padded(batch);
}

/** JSON lines (a head, the entries, the writes), then the contents as they are, which spares escaping them. */
export function encodeIntent({ entries, writes, ...rest }: Intent): { whole: Buffer; spent: Buffer } {
  const head = (count: number): Buffer => toLines([{ ...rest, entries: entries.length, writes: count } satisfies Head]);
  const entryLines = toLines(entries);
  const plan = writes.map((write) => (write.action === 'put' ? { ...write, content: write.content.length } : write));
  const contents = writes.flatMap((write) => (write.action === 'put' ? [write.content] : []));
  return {
    whole: Buffer.concat([head(writes.length), entryLines, toLines(plan), ...contents]),
    spent: Buffer.concat([head(0), entryLines]),
  };
}

/** An intent that is not whole was never acted on, and reads as none. */
export async function readIntent(store: Store, batch: number): Promise<Intent | undefined> {
  const content = await store.get(intentKey(batch));
  if (!content) return undefined;
  try {
    const [[head], afterHead] = takeLines<Head>(content, 1);
    const [entries, afterEntries] = takeLines<ManifestEntry>(afterHead, head.entries);
    const [writes, contents] = takeLines<Write>(afterEntries, head.writes);
    let end = 0;
    for (const write of writes) {
      if (write.action !== 'put') continue;
      const start = end;
      end += Number(write.content);
      write.content = contents.subarray(start, end);
    }
    const isWhole = entries.length === head.entries && writes.length === head.writes && end === contents.length;
    return isWhole ? { ...head, entries, writes } : undefined;
  } catch {
    return undefined;
  }
}

export async function listBatches(store: Store, after: number): Promise<number[]> {
  return (await collect(store.list(JOURNAL, intentKey(after)))).map(numberOf).filter((batch) => batch > after);
}

export async function* readIntents(store: Store, batches: number[]): AsyncGenerator<Intent, undefined> {
  for await (const intent of readAhead(batches, (batch) => readIntent(store, batch), 8)) if (intent) yield intent;
}

/** The only intent that can still have writes to do. */
export async function readLastIntent(store: Store): Promise<Intent | undefined> {
  const last = (await listBatches(store, (await readHeadOrNone(store)).batch)).at(-1);
  return last === undefined ? undefined : readIntent(store, last);
}
