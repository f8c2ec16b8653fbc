import { isHeading, Tag } from '../scan/tags.js';
import { type Block, Inside } from './blocks.js';
import type { Choice } from './choice.js';

/** Shorter texts, such as "Example" or "Yes", recur for good reason. */
const minRepeatChars = 40;
/** Entries of one series may well share a line. */
const minTwinChars = 100;

/**
 * Drops second copies: the same run of blocks again at once, as for wide and narrow screens or a looping carousel, and
 * a paragraph said once more in another dress, as a pull quote or a standfirst. A manual that repeats a note under each
 * of its entries keeps them all.
 */
export function dropRepeats({ outline, kept, chances, prediction, isManual }: Choice): void {
  const { blocks, shapes } = outline;
  const { textGroups } = prediction;
  const order: number[] = [];
  for (let block = 0; block < kept.length; block++) if (kept[block]) order.push(block);
  // By text, one more than its last place in `order`.
  const lastPlaces = new Int32Array(kept.length);
  let comparedUntil = 0;
  for (let place = 0; place < order.length; place++) {
    const block = order[place];
    const earlier = lastPlaces[textGroups[block]] - 1;
    lastPlaces[textGroups[block]] = place + 1;
    if (earlier < 0 || !isProse(blocks[block])) continue;
    if (place >= comparedUntil) {
      const period = place - earlier;
      let length = 0;
      let chars = 0;
      while (
        length < period &&
        place + length < order.length &&
        isSame(blocks[order[earlier + length]], blocks[order[place + length]])
      ) {
        chars += blocks[order[place + length++]].chars;
      }
      comparedUntil = place + length;
      if (length === period && chars >= minRepeatChars)
        for (let at = place; at < comparedUntil; at++) kept[order[at]] = 0;
    }
    const original = order[earlier];
    if (isManual || !kept[block] || !isSame(blocks[block], blocks[original]) || isHeading(blocks[block].tag)) continue;
    if (blocks[block].chars < (shapes[block] === shapes[original] ? minTwinChars : minRepeatChars)) continue;
    const isRepeat = (other: number): boolean => kept.length > other && textGroups[other] < other;
    if (blocks[block].tag === Tag.Li && !isRepeat(block - 1) && !isRepeat(block + 1)) continue;
    // Of a pull quote and the paragraph that it foreshadows, the paragraph stays.
    const isForeshadowed =
      kept[original] && chances[block] > chances[original] + 0.15 && !isHeading(blocks[original].tag);
    kept[isForeshadowed ? original : block] = 0;
  }
}

function isProse({ context, codeChars, chars }: Block): boolean {
  return (context & (Inside.Table | Inside.Quote)) !== Inside.Table && codeChars * 2 < chars;
}

function isSame(a: Block, b: Block): boolean {
  return a.textHash === b.textHash && a.chars === b.chars && isProse(a) && isProse(b);
}
