import type { RemovalRecord } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { coversHost } from '../../options.js';
import { type Documents, requestedUrlsOf } from '../documents.js';
import type { Run } from '../runs/run.js';

/** Removals are held where they would take more than this many documents and more than this share of a host. */
const FEW = 10;
const SHARE = 1 / 5;

function countBy(keys: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** A document that has answered well since, to another run, stays, unless the user asked for it to go. */
export function stillToRemove(run: Run, documents: Documents, removal: RemovalRecord): string[] {
  return removal.documents.filter((url) => {
    const entry = documents.get(url);
    return entry && (entry.checked <= removal.at || run.settings.kind === 'remove');
  });
}

/** With `--expire-after`, those of `urls` whose documents have not answered well for too long. */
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
    run.record({ type: 'removal', url, documents: [url], reason: 'expired', at: cutoff });
  }
}

/** For each host that would lose too much, why its removals are held. */
function heldHosts(run: Run, documents: Documents, toRemove: string[]): Map<string, string> {
  const { kind, confirmRemovals = [] } = run.settings;
  const losses = [...countBy([...new Set(toRemove)].map(hostOf))].filter(([, count]) => count > FEW);
  if (kind === 'remove' || losses.length === 0) return new Map();
  // Where a deadline cut the run short, the pages that it never reached say nothing in a host's favour.
  const reached = [...documents.all()].filter(({ url }) => !run.state.isPending(url));
  const sizes = countBy(reached.map(({ url }) => hostOf(url)));
  return new Map(
    losses
      .filter(([host, count]) => count > (sizes.get(host) ?? 0) * SHARE)
      .filter(([host]) => !confirmRemovals.some((name) => coversHost(name, host)))
      .map(([host, count]) => [
        host,
        `${count} of the ${sizes.get(host)} documents of ${host} would go; if that is right, pass --confirm-removals ${host}`,
      ]),
  );
}

/** Gives every pending removal its outcome. Returns the URLs whose removal was held. */
export function carryOutRemovals(run: Run, documents: Documents): Set<string> {
  const removals = [...run.state.removals()];
  const holds = heldHosts(
    run,
    documents,
    removals.flatMap((removal) => stillToRemove(run, documents, removal)),
  );
  const held = new Set<string>();
  for (const removal of removals) {
    const { url, reason } = removal;
    const toRemove = stillToRemove(run, documents, removal);
    const hold = toRemove.map((each) => holds.get(hostOf(each))).find(Boolean);
    if (hold) {
      held.add(url);
      run.conclude(url, { outcome: 'failed', reason: 'removal-held', message: `${reason}, but ${hold}` });
    } else if (toRemove.length === 0) {
      run.conclude(url, { outcome: 'skipped', reason: 'superseded', message: 'a later answer settled its document' });
    } else {
      for (const each of toRemove) documents.remove(each, run.id);
      run.conclude(url, { outcome: 'removed', reason });
    }
  }
  return held;
}
