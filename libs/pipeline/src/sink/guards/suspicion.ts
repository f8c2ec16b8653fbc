import { type DocumentContent, digestOf, type Suspicion } from '@pagemill/corpus';
import { hashText } from '../../page-hash.js';
import { visibleText } from '../../visible-text.js';
import { exactSketchOf, shinglesOf, sketchOf, wordsOf } from './text-sketch.js';

/** A page has shrunk when less than this share of it is left, or less than the larger share and no more than a notice. */
const SHRUNK = 1 / 4;
const SHRUNK_TO_A_NOTICE = 1 / 3;
const LONGEST_NOTICE = 600;
/** A shorter page has next to nothing to lose. */
const LEAST_LENGTH = 200;
/** A text that keeps this share of the old one is an ordinary edit. */
const EDITED = 1 / 2;
/** Texts are compared by pairs of words. Any two in one language share some, so a passage that was kept needs more. */
const PAIR = 2;
const PASSAGE = 5;
/** In words. A notice may keep a page's title, but no more. */
const LONGEST_TITLE = 20;

type Text = Pick<DocumentContent, 'markdown' | 'metadata'>;

export interface Circumstances {
  /** The user has asked for another part of the page, so its size says nothing. */
  isReshaped?: boolean;
  /** It has moved, or become another page's text. Even an ordinary edit is then suspect if others end as the very same. */
  mayConverge?: boolean;
}

function common(a: Set<number>, b: Set<number>): number[] {
  return [...a].filter((each) => b.has(each));
}

/** Most edits are in one place, which spares splitting the texts into words. */
function isMostlyIntact(before: string, after: string): boolean {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  while (
    head + tail < most &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  )
    tail++;
  return head + tail >= before.length * EDITED;
}

/** The evidence against a change, if it is no ordinary edit. Whether it is held depends on the rest of the run. */
export function suspect(
  earlier: Text,
  page: Text,
  { isReshaped, mayConverge }: Circumstances = {},
): Omit<Suspicion, 'document' | 'isAtRisk'> | undefined {
  const [before, after] = [visibleText(earlier.markdown), visibleText(page.markdown)];
  if (before === after) return undefined;
  const share = after.length > LONGEST_NOTICE ? SHRUNK : SHRUNK_TO_A_NOTICE;
  const hasShrunk = !isReshaped && before.length >= LEAST_LENGTH && after.length < before.length * share;
  if (!hasShrunk && !mayConverge && isMostlyIntact(before, after)) return undefined;
  const [oldWords, newWords] = [wordsOf(before), wordsOf(after)];
  const [old, fresh] = [shinglesOf(oldWords, PAIR), shinglesOf(newWords, PAIR)];
  const isEdit = !hasShrunk && common(old, fresh).length >= old.size * EDITED;
  if (isEdit && !mayConverge) return undefined;
  const kept = isEdit ? [] : common(shinglesOf(oldWords, PASSAGE), shinglesOf(newWords, PASSAGE));
  return {
    hasShrunk,
    sketch: isEdit ? exactSketchOf(hashText(page)) : sketchOf(fresh),
    kept: kept.length > LONGEST_TITLE ? sketchOf(kept) : undefined,
    was: { text: digestOf(before), title: digestOf(earlier.metadata.title ?? ''), sketch: sketchOf(old) },
  };
}
