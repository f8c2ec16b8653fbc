import { type DeferralRecord, readAhead } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import type { Documents } from '../documents.js';
import { type Hold, holdChanges, type Suspect } from '../guards/change-guard.js';
import { isConfirmed, sizesReached } from '../guards/scope.js';
import { changeHeld, type Decision, refusal, SUPERSEDED } from '../outcomes/decision.js';
import { acceptPage } from '../outcomes/pages.js';
import { decideFollower } from '../outcomes/redirects.js';
import { settle } from '../outcomes/settle.js';
import type { Run } from '../runs/run.js';
import type { Pace } from './pace.js';

const LOST: Decision = refusal({ reason: 'unexpected', message: "the page's file in the run's folder is lost" });

function judge(run: Run, documents: Documents, deferrals: DeferralRecord[]): Map<string, Hold> {
  const shared = new Set(deferrals.flatMap(({ follows, leaves }) => (leaves ? follows : [])));
  const suspects = deferrals.flatMap(({ url, to, suspicion }): Suspect[] => {
    if (!suspicion || isConfirmed(run.settings.confirmChanges, hostOf(suspicion.document))) return [];
    const isMove = to !== suspicion.document && suspicion.isAtRisk;
    const heldBefore = documents.get(suspicion.document)?.held;
    return [{ ...suspicion, url, to: isMove ? to : undefined, isShared: isMove && shared.has(url), heldBefore }];
  });
  if (suspects.length === 0) return new Map();
  return holdChanges(suspects, sizesReached(run, documents).ofHost, run.settings.started);
}

/** Gives each page that waited for the run's end its outcome. */
export async function settleDeferred(run: Run, documents: Documents, pace: Pace): Promise<void> {
  const deferrals = [...run.state.deferrals()];
  const holds = judge(run, documents, deferrals);
  // All in one commit: each is evidence against the others, should the run be resumed from here.
  for (const { url, suspicion } of deferrals) {
    const hold = holds.get(url);
    if (!hold || !suspicion) continue;
    if (suspicion.isAtRisk) documents.update(suspicion.document, { held: hold.mark });
    settle(run, documents, url, changeHeld(hold.why, hostOf(suspicion.document)));
  }

  // A document goes before its copies, and every page before those that follow it.
  const rankOf = ({ follows, to }: DeferralRecord): number => (follows ? 2 : documents.get(to) ? 0 : 1);
  const rest = deferrals
    .filter(({ url }) => !holds.has(url))
    .map((deferral) => ({ deferral, rank: rankOf(deferral), length: deferral.follows ? 0 : deferral.to.length }))
    .sort((a, b) => a.rank - b.rank || a.length - b.length);
  const loaded = readAhead(rest, async ({ deferral }) => ({ deferral, saved: await run.readDeferred(deferral.url) }));
  for await (const { deferral, saved } of loaded) {
    const { url, to, batch, follows } = deferral;
    let decision = LOST;
    if (saved && follows) {
      decision = decideFollower(run, documents, saved.job, follows);
      const mark = holds.get(follows)?.mark;
      if (mark) for (const each of documents.ownedBy(url)) documents.update(each, { held: mark });
    } else if (saved && 'page' in saved) {
      const isSuperseded = (documents.get(to)?.checkedIn ?? 0) >= batch;
      decision = isSuperseded ? SUPERSEDED : await acceptPage(run, documents, saved);
    }
    settle(run, documents, url, decision);
    await pace(saved && 'page' in saved ? saved.page.markdown.length : 0);
  }
}
