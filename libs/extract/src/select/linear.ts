import { isHeading } from '../scan/tags.js';
import type { Block } from './blocks.js';
import { type Lexicon, weightStep } from './lexicon.js';
import type { Outline } from './outline.js';

export const pageTypes = ['article', 'documentation', 'forum', 'service', 'product', 'listing'] as const;
export const typeCount: number = pageTypes.length;

/**
 * The columns of a lexicon. `Page` tells content from the rest of the page, with a correction for each type of page: a
 * product card is content on a listing only. `Inner` is trained just on what lies in and around the content, so it knows
 * captions, share bars and teasers. The markup lexicon also has `Votes` for the page's type.
 */
export const Column = { Page: 0, Inner: 1, Corrections: 2, Votes: 2 + typeCount } as const;
export const wordWidth: number = Column.Votes;
export const markupWidth: number = Column.Votes + typeCount;

export interface Lexicons {
  markup: Lexicon;
  words: Lexicon;
}

/** The linear models' log-odds. */
export interface LinearScores {
  /** By box, summed over the boxes around it. */
  pageMarkup: Float32Array;
  innerMarkup: Float32Array;
  /** By block. */
  pageWords: Float32Array;
  innerWords: Float32Array;
  /** By type of page. */
  types: Float32Array;
}

/** A token for a block's form, so that its words are weighed against blocks like it. */
export function formToken(block: Block): number {
  const length = 32 - Math.clz32(block.chars);
  return (
    0x1000 +
    length * 32 +
    block.ending * 4 +
    (block.linkChars * 2 > block.chars ? 2 : 0) +
    (isHeading(block.tag) ? 1 : 0)
  );
}

export function openingToken(firstWord: number): number {
  return ~firstWord;
}

export function linearScoresOf(outline: Outline, { markup, words }: Lexicons): LinearScores {
  const { arena, size, root, tokens } = outline;
  const storage = arena.floats(2 * size + 2 * root + typeCount);
  const scores: LinearScores = {
    pageMarkup: storage.subarray(0, size),
    innerMarkup: storage.subarray(size, 2 * size),
    pageWords: storage.subarray(2 * size, 2 * size + root),
    innerWords: storage.subarray(2 * size + root, 2 * size + 2 * root),
    types: storage.subarray(2 * size + 2 * root),
  };
  const rows = arena.integers(tokens.length + outline.hints.tokens.length);
  rows.set(tokens);
  rows.set(outline.hints.tokens.values.subarray(0, outline.hints.tokens.length), tokens.length);
  for (let at = 0; at < rows.length; at++) rows[at] = markup.vocabulary.rowOf(rows[at]);
  const correction = voteOnType(rows, markup, scores.types);
  weighMarkup(outline, rows, markup.weights, correction, scores);
  weighWords(outline, words, correction, scores);
  return scores;
}

/** The column of the likeliest type of page, and how likely it is. */
interface Correction {
  column: number;
  share: number;
}

function voteOnType(rows: Int32Array, { vocabulary, weights }: Lexicon, votes: Float32Array): Correction {
  const hasVoted = new Uint8Array(vocabulary.hashes.length + 1);
  // Unknown tokens have no vote.
  hasVoted[0] = 1;
  let voters = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (hasVoted[row]) continue;
    hasVoted[row] = 1;
    voters++;
    for (let type = 0; type < typeCount; type++) votes[type] += weights[row * markupWidth + Column.Votes + type];
  }
  let best = 0;
  let total = 0;
  for (let type = 0; type < typeCount; type++) {
    votes[type] *= weightStep * dampen(voters);
    total += Math.exp(votes[type]);
    if (votes[type] > votes[best]) best = type;
  }
  return { column: Column.Corrections + best, share: Math.exp(votes[best]) / total };
}

function weighMarkup(
  outline: Outline,
  rows: Int32Array,
  weights: Int8Array,
  { column, share }: Correction,
  scores: LinearScores,
): void {
  const { size, tokenStarts, tokenStops } = outline;
  for (let box = 0; box < size; box++) {
    let page = 0;
    let inner = 0;
    let correction = 0;
    for (let at = tokenStarts[box]; at < tokenStops[box]; at++) {
      const row = rows[at] * markupWidth;
      page += weights[row + Column.Page];
      inner += weights[row + Column.Inner];
      correction += weights[row + column];
    }
    const scale = weightStep * dampen(tokenStops[box] - tokenStarts[box]);
    scores.pageMarkup[box] = (page + share * correction) * scale;
    scores.innerMarkup[box] = inner * scale;
  }
  outline.sumDown(scores.pageMarkup);
  outline.sumDown(scores.innerMarkup);
}

function weighWords(
  { blocks, wordHashes }: Outline,
  { vocabulary, weights }: Lexicon,
  { column, share }: Correction,
  scores: LinearScores,
): void {
  let start = 0;
  for (let index = 0; index < blocks.length; index++) {
    const stop = blocks[index].wordsStop;
    const form = vocabulary.rowOf(formToken(blocks[index])) * wordWidth;
    const opening = stop > start ? vocabulary.rowOf(openingToken(wordHashes[start])) * wordWidth : 0;
    let page = weights[opening + Column.Page];
    let inner = weights[opening + Column.Inner];
    let correction = weights[opening + column];
    for (let at = start; at < stop; at++) {
      const row = vocabulary.rowOf(wordHashes[at]) * wordWidth;
      page += weights[row + Column.Page];
      inner += weights[row + Column.Inner];
      correction += weights[row + column];
    }
    const scale = dampen(stop - start + 1);
    const formWeight = weights[form + Column.Page] + share * weights[form + column];
    scores.pageWords[index] = ((page + share * correction) * scale + formWeight) * weightStep;
    scores.innerWords[index] = (inner * scale + weights[form + Column.Inner]) * weightStep;
    start = stop;
  }
}

/** Many tokens together say more than one, but not in proportion. */
export function dampen(tokenCount: number): number {
  return 1 / Math.sqrt(tokenCount || 1);
}
