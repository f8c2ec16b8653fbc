import { type DeferralRecord, readAhead } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { sortable, yielding } from '@pagemill/tables';
import type { Documents } from '../documents.js';
import { holdChanges, type Suspect } from '../guards/change-guard.js';
import { isConfirmed, sizesReached } from '../guards/scope.js';
import { changeHeld, type Decision, refusal, SUPERSEDED } from '../outcomes/decision.js';
import { acceptPage } from '../outcomes/pages.js';
import { decideFollower } from '../outcomes/redirects.js';
import { settle } from '../outcomes/settle.js';
import type { Run } from '../runs/run.js';
import { ENTRY, type Pace } from './pace.js';

const LOST: Decision = refusal({ reason: 'unexpected', message: "the page's file in the run's folder is lost" });

async function judge(run: Run, documents: Documents): ReturnType<typeof holdChanges> {
  const { scratch, settings, state } = run;
  const shared = scratch.table<true>();
  for await (const { follows, leaves } of yielding(state.deferrals.evidence()))
    if (follows && leaves) shared.set(follows, true);
  const suspects = scratch.list<Suspect>();
  for await (const { url, to, suspicion } of yielding(state.deferrals.evidence())) {
    if (!suspicion || isConfirmed(settings.confirmChanges, hostOf(suspicion.document))) continue;
    const isMove = to !== suspicion.document && suspicion.isAtRisk;
    const heldBefore = documents.get(suspicion.document)?.held;
    const wasAccepted = !state.isDeferred(url) && state.reasonOf(url) !== 'change-held';
    const isShared = isMove && shared.has(url);
    suspects.push({ ...suspicion, url, to: isMove ? to : undefined, isShared, heldBefore, wasAccepted });
  }
  return holdChanges(suspects, (await sizesReached(run, documents)).ofHost, settings.started, scratch);
}

/** Gives each page that waited for the run's end its outcome. */
export async function settleDeferred(run: Run, documents: Documents, pace: Pace): Promise<void> {
  if (!run.state.deferrals.wasEverUsed) return;
  const holds = await judge(run, documents);
  // A document goes before its copies, and every page before those that follow it.
  const orderOf = ({ follows, to }: DeferralRecord): string =>
    follows ? '2' : `${documents.get(to) ? 0 : 1}${sortable(to.length)}`;
  const rest = run.scratch.sorter<DeferralRecord>();
  for await (const deferral of yielding(run.state.deferrals.open())) {
    const { url, suspicion } = deferral;
    const hold = holds.get(url);
    if (!hold || !suspicion) {
      rest.add(orderOf(deferral), deferral);
      continue;
    }
    if (suspicion.isAtRisk) documents.update(suspicion.document, { held: hold.mark });
    settle(run, documents, url, changeHeld(hold.why, hostOf(suspicion.document)));
    await pace(0, ENTRY);
  }

  const loaded = readAhead(rest, async (deferral) => ({ deferral, saved: await run.readDeferred(deferral.url) }));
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
