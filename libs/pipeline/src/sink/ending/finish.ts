import type { RunSummary } from '@pagemill/corpus';
import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';
import type { SourceRecords } from '../sources/source-records.js';
import { carryOutMoves } from './moves.js';
import { carryOutRemovals, expireOrphans } from './removals.js';

const LEFT_OVER = {
  cancelled: 'the run was cancelled',
  deadline: 'the run passed its deadline',
  abandoned: 'the run was interrupted, and not resumed within a day',
};

/** Ends a run: prunes, carries out its removals, accounts for what it never reached, and records its sources' URLs. */
export async function finish(run: Run, documents: Documents, sourceRecords: SourceRecords): Promise<RunSummary> {
  const { state, stop } = run;
  const { prune, sources } = run.settings;
  let pruned = new Map<number, string[]>();

  if (stop !== 'interrupted') carryOutMoves(run, documents);
  if (stop === undefined || stop === 'deadline') {
    if (prune && state.producers.allSealed && !state.producers.lostSeeds) {
      pruned = await sourceRecords.departed(run);
      const names = new Set([...pruned.keys()].map((index) => sources[index].name));
      await sourceRecords.giveUp(run, [...pruned.values()].flat(), names, 'pruned');
    }
    expireOrphans(run, documents);
    const held = carryOutRemovals(run, documents);
    // A held URL stays on record, so that the run that confirms the removals finds it missing again.
    for (const [index, urls] of pruned)
      pruned.set(
        index,
        urls.filter((url) => !held.has(url)),
      );
  }
  if (stop !== undefined && stop !== 'interrupted') {
    const leftOver = { outcome: 'skipped', reason: stop, message: LEFT_OVER[stop] } as const;
    for (const { url } of state.removals()) run.conclude(url, leftOver);
    // In a crawl, each outcome may admit another URL, which this loop then meets too.
    for (const url of state.pendingUrls()) run.conclude(url, leftOver);
  }
  await sourceRecords.save(run, pruned);
  return { ...run.summary(), state: stop ? 'incomplete' : 'complete', stopped: stop, ended: new Date().toISOString() };
}
