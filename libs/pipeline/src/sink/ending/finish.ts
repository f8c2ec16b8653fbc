import { deleteDeferredPages, type RunSummary } from '@pagemill/corpus';
import type { SinkParts } from '../parts.js';
import type { Run } from '../runs/run.js';
import { settleDeferred } from './deferred.js';
import { carryOutMoves } from './moves.js';
import { pacing } from './pace.js';
import { relabelAll } from './relabel.js';
import { carryOutRemovals, expireOrphans } from './removals.js';
import { eraseHistory } from './remove-by-hand.js';
import { undoRun } from './undo.js';

const LEFT_OVER = {
  cancelled: 'the run was cancelled',
  deadline: 'the run passed its deadline',
  abandoned: 'the run was interrupted, and not resumed within a day',
};

/** Prunes, expires and removes. Returns, by source, the URLs that are off its record now. */
async function removeDocuments(run: Run, parts: SinkParts): Promise<Map<number, string[]>> {
  const { documents, sourceRecords } = parts;
  const { prune, sources, removal } = run.settings;
  const { allSealed, lostSeeds } = run.state.producers;
  const pruned = prune && allSealed && !lostSeeds ? await sourceRecords.departed(run) : new Map<number, string[]>();
  const names = new Set([...pruned.keys()].map((index) => sources[index].name));
  await sourceRecords.giveUp(run, [...pruned.values()].flat(), names, 'pruned');
  expireOrphans(run, documents);
  if (removal && !removal.undo) await eraseHistory(run, removal, parts);
  carryOutRemovals(run, documents);
  const isHeld = (url: string): boolean => {
    const resolution = run.state.resolutionOf(url);
    return 'reason' in resolution && resolution.reason === 'removal-held';
  };
  // A held URL stays on record, so that the run that confirms the removals finds it missing again.
  return new Map([...pruned].map(([index, urls]) => [index, urls.filter((url) => !isHeld(url))]));
}

/** Ends a run: judges what waited for that, accounts for what it never reached, and records its sources' URLs. */
export async function finish(run: Run, parts: SinkParts, commit: () => Promise<void>): Promise<RunSummary> {
  const { state, stop, settings } = run;
  const { writer, documents, sourceRecords } = parts;
  const takesEffect = stop === undefined || stop === 'deadline';

  if (stop === undefined && settings.undoes) await undoRun(run, settings.undoes, parts, pacing(commit));
  if (takesEffect) await settleDeferred(run, documents, pacing(commit));
  if (stop !== 'interrupted') await carryOutMoves(run, documents);
  const pruned = takesEffect ? await removeDocuments(run, parts) : undefined;
  if (stop !== undefined && stop !== 'interrupted') {
    const leftOver = { outcome: 'skipped', reason: stop, message: LEFT_OVER[stop] } as const;
    for (const waiting of [state.deferrals(), state.removals()])
      for (const { url } of waiting) run.conclude(url, leftOver);
    // In a crawl, each outcome may admit another URL, which this loop then meets too.
    for (const url of state.pendingUrls()) run.conclude(url, leftOver);
  }
  if (stop !== 'interrupted' && state.hasEverDeferred) deleteDeferredPages(writer, run.id);
  await (run.isOutdated ? sourceRecords.saveWaitingLinks(run) : sourceRecords.save(run, pruned));
  if (stop !== 'interrupted') await relabelAll(run, documents, pacing(commit));
  return { ...run.summary(), state: stop ? 'incomplete' : 'complete', stopped: stop, ended: new Date().toISOString() };
}
