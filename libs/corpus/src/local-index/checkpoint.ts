import { digestOf } from '../digest.js';
import { readIntent } from '../journal.js';
import type { ManifestTotals } from '../manifest.js';
import type { Store } from '../port.js';
import type { Position } from '../replay.js';
import type { Head } from '../snapshot.js';

/** The point of a corpus's history that an index stands at. */
export interface Checkpoint extends Position {
  totals: ManifestTotals;
  /** A digest of the head of the snapshot as it was then. */
  head: string;
  /** What replaying from that snapshot would cost, in entries. */
  backlog: number;
  /** The index knows where the outcomes of the batches after this one are. */
  outcomesSince: number;
}

export const digestOfHead = (head: Head): string => digestOf(JSON.stringify(head));

/** Whether this very corpus passed through the checkpoint, and still has the journal from there on. */
export async function isOnHistory(store: Store, head: Head, checkpoint: Checkpoint): Promise<boolean> {
  const { batch, intent } = checkpoint;
  if (batch <= head.batch) return batch === head.batch && checkpoint.head === digestOfHead(head);
  return intent !== undefined && (await readIntent(store, batch))?.id === intent;
}
