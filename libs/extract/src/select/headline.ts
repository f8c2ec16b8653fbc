import { isHeading, Tag } from '../scan/tags.js';
import { Inside } from './blocks.js';
import type { Outline } from './outline.js';

export interface TitleMatches {
  /** By block, the F1 of its words against the page's title, and against its description. */
  title: Float32Array;
  description: Float32Array;
  /** The block that repeats the title, or else the first-rank heading; -1 where there is neither. */
  headline: number;
}

export function matchTitle({ arena, blocks, wordHashes, hints }: Outline): TitleMatches {
  const { titleWords, descriptionWords } = hints;
  const title = arena.floats(blocks.length);
  const description = arena.floats(blocks.length);
  let headline = -1;
  let best = 0.55;
  let start = 0;
  for (let index = 0; index < blocks.length; index++) {
    const { wordsStop, tag, linkChars, context } = blocks[index];
    let inTitle = 0;
    let inDescription = 0;
    for (let at = start; at < wordsStop; at++) {
      inTitle += hints.inTitle(wordHashes[at]);
      inDescription += hints.inDescription(wordHashes[at]);
    }
    const words = wordsStop - start + 0.01;
    title[index] = (2 * Math.min(inTitle, titleWords)) / (words + titleWords);
    description[index] = (2 * Math.min(inDescription, descriptionWords)) / (words + descriptionWords);
    const rank = tag === Tag.H1 ? 0.7 : isHeading(tag) ? 0.25 : 0;
    const score = title[index] + rank - (linkChars > 0 ? 0.15 : 0) - (context & Inside.Nav ? 0.3 : 0);
    if (score > best) {
      best = score;
      headline = index;
    }
    start = wordsStop;
  }
  return { title, description, headline };
}
