import { isHeading, Tag } from '../scan/tags.js';
import { Inside } from './blocks.js';
import { isNamed, titleNames } from './names.js';
import { Count, type Outline } from './outline.js';

const maxOpeningBlocks = 30;

/** The block that repeats the page's title, or else the first-rank heading; -1 where there is neither. */
export function findHeadline(outline: Outline): number {
  const { blocks, wordHashes, hints } = outline;
  const { titleWords } = hints;
  let headline = -1;
  let best = 0.55;
  for (let index = 0, start = 0; index < blocks.length; start = blocks[index++].wordsStop) {
    const { wordsStop, tag, linkChars, context } = blocks[index];
    const rank = tag === Tag.H1 ? 0.7 : isHeading(tag) ? 0.25 : 0;
    const prior = rank - (linkChars > 0 ? 0.15 : 0) - (context & Inside.Nav ? 0.3 : 0);
    if (prior + 1 <= best) continue;
    let inTitle = 0;
    for (let at = start; at < wordsStop; at++) inTitle += hints.inTitle(wordHashes[at]);
    const score = prior + (2 * Math.min(inTitle, titleWords)) / (wordsStop - start + 0.01 + titleWords);
    if (score > best) {
      best = score;
      headline = index;
    }
  }
  return headline < 0 ? namedHeadline(outline) : ownHeadline(outline, headline);
}

/** Where the best match is the name of the whole manual, the heading below it that starts the title is the page's own. */
function ownHeadline(outline: Outline, best: number): number {
  const { blocks, wordHashes, hints } = outline;
  const { leadingWords } = hints;
  for (
    let block = best;
    leadingWords.length > 0 && block < blocks.length && outline.count(block, Count.Prose) === 0;
    block++
  ) {
    const start = block > 0 ? blocks[block - 1].wordsStop : 0;
    const startsAlike = leadingWords.every((hash, at) => wordHashes[start + at] === hash);
    if (startsAlike && block === best) break;
    if (startsAlike && isHeading(blocks[block].tag) && blocks[block].words <= leadingWords.length) return block;
  }
  return best;
}

/** With no heading to go by: a line that the markup calls a title, above the page's first prose. */
function namedHeadline(outline: Outline): number {
  for (
    let block = 0;
    block < Math.min(outline.root, maxOpeningBlocks) && outline.count(block, Count.Prose) === 0;
    block++
  ) {
    const { linkChars, context, tag } = outline.blocks[block];
    if (tag === Tag.Div && linkChars === 0 && context === 0 && isNamed(outline, block, titleNames)) return block;
  }
  return -1;
}
