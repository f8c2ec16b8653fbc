import type { RemovalRecord } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { type Documents, requestedUrlsOf } from '../documents.js';
import { countBy } from '../guards/counting.js';
import { holdRemovals } from '../guards/removal-guard.js';
import { sizesReached } from '../guards/scope.js';
import { isGone, SUPERSEDED } from '../outcomes/decision.js';
import type { Run } from '../runs/run.js';

/** A document that has answered well since, to another run, stays, unless the user asked for it to go. */
export function stillToRemove(run: Run, documents: Documents, { documents: urls, batch = 0 }: RemovalRecord): string[] {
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

/** Marks for removal the documents that have been silent too long and that this run had no URL for. */
export function expireOrphans(run: Run, documents: Documents): void {
  const cutoff = run.expiryCutoff();
  if (!cutoff) return;
  const { state } = run;
  const visited = new Set(run.settings.sources.map(({ name }) => name));
  const isUndecided = (url: string): boolean => state.isPending(url) || state.hasRemoval(url);
  for (const entry of documents.all()) {
    const { url, checked, source } = entry;
    if (checked >= cutoff || !visited.has(source) || state.has(url) || requestedUrlsOf(entry).some(isUndecided))
      continue;
    run.remove({ url, documents: [url], reason: 'expired', batch: documents.batch });
  }
}

function* hostsOfRemovals(run: Run, documents: Documents): Iterable<string> {
  for (const removal of run.state.removals()) yield* stillToRemove(run, documents, removal).map(hostOf);
}

/** Gives every pending removal its outcome. */
export function carryOutRemovals(run: Run, documents: Documents): void {
  const { kind, confirmRemovals } = run.settings;
  const isByHand = kind === 'remove';
  const losses = countBy(isByHand ? [] : hostsOfRemovals(run, documents));
  const holds = losses.size > 0 ? holdRemovals(losses, sizesReached(run, documents), confirmRemovals) : undefined;
  for (const removal of run.state.removals()) {
    const { url, reason } = removal;
    const toRemove = stillToRemove(run, documents, removal);
    const hold = toRemove.map((each) => holds?.get(hostOf(each))).find(Boolean);
    if (hold) {
      run.conclude(url, { outcome: 'failed', reason: 'removal-held', message: `${reason}, but ${hold}` });
    } else if (toRemove.length === 0) {
      const { kind: _, ...outcome } = SUPERSEDED;
      run.conclude(url, outcome);
    } else {
      for (const each of toRemove) documents.remove(each, run.id, isByHand);
      if (isGone(reason)) for (const each of new Set([url, ...toRemove])) documents.markGone(each);
      run.conclude(url, { outcome: 'removed', reason });
    }
  }
}
