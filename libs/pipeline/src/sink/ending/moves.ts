import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';
import { expiredAmong, stillToRemove } from './removals.js';

/**
 * Removes the old document of each move. Several pages that all lead to one page, or to the same text at many URLs, are
 * a site's bad day, and stay.
 */
export function carryOutMoves(run: Run, documents: Documents): void {
  const moves = [...run.state.removals()].flatMap((removal) => (removal.moved ? { removal, ...removal.moved } : []));
  const origins = new Map<string, Set<string>>();
  for (const { removal, to, content } of moves) {
    for (const place of [to, content ?? to])
      origins.set(place, (origins.get(place) ?? new Set<string>()).add(removal.documents[0]));
  }

  for (const { removal, to, content, outcome, bytes } of moves) {
    const { url, at } = removal;
    const isAlone = [to, content ?? to].every((place) => origins.get(place)?.size === 1);
    const left = isAlone && documents.get(to) ? stillToRemove(run, documents, removal) : [];
    for (const each of left) documents.remove(each, run.id);
    const expired = expiredAmong(run, documents, removal.documents);
    if (left.length > 0) {
      run.conclude(url, { outcome: outcome ?? 'removed', reason: 'moved', bytes, document: to });
    } else if (outcome) {
      run.conclude(url, { outcome, bytes, document: to, kept: true });
    } else if (expired.length > 0) {
      run.record({ type: 'removal', url, documents: expired, reason: 'expired', at });
    } else {
      const message = `it redirects to ${to}, as other pages do`;
      run.conclude(url, { outcome: 'skipped', reason: 'duplicate', message, document: to, kept: true });
    }
  }
}
