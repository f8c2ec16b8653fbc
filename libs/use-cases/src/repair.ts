import { type Repair, type RunSummary, repairCorpus, type Store } from '@pagemill/corpus';
import { type RunContext, run } from './run.js';

export interface RepairOptions extends Pick<RunContext, 'allowPrivate' | 'signal' | 'onIndexing'> {
  /** Told how many pages are about to be fetched again. */
  onRefetch?(count: number): void;
}

/** Mends what can be mended from the corpus itself, then fetches the damaged documents again. */
export async function repair(
  store: Store,
  { onRefetch, ...options }: RepairOptions,
): Promise<{ repaired: Repair; refetched?: RunSummary }> {
  const repaired = await repairCorpus(store, options);
  const { refetch } = repaired;
  if (refetch.length === 0) return { repaired };
  onRefetch?.(refetch.length);
  return { repaired, refetched: await run({ kind: 'retry', refetch }, { ...options, to: store.location }) };
}
