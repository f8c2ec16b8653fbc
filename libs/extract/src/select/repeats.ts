import { isHeading, Tag } from '../scan/tags.js';
import { type Block, Inside } from './block.js';
import type { Choice } from './choice.js';

/** Shorter texts, such as "Example" or "Yes", recur for good reason. */
const minRepeatChars = 40;
/** A card often has its title twice, on its picture and below it, within this many blocks. */
const cardBlocks = 6;
const minTitleChars = 15;

/**
 * Drops the second rendering of one thing: the same run of blocks again at once, as for narrow screens or a looping
 * carousel, and a paragraph set once more in another template, as a pull quote or a standfirst. What an author says
 * again, under another heading or with other links, stays.
 */
export function dropRepeats(choice: Choice): void {
  const { outline, kept, prediction } = choice;
  const { blocks } = outline;
  const { textGroups } = prediction;
  const order: number[] = [];
  for (let block = 0; block < kept.length; block++) if (kept[block]) order.push(block);
  // By text, one more than its last place in `order`.
  const lastPlaces = outline.arena.integers(kept.length);
  let comparedUntil = 0;
  let lastNewHeading = -1;
  for (let place = 0; place < order.length; place++) {
    const block = order[place];
    const earlier = lastPlaces[textGroups[block]] - 1;
    lastPlaces[textGroups[block]] = place + 1;
    if (earlier < 0 && isHeading(blocks[block].tag)) lastNewHeading = place;
    if (earlier < 0 || !isSame(blocks[block], blocks[order[earlier]])) continue;
    if (place >= comparedUntil) comparedUntil = dropRepeatedRun(choice, order, earlier, place);
    if (kept[block]) dropOtherRendering(choice, order[earlier], block, lastNewHeading > earlier);
  }
}

/** Drops the blocks from `place` on if they repeat all those from `earlier` up to it. Returns where the likeness ends. */
function dropRepeatedRun({ outline, kept }: Choice, order: number[], earlier: number, place: number): number {
  const { blocks, parents, shapes } = outline;
  const period = place - earlier;
  let end = place;
  let chars = 0;
  while (end < Math.min(place + period, order.length) && isSame(blocks[order[end - period]], blocks[order[end]]))
    chars += blocks[order[end++]].chars;
  const [original, copy] = [order[earlier], order[place]];
  // Paragraphs side by side in one text are a refrain.
  const isRefrain =
    parents[original] === parents[copy] && shapes[original] === shapes[copy] && blocks[copy].tag === Tag.P;
  if (end - place === period && chars >= minRepeatChars && !isRefrain)
    for (let at = place; at < end; at++) kept[order[at]] = 0;
  return end;
}

function dropOtherRendering(choice: Choice, original: number, copy: number, isUnderNewHeading: boolean): void {
  const { outline, kept, chances } = choice;
  const [first, second] = [outline.blocks[original], outline.blocks[copy]];
  if (choice.isManual) return;
  // What a forum repeats in one template is a signature or a quotation, and no post.
  const isForum = choice.prediction.type === 'forum';
  if (outline.shapes[original] === outline.shapes[copy] && (!isForum || second.chars < minRepeatChars)) return;
  const isTitle = isHeading(first.tag) || isHeading(second.tag) || second.linkChars > 0;
  const isTitleAgain = isTitle && copy - original <= cardBlocks && second.chars >= minTitleChars;
  if (!isTitleAgain && (second.chars < minRepeatChars || isHeading(second.tag))) return;
  const isQuoted = ((first.context ^ second.context) & Inside.Quote) !== 0;
  if (isUnderNewHeading && !isQuoted && !isForum && Math.min(chances[original], chances[copy]) > 0.5) return;
  // A heading outranks a line, and a paragraph the pull quote that foreshadows it.
  const rankOf = (block: number, { tag, context }: Block): number =>
    chances[block] + 2 * +isHeading(tag) - +((context & Inside.Quote) !== 0);
  kept[kept[original] && rankOf(copy, second) > rankOf(original, first) + 0.15 ? original : copy] = 0;
}

/** Table rows and code are never repeats. */
function isProse({ context, codeChars, chars }: Block): boolean {
  return (context & (Inside.Table | Inside.Quote)) !== Inside.Table && codeChars * 2 < chars;
}

function isSame(a: Block, b: Block): boolean {
  return (
    a.textHash === b.textHash &&
    a.hashedChars === b.hashedChars &&
    a.hrefHash === b.hrefHash &&
    isProse(a) &&
    isProse(b)
  );
}
