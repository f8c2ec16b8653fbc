import { deleteDeferredPages, type RunSummary } from '@pagemill/corpus';
import type { SinkParts } from '../parts.js';
import type { Run } from '../runs/run.js';
import { settleDeferred } from './deferred.js';
import { carryOutMoves } from './moves.js';
import { type Commit, type Pace, pacing, RECORD } from './pace.js';
import { relabelSuspects } from './relabel.js';
import { carryOutRemovals, expireOrphans } from './removals.js';
import { removeByHand } from './remove-by-hand.js';
import { undoRun } from './undo.js';

const LEFT_OVER = {
  cancelled: 'the run was cancelled',
  deadline: 'the run passed its deadline',
  abandoned: 'the run was interrupted, and not resumed within a day',
};

/** Prunes, expires and removes. Returns, by source, the URLs that are off its record now. */
async function removeDocuments(run: Run, parts: SinkParts, pace: Pace): Promise<Map<number, Iterable<string>>> {
  const { documents, sourceRecords } = parts;
  const { prune, sources } = run.settings;
  const { allSealed, lostSeeds } = run.state.producers;
  const pruned = prune && allSealed && !lostSeeds ? [...(await sourceRecords.departed(run))] : [];
  await sourceRecords.giveUp(run, new Map(pruned.map(([index, urls]) => [sources[index].name, urls])), 'pruned', pace);
  await expireOrphans(run, documents, pace);
  await carryOutRemovals(run, documents, pace);
  // A held URL stays on record, so that the run that confirms the removals finds it missing again.
  function* unlessHeld(urls: Iterable<string>): Generator<string> {
    for (const url of urls) if (run.state.reasonOf(url) !== 'removal-held') yield url;
  }
  return new Map(pruned.map(([index, urls]) => [index, unlessHeld(urls)]));
}

async function skipLeftOvers(run: Run, reason: keyof typeof LEFT_OVER, pace: Pace): Promise<void> {
  const { deferrals, removals } = run.state;
  const skip = (url: string): Promise<void> => {
    run.conclude(url, { outcome: 'skipped', reason, message: LEFT_OVER[reason] });
    return pace(0, RECORD);
  };
  for (const waiting of [deferrals, removals]) for (const { url } of waiting.open()) await skip(url);
  // In a crawl, each outcome may admit another URL, which this loop then meets too.
  for (const url of run.state.pendingUrls()) await skip(url);
}

/**
 * Ends a run: judges what waited for that, accounts for what it never reached, and records its sources' URLs. It commits
 * as it goes, and after a crash it is done again from the start, with the same result.
 */
export async function finish(run: Run, parts: SinkParts, commit: Commit): Promise<RunSummary> {
  const { state, stop, settings } = run;
  const { writer, documents, sourceRecords } = parts;
  const takesEffect = stop === undefined || stop === 'deadline';
  const pace = pacing(() => {
    run.markUncommitted();
    return commit();
  });

  // Once its left-overs are skipped, nothing else would tell it from a run that has all its answers.
  if (stop && stop !== 'interrupted') run.record({ type: 'stopped', stop, outdated: run.isOutdated || undefined });
  if (stop === undefined && settings.undoes) await undoRun(run, settings.undoes, parts, pace);
  if (takesEffect && settings.removal && !settings.removal.undo) await removeByHand(run, settings.removal, parts, pace);
  if (takesEffect) await settleDeferred(run, documents, pace);
  if (stop !== 'interrupted') await carryOutMoves(run, documents, pace);
  const pruned = takesEffect ? await removeDocuments(run, parts, pace) : undefined;
  if (stop !== undefined && stop !== 'interrupted') await skipLeftOvers(run, stop, pace);
  if (stop !== 'interrupted' && state.deferrals.wasEverUsed) deleteDeferredPages(writer, run.id);
  await (run.isOutdated ? sourceRecords.saveWaitingLinks(run) : sourceRecords.save(run, pruned));
  if (stop !== 'interrupted') await relabelSuspects(run, documents, pace);
  return { ...run.summary(), state: stop ? 'incomplete' : 'complete', stopped: stop, ended: new Date().toISOString() };
}
