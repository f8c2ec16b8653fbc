import { readAhead } from '../concurrency.js';
import { ensureCorpus } from '../format.js';
import { numberOf, RUNS } from '../layout.js';
import { type OpenedIndex, openIndex } from '../local-index/open-index.js';
import type { Store } from '../port.js';
import type { Position } from '../replay.js';
import { isUnfinished, listRuns, readRunSummary } from '../runs.js';
import { NO_SNAPSHOT } from '../snapshot.js';
import type { Writer, WriterOptions } from '../writer-port.js';
import { recoverPendingBatch } from './batch.js';
import { Claim } from './claim.js';
import { guardedStore } from './guarded-store.js';
import { readHistorySettings } from './history.js';
import { CorpusWriter } from './writer.js';

/** Claims the corpus, making it if the place is empty, and finishes what its last writer left half done. */
export function openWriter(store: Store, options: WriterOptions): Promise<Writer> {
  return openCorpusWriter(store, options);
}

/** `mend` runs under the claim, before the index is rebuilt from what it leaves. */
export async function openCorpusWriter(
  store: Store,
  options: WriterOptions,
  mend?: (store: Store) => Promise<void>,
): Promise<CorpusWriter> {
  await ensureCorpus(store);
  const claim = await Claim.take(store, options.signal, options.leaseMs);
  let opened: OpenedIndex | undefined;
  try {
    const guarded = guardedStore(store, claim);
    await store.sweep?.();
    await recoverPendingBatch(guarded);
    await mend?.(guarded);
    opened = await openIndex(store, options, mend === undefined);
    if (opened.isSnapshotDamaged && opened.head === NO_SNAPSHOT) await recoverRuns(store, opened.position);
    const writer = new CorpusWriter(store, claim, opened, options, await readHistorySettings(store));
    if (opened.isSnapshotDamaged) await writer.snapshot();
    return writer;
  } catch (error) {
    opened?.index.close();
    await claim.release();
    throw error;
  }
}

/** A lost head took with it the unfinished runs, and the count of batches by which runs' logs are named. */
async function recoverRuns(store: Store, position: Position): Promise<void> {
  for await (const key of store.list(RUNS)) position.batch = Math.max(position.batch, numberOf(key) || 0);
  position.unfinishedRuns = [];
  for await (const summary of readAhead(await listRuns(store), (run) => readRunSummary(store, run))) {
    if (summary && isUnfinished(summary)) position.unfinishedRuns.push(summary.run);
  }
}
