import { hashOf } from '../scan/hash.js';
import { isHeading, Tag } from '../scan/tags.js';
import { Inside } from './block.js';
import type { Choice } from './choice.js';
import { Count, type Outline } from './outline.js';
import { Ending } from './text.js';

// The model finds where the content is. These rules keep what lies in it, unless something says that it is clutter.

/** Below this score, a block's words are evidence against it, as those of "Advertisement" or "Share this" are. */
const clutterWordScore = -0.5;
/** A headline further than this from the text, in blocks, is that of something else. */
const maxOpeningBlocks = 40;
const maxCreditWords = 8;
const creditWords = 'photo photograph foto credit credits courtesy getty copyright'.split(' ').map(hashOf);

/** Nobody decorates a page with code. */
export function keepCode(choice: Choice): void {
  const { outline, kept, headline } = choice;
  let nearest = kept.indexOf(1);
  if (nearest < 0) return;
  for (let block = headline >= 0 ? Math.min(headline, nearest) : nearest; block < outline.root; block++) {
    if (kept[block]) nearest = block;
    else if (outline.blocks[block].tag === Tag.Pre && !choice.isClutter(block, outline.boxAround(block, nearest)))
      kept[block] = 1;
  }
}

/** Fills the holes between kept blocks, in a box that is mostly content. */
export function fillHoles(choice: Choice): void {
  const { outline, kept } = choice;
  const keptChars = choice.keptChars();
  const minKeptShare = choice.prediction.type === 'article' ? 0.75 : 0.5;
  for (let before = kept.indexOf(1), after = 0; before >= 0; before = after) {
    after = kept.indexOf(1, before + 1);
    if (after <= before + 1) continue;
    const flow = outline.boxAround(before, after);
    const isInText = outline.parents[before] === flow || outline.parents[after] === flow;
    if (!isInText && keptChars[flow] < minKeptShare * outline.count(flow, Count.Chars)) continue;
    for (let block = before + 1; block < after; ) {
      const part = partAt(outline, block, before, after);
      const isDoubted = choice.chances[block] < 0.4 && isInWidget(outline, part, before, after);
      if (!isDoubted && belongsInText(choice, part, flow, isInText)) choice.set(part, true);
      block = outline.blockAfter(part);
    }
  }
}

/** The largest list, table, figure or quote that starts at this block and lies within the hole, or else the block. */
function partAt(outline: Outline, block: number, before: number, after: number): number {
  let part = block;
  for (let box = block; !outline.holds(box, before) && !outline.holds(box, after); box = outline.parents[box])
    if (outline.isStructure(box)) part = box;
  return part;
}

/** Whether a part is in a box of its own that has a form's controls, or is a teaser: a picture and a good deal of link. */
function isInWidget(outline: Outline, part: number, before: number, after: number): boolean {
  let box = part;
  while (!outline.holds(outline.parents[box], before) && !outline.holds(outline.parents[box], after))
    box = outline.parents[box];
  if (box === part || outline.structures[part] === Tag.Figure) return false;
  const isTeaser =
    outline.count(box, Count.LinkChars) > 0.25 * outline.count(box, Count.Chars) &&
    outline.count(box, Count.Images) > 0;
  return isTeaser || outline.count(box, Count.Controls) > 1;
}

/** A caption that only says whose picture it is. */
function isBareCredit(outline: Outline, caption: number): boolean {
  const { blocks, wordHashes } = outline;
  const first = outline.firstBlocks[caption];
  const isShort = outline.count(caption, Count.Blocks) === 1 && blocks[first].words <= maxCreditWords;
  return isShort && [0, 1].some((at) => creditWords.includes(wordHashes[blocks[first - 1].wordsStop + at]));
}

/** "Photo: Ann Lee" under a picture is a credit, whatever the model makes of it. */
export function dropLabelledCredits(choice: Choice): void {
  const { outline, kept } = choice;
  const { blocks, wordHashes, parents } = outline;
  for (let block = 1; block < outline.root; block++) {
    const { labelWords, words, images } = blocks[block];
    if (!kept[block] || images === 0 || labelWords === 0 || labelWords > 2 || words > maxCreditWords) continue;
    const label = wordHashes[blocks[block - 1].wordsStop + labelWords - 1];
    if (!creditWords.includes(label) || !choice.isCaption(block, parents[parents[block]])) continue;
    kept[block] = 0;
    choice.credits.push(block);
  }
}

function belongsInText(choice: Choice, part: number, flow: number, isInText: boolean): boolean {
  const { outline, chances } = choice;
  const first = outline.firstBlocks[part];
  const { tag, context } = outline.blocks[first];
  const linkShare = outline.count(part, Count.LinkChars) / outline.count(part, Count.Chars);
  if (linkShare < 0.5 && choice.isCallout(first, flow)) return true;
  if (choice.isClutter(first, flow)) return false;
  // A heading goes with what follows it.
  if (isHeading(tag) && part === first) return false;
  if (choice.isCaption(first, flow) && linkShare < 0.5) {
    if (!isBareCredit(outline, part)) return true;
    choice.credits.push(first);
    return false;
  }
  if (context & Inside.Item && outline.structures[flow] !== 0 && outline.isStructure(flow)) return true;
  const readsAsClutter = choice.prediction.wordScores[first] < clutterWordScore;
  if (outline.isStructure(part)) {
    const isContents = outline.count(part, Count.FragmentLinks) * 2 > outline.count(part, Count.Blocks);
    const isTeasers = linkShare > 0.5 && outline.count(part, Count.Images) > 0;
    if (isContents || isTeasers) return false;
    const isLed = outline.blocks[first - 1].ending === Ending.Colon && choice.kept[first - 1] === 1;
    if (readsAsClutter && chances[first] < 0.4 && !isLed && linkShare > 0.5) return false;
    if (isInText && (linkShare < 0.5 || isLed || outline.parents[part] === flow)) return true;
  }
  // What stands between the parts of an article, and not among its paragraphs, was put there by the site.
  if (!isInText && (choice.prediction.type === 'article' || choice.isTemplateText(first))) return false;
  return !readsAsClutter && chances[first] > (linkShare > 0.5 ? 0.4 : 0.15);
}

/** A text runs to its last paragraph, though the model may doubt one that is short, or in a language that it lacks. */
export function keepLastParagraphs(choice: Choice): void {
  const { outline, kept, prediction } = choice;
  const { blocks, parents, shapes } = outline;
  for (let block = 1; block < outline.root; block++) {
    if (kept[block] || !kept[block - 1] || parents[block] !== parents[block - 1]) continue;
    const { linkChars, chars, ending } = blocks[block];
    const isNextParagraph = shapes[block] === shapes[block - 1] && ending >= Ending.Question && linkChars * 4 < chars;
    if (isNextParagraph && prediction.wordScores[block] > clutterWordScore && !choice.isClutter(block, parents[block]))
      kept[block] = 1;
  }
}

/** The headline stays, though a byline or a share bar parts it from the text, and so does a standfirst there. */
export function keepOpening(choice: Choice): void {
  const { outline, kept, chances, headline } = choice;
  if (headline < 0) return;
  const start = kept.indexOf(1, headline + 1);
  if (start < 0 || start - headline > maxOpeningBlocks) return;
  const { tag, linkChars, context } = outline.blocks[headline];
  const isFirst = kept.indexOf(1) >= headline;
  const isHeadline = isHeading(tag) ? linkChars === 0 || chances[headline] > 0.1 : linkChars === 0 && choice.isManual;
  if (isFirst && isHeadline && !(context & Inside.Nav)) kept[headline] = 1;
  const shared = outline.boxAround(headline, start);
  for (let block = headline + 1; block < start; block++) {
    if (outline.count(block, Count.Prose) > 0 && chances[block] > 0.2 && !choice.isClutter(block, shared))
      kept[block] = 1;
  }
}
