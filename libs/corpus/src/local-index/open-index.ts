import { knownEnd } from '../change-log.js';
import { collect } from '../concurrency.js';
import { Damage, orDamage } from '../errors.js';
import { readLastIntent } from '../journal.js';
import { MANIFEST, segmentKey } from '../layout.js';
import type { Manifest } from '../manifest.js';
import type { Store } from '../port.js';
import { catchUp, catchUpSnapshot, loadSnapshot, type Position, requireHead } from '../replay.js';
import type { Head } from '../snapshot.js';
import type { WriterOptions } from '../writer-port.js';
import { isOnHistory } from './checkpoint.js';
import { LocalIndex } from './local-index.js';

/** A batch in the journal costs about as much to read as this many entries. */
export const COST_OF_A_BATCH = 100;
/** Less than this is over before anyone could wonder. */
const LEAST_SHOWN = 1000;
const PROGRESS_MS = 2000;

export interface OpenedIndex {
  index: LocalIndex;
  position: Position;
  head: Head;
  backlog: number;
  outcomesSince: number;
  /** The snapshot is lost or altered, and needs writing again. */
  isSnapshotDamaged: boolean;
}

/** Reports now and then, and ends the work when the writer is told to stop. */
function progress(
  { onIndexing, signal }: WriterOptions,
  doing: string,
  unit: string,
): (done: number, total: number) => void {
  let shown = -PROGRESS_MS;
  return (done, total) => {
    if (total < LEAST_SHOWN) return;
    signal?.throwIfAborted();
    if (performance.now() - shown < PROGRESS_MS) return;
    shown = performance.now();
    onIndexing?.(
      `${doing} the index: ${Math.min(done, total).toLocaleString('en')} of ${total.toLocaleString('en')} ${unit}`,
    );
  };
}

async function logProgress(store: Store, options: WriterOptions, since: number): Promise<(seq: number) => void> {
  const [report, end] = [progress(options, 'updating', 'changes'), await knownEnd(store)];
  return (seq) => report(seq - since, end - since);
}

const costOf = (from: Position, to: Position): number => to.seq - from.seq + (to.batch - from.batch) * COST_OF_A_BATCH;

async function update(store: Store, options: WriterOptions, index: LocalIndex): Promise<OpenedIndex | undefined> {
  const { checkpoint } = index;
  const head = checkpoint && (await orDamage(requireHead(store)));
  if (!checkpoint || !head || head instanceof Damage || !(await isOnHistory(store, head, checkpoint))) return undefined;
  const { seq, batch, unfinishedRuns, intent } = checkpoint;
  const from = { seq, batch, unfinishedRuns, intent };
  const position = await catchUp(store, index.manifest, from, seq, await logProgress(store, options, seq));
  const files = new Set(await collect(store.list(MANIFEST)));
  return {
    index,
    position,
    head,
    backlog: checkpoint.backlog + costOf(from, position),
    outcomesSince: position.batch === batch ? checkpoint.outcomesSince : position.batch,
    isSnapshotDamaged: head.parts.some((key) => !files.has(key)),
  };
}

/** Gives an index of the corpus as it stands: the last writer's, brought up to date, or else a new one. */
export async function openIndex(store: Store, options: WriterOptions, reuses: boolean): Promise<OpenedIndex> {
  const tell = ({ message }: Error): void =>
    options.onIndexing?.(
      `the index can't be kept (${message}), so each start builds it; PAGEMILL_CACHE names a folder for it`,
    );
  let index = LocalIndex.open(store, reuses, tell);
  let isEmpty = index.checkpoint === undefined;
  const empty = (): Manifest => {
    if (!isEmpty) {
      index.close();
      index = LocalIndex.open(store, false);
    }
    isEmpty = false;
    return index.manifest;
  };
  const rebuild = async (): Promise<OpenedIndex> => {
    const snapshot = await loadSnapshot(store, empty, progress(options, 'rebuilding', 'documents'));
    const { head, damage } = snapshot;
    const position = await catchUpSnapshot(store, snapshot, await logProgress(store, options, damage ? 0 : head.seq));
    const backlog = costOf(head, position);
    return { index, position, head, backlog, outcomesSince: position.batch, isSnapshotDamaged: damage !== undefined };
  };
  try {
    const opened = (await update(store, options, index)) ?? (await rebuild());
    const { seq } = opened.position;
    if (((await readLastIntent(store))?.seq ?? 0) > seq)
      throw new Damage(store.location, segmentKey(seq + 1), 'is missing');
    return opened;
  } catch (error) {
    index.close();
    throw error;
  }
}
