import { unescape as percentDecoded } from 'node:querystring';
import { type DocumentContent, digestOf, type Suspicion } from '@pagemill/corpus';
import { hashText } from '../../page-hash.js';
import { visibleText } from '../../visible-text.js';
import { exactSketchOf, shinglesOf, sketchOf, withoutPhrase, wordsOf } from './text-sketch.js';

/** A page has shrunk when less than this share of it is left, or less than the larger share and no more than a notice. */
const SHRUNK = 1 / 4;
const SHRUNK_TO_A_NOTICE = 1 / 3;
const LONGEST_NOTICE = 600;
/** A shorter page has next to nothing to lose. */
const LEAST_LENGTH = 200;
/** A text that keeps this share of the old one is an edit. */
const EDITED = 1 / 2;
/** An edit that drops this share, and so many pairs of words, may be a notice inside the site's own template. */
const DROPPED = 1 / 10;
const LEAST_DROPPED = 10;
/** Texts are compared by pairs of words. Any two in one language share some, so a passage that was kept needs more. */
const PAIR = 2;
const PASSAGE = 5;
/** In words. A notice may keep a page's title, but no more. */
const LONGEST_TITLE = 20;
/** In words. It bounds the search for a name in a text. */
const LONGEST_NAME = 100;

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
  return head + tail > before.length * (1 - DROPPED);
}

/** A notice may repeat the title or the address of the page that it stands in for. */
function withoutNames(words: number[], { title = '', url }: Text['metadata']): number[] {
  const { pathname, search } = new URL(url);
  return [title, percentDecoded(pathname + search)]
    .map((name) => wordsOf(name).slice(0, LONGEST_NAME))
    .sort((a, b) => b.length - a.length)
    .reduce(withoutPhrase, words);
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
  const [oldUnnamed, newUnnamed] = [oldWords, newWords].map((words) => withoutNames(words, earlier.metadata));
  const [old, fresh] = [shinglesOf(oldUnnamed, PAIR), shinglesOf(newUnnamed, PAIR)];
  const dropped = [...old].filter((pair) => !fresh.has(pair));
  const keepsEnough = old.size > 0 ? dropped.length <= old.size * (1 - EDITED) : fresh.size === 0;
  const isEdit = !hasShrunk && keepsEnough;
  const isSmallEdit = isEdit && dropped.length < Math.max(LEAST_DROPPED, old.size * DROPPED);
  if (isSmallEdit && !mayConverge) return undefined;
  const kept = isEdit ? [] : common(shinglesOf(oldUnnamed, PASSAGE), shinglesOf(newUnnamed, PASSAGE));
  const edited = isEdit ? hashText(page) : undefined;
  return {
    hasShrunk,
    // Edited pages of one template are all somewhat alike, so only the very same words count.
    sketch: edited ? exactSketchOf(isSmallEdit ? edited : newUnnamed.join()) : sketchOf(fresh),
    words: isSmallEdit ? undefined : digestOf(newWords.join()),
    edited,
    kept: kept.length > LONGEST_TITLE ? sketchOf(kept) : undefined,
    was: { text: digestOf(before), title: digestOf(earlier.metadata.title ?? ''), sketch: sketchOf(dropped) },
  };
}
