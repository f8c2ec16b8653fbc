import { isHeading, Tag } from '../scan/tags.js';
import { Inside } from './block.js';
import { Name } from './names.js';
import { Count, type Outline } from './outline.js';

const maxOpeningBlocks = 30;

/** The block that repeats the page's title, or else the first-rank heading; -1 where there is neither. */
export function findHeadline(outline: Outline, titleEchoes: Float32Array): number {
  const { blocks } = outline;
  let headline = -1;
  let best = 0.55;
  for (let index = 0; index < blocks.length; index++) {
    const { tag, linkChars, context } = blocks[index];
    const rank = tag === Tag.H1 ? 0.7 : isHeading(tag) ? 0.25 : 0;
    const score = rank - (linkChars > 0 ? 0.15 : 0) - (context & Inside.Nav ? 0.3 : 0) + titleEchoes[index];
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
    const named =
      outline.elements[block] === 0 && outline.count(outline.parents[block], Count.Blocks) === 2
        ? outline.parents[block]
        : block;
    if (tag === Tag.Div && linkChars === 0 && context === 0 && outline.isNamed(named, Name.Title)) return block;
  }
  return -1;
}
