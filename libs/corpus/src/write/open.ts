import { readAhead } from '../concurrency.js';
import { ensureCorpus } from '../format.js';
import { numberOf, RUNS } from '../layout.js';
import { loadManifest, type Manifest } from '../manifest.js';
import type { Store } from '../port.js';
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

/** `mend` runs under the claim, before the manifest is read. */
export async function openCorpusWriter(
  store: Store,
  options: WriterOptions,
  mend?: (store: Store) => Promise<void>,
): Promise<CorpusWriter> {
  await ensureCorpus(store);
  const claim = await Claim.take(store, options.signal, options.leaseMs);
  try {
    const guarded = guardedStore(store, claim);
    await store.sweep?.();
    await recoverPendingBatch(guarded);
    await mend?.(guarded);
    const manifest = await loadManifest(store);
    if (manifest.damage && manifest.head === NO_SNAPSHOT) await recoverRuns(store, manifest);
    const writer = new CorpusWriter(store, claim, manifest, options, await readHistorySettings(store));
    if (manifest.damage) await writer.snapshot();
    return writer;
  } catch (error) {
    await claim.release();
    throw error;
  }
}

/** A lost head took with it the unfinished runs, and the count of batches by which runs' logs are named. */
async function recoverRuns(store: Store, manifest: Manifest): Promise<void> {
  for await (const key of store.list(RUNS)) manifest.batch = Math.max(manifest.batch, numberOf(key) || 0);
  manifest.unfinishedRuns = [];
  for await (const summary of readAhead(await listRuns(store), (run) => readRunSummary(store, run))) {
    if (summary && isUnfinished(summary)) manifest.unfinishedRuns.push(summary.run);
  }
}
