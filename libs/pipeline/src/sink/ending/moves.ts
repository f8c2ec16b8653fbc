import { digestOf, type Move, type RemovalRecord } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { visibleText } from '../../visible-text.js';
import type { Documents } from '../documents.js';
import { groupBy } from '../guards/counting.js';
import { isConfirmed } from '../guards/scope.js';
import { changeHeld, SUPERSEDED } from '../outcomes/decision.js';
import { settle } from '../outcomes/settle.js';
import type { Run } from '../runs/run.js';
import { stillToRemove } from './removals.js';

type Moving = RemovalRecord & { moved: Move };

async function textOf(documents: Documents, url: string): Promise<string> {
  const entry = documents.get(url);
  const content = entry && (await documents.read(entry));
  documents.forgetReads();
  return content ? digestOf(visibleText(content.markdown)) : url;
}

/** Different pages that all lead to one are a site's bad night. Copies of one page, or of that one, are not. */
async function convergingAmong(documents: Documents, to: string, moves: Moving[]): Promise<Set<Moving>> {
  const wasHeld = (move: Moving): boolean => {
    const held = documents.get(move.documents[0])?.held;
    return held?.to === to && held.withOthers === true && !move.moved.outcome;
  };
  if (moves.length === 1 && !wasHeld(moves[0])) return new Set();
  const target = await textOf(documents, to);
  const texts = new Map<Moving, string>();
  for (const move of moves) texts.set(move, await textOf(documents, move.documents[0]));
  const losing = moves.filter((move) => texts.get(move) !== target);
  return new Set(new Set(losing.map((move) => texts.get(move))).size > 1 ? losing : losing.filter(wasHeld));
}

/** Removes the old document of each move. */
export async function carryOutMoves(run: Run, documents: Documents): Promise<void> {
  const all = [...run.state.removals()].filter((removal): removal is Moving => removal.moved !== undefined);
  for (const [target, moves] of groupBy(all, ({ moved }) => moved.to)) {
    const to = (documents.get(target) ?? documents.originalOf(target))?.url;
    const converging = to ? await convergingAmong(documents, to, moves) : undefined;
    for (const move of moves) {
      const { url, moved } = move;
      const { outcome, bytes } = moved;
      const host = hostOf(move.documents[0]);
      const isHeld = converging?.has(move) && !isConfirmed(run.settings.confirmChanges, host);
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
        settle(run, documents, url, isHeld ? changeHeld(`it redirects to ${to}, as other pages do`, host) : SUPERSEDED);
      }
    }
  }
}
