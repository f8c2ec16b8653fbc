import { wasNeverAsked } from '@pagemill/core';
import type { RemovalRecord } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { yielding } from '@pagemill/tables';
import { type Documents, requestedUrlsOf } from '../documents.js';
import { holdRemovals } from '../guards/removal-guard.js';
import { sizesReached } from '../guards/scope.js';
import { isGone, SUPERSEDED } from '../outcomes/decision.js';
import type { Run } from '../runs/run.js';
import { type Pace, RECORD } from './pace.js';

/** A document that has answered well since, to another run, stays, unless the user asked for it to go. */
export function stillToRemove(run: Run, documents: Documents, removal: RemovalRecord): string[] {
  const { documents: urls, batch = 0 } = removal;
  // A resumed run reads its sources again, and they may have the URL after all.
  if (removal.reason === 'pruned' && run.state.sourcesOf(removal.url).length > 0) return [];
  return urls.filter((url) => {
    const entry = documents.get(url);
    return entry && ((entry.checkedIn ?? -1) < batch || run.settings.kind === 'remove');
  });
}

/** With `expireAfterMs`, those of `urls` whose documents have not answered well for too long. */
export function expiredAmong(run: Run, documents: Documents, urls: string[]): string[] {
  const cutoff = urls.length > 0 && run.expiryCutoff();
  return cutoff ? urls.filter((url) => (documents.get(url)?.checked ?? cutoff) < cutoff) : [];
}

/** Whether the run has no answer for a URL, or leaves its documents to a removal. It stays so while the run ends. */
function isUndecided({ state }: Run, url: string): boolean {
  const removal = state.removals.recordOf(url);
  if (removal) return !removal.moved;
  return state.isPending(url) || wasNeverAsked(state.reasonOf(url));
}

/** Marks for removal the documents that have been silent too long and that this run had no URL for. */
export async function expireOrphans(run: Run, documents: Documents, pace: Pace): Promise<void> {
  const cutoff = run.expiryCutoff();
  if (!cutoff) return;
  const { state } = run;
  const visited = new Set(run.settings.sources.map(({ name }) => name));
  for await (const entry of yielding(documents.all())) {
    const { url, checked, source } = entry;
    if (checked >= cutoff || !visited.has(source) || state.has(url)) continue;
    if (requestedUrlsOf(entry).some((each) => isUndecided(run, each))) continue;
    run.remove({ url, documents: [url], reason: 'expired', batch: documents.batch });
    await pace(0, RECORD);
  }
}

/** Those that were held before a crash count too, or the rest might pass for few. */
async function judge(run: Run, documents: Documents): Promise<((host: string) => string | undefined) | undefined> {
  const { removals } = run.state;
  if (!removals.wasEverUsed) return undefined;
  const losses = run.scratch.counts();
  for await (const removal of yielding(removals.evidence())) {
    if (removal.moved && !removals.has(removal.url)) continue;
    for (const url of stillToRemove(run, documents, removal)) losses.add(hostOf(url));
  }
  return holdRemovals(losses, await sizesReached(run, documents), run.scratch, run.settings.confirmRemovals);
}

async function holdMassRemovals(run: Run, documents: Documents, pace: Pace): Promise<void> {
  const whyHeld = await judge(run, documents);
  if (!whyHeld) return;
  for await (const removal of yielding(run.state.removals.open())) {
    const hold = stillToRemove(run, documents, removal)
      .map((each) => whyHeld(hostOf(each)))
      .find(Boolean);
    if (!hold) continue;
    run.conclude(removal.url, { outcome: 'failed', reason: 'removal-held', message: `${removal.reason}, but ${hold}` });
    await pace(0, RECORD);
  }
}

/** Gives every pending removal its outcome. */
export async function carryOutRemovals(run: Run, documents: Documents, pace: Pace): Promise<void> {
  const isByHand = run.settings.kind === 'remove';
  // These go first, since each document that is removed alters the sizes that a resumed run would judge by.
  if (!isByHand) await holdMassRemovals(run, documents, pace);
  for (const removal of run.state.removals.open()) {
    const { url, reason } = removal;
    const toRemove = stillToRemove(run, documents, removal);
    if (toRemove.length === 0) {
      const { kind: _, ...outcome } = SUPERSEDED;
      run.conclude(url, outcome);
    } else {
      for (const each of toRemove) documents.remove(each, run.id, isByHand);
      if (isGone(reason)) for (const each of new Set([url, ...toRemove])) documents.markGone(each);
      run.conclude(url, { outcome: 'removed', reason });
    }
    await pace(0);
  }
}
