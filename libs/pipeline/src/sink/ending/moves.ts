import { digestOf, type Move, type RemovalRecord } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { type List, sortable, yielding } from '@pagemill/tables';
import { visibleText } from '../../visible-text.js';
import type { Documents } from '../documents.js';
import { isConfirmed } from '../guards/scope.js';
import { changeHeld, SUPERSEDED } from '../outcomes/decision.js';
import { settle } from '../outcomes/settle.js';
import type { Run } from '../runs/run.js';
import type { Pace } from './pace.js';
import { stillToRemove } from './removals.js';

type Moving = RemovalRecord & { moved: Move };

async function textOf(documents: Documents, url: string): Promise<string> {
  const entry = documents.get(url);
  const content = entry && (await documents.read(entry));
  documents.forgetReads();
  return content ? digestOf(visibleText(content.markdown)) : url;
}

/** Different pages that all lead to one are a site's bad night. Copies of one page, or of that one, are not. */
async function convergingAmong(
  run: Run,
  documents: Documents,
  to: string,
  moves: List<Moving>,
): Promise<(move: Moving) => boolean> {
  const wasHeld = (move: Moving): boolean => {
    const held = documents.get(move.documents[0])?.held;
    return held?.to === to && held.withOthers === true && !move.moved.outcome;
  };
  if (moves.length === 1 && !wasHeld(moves.at(0) as Moving)) return () => false;
  const target = await textOf(documents, to);
  /** By URL, whether it was held before. */
  const losing = run.scratch.table<boolean>();
  let firstLost: string | undefined;
  let differ = false;
  for (const move of moves) {
    const text = await textOf(documents, move.documents[0]);
    if (text === target) continue;
    losing.set(move.url, wasHeld(move));
    firstLost ??= text;
    differ ||= text !== firstLost;
  }
  return ({ url }) => (differ ? losing.has(url) : losing.get(url) === true);
}

/** By where they lead. Those that were held before a crash are among them, as evidence. */
async function* groupedMoves(run: Run, documents: Documents): AsyncGenerator<[target: string, moves: List<Moving>]> {
  const { scratch, state } = run;
  const sorted = scratch.sorter<Moving>();
  const places = scratch.orderedTable<number>();
  for await (const removal of yielding(state.removals.evidence())) {
    const { url, moved } = removal;
    if (!moved) continue;
    if (!places.has(moved.to)) places.set(moved.to, places.size);
    if (!state.removals.has(url) && !documents.get(removal.documents[0])) continue;
    sorted.add(sortable(places.get(moved.to) ?? 0), { ...removal, moved });
  }
  let group: [string, List<Moving>] | undefined;
  for (const move of sorted) {
    if (group && group[0] !== move.moved.to) yield group;
    if (group?.[0] !== move.moved.to) group = [move.moved.to, scratch.list()];
    group[1].push(move);
  }
  if (group) yield group;
}

/** `to` is the document that it leads to now, if there still is one. */
function concludeMove(run: Run, documents: Documents, move: Moving, to: string | undefined, isHeld: boolean): void {
  const { url, moved } = move;
  const { outcome, bytes } = moved;
  const left = to ? stillToRemove(run, documents, move).filter((each) => each !== to) : [];
  const held = { since: run.settings.started, to, withOthers: true };
  for (const each of left) {
    if (isHeld) documents.update(each, { held });
    else documents.remove(each, run.id);
  }
  if (isHeld && !outcome) documents.unlink(url, move.documents[0]);
  else if (to && moved.through) documents.linkThrough(to, moved.through, url);
  if (left.length > 0 && !isHeld) {
    run.conclude(url, { outcome: outcome ?? 'removed', reason: 'moved', bytes, document: to });
  } else if (outcome) {
    run.conclude(url, { outcome, bytes, document: to, kept: true });
  } else {
    const why = `it redirects to ${to}, as other pages do`;
    settle(run, documents, url, isHeld ? changeHeld(why, hostOf(move.documents[0])) : SUPERSEDED);
  }
}

/** Removes the old document of each move. */
export async function carryOutMoves(run: Run, documents: Documents, pace: Pace): Promise<void> {
  for await (const [target, moves] of groupedMoves(run, documents)) {
    const to = (documents.get(target) ?? documents.originalOf(target))?.url;
    const converges = to ? await convergingAmong(run, documents, to, moves) : () => false;
    const mustHold = (move: Moving): boolean =>
      converges(move) && !isConfirmed(run.settings.confirmChanges, hostOf(move.documents[0]));
    // The held ones go first: the others' documents are evidence against them, and are about to be removed.
    for (const isHeld of [true, false]) {
      for (const move of moves) {
        if (!run.state.removals.has(move.url) || mustHold(move) !== isHeld) continue;
        concludeMove(run, documents, move, to, isHeld);
        await pace(0);
      }
    }
  }
}
