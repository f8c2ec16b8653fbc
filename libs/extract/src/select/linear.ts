import { isHeading } from '../scan/tags.js';
import type { Arena } from './arena.js';
import type { Block } from './block.js';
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
function formToken(block: Block): number {
  const length = 32 - Math.clz32(block.chars);
  return (
    0x1000 +
    length * 32 +
    block.ending * 4 +
    (block.linkChars * 2 > block.chars ? 2 : 0) +
    (isHeading(block.tag) ? 1 : 0)
  );
}

/** Each block's form, its opening word and its words, one block after another. */
export function wordTokensOf({ arena, blocks, wordHashes }: Outline): Int32Array {
  const tokens = arena.integers((blocks.at(-1)?.wordsStop ?? 0) + 2 * blocks.length);
  for (let index = 0, word = 0, at = 0; index < blocks.length; index++) {
    const { wordsStop } = blocks[index];
    tokens[at++] = formToken(blocks[index]);
    tokens[at++] = wordsStop > word ? ~wordHashes[word] : 0;
    while (word < wordsStop) tokens[at++] = wordHashes[word++];
  }
  return tokens;
}

/** The runs' tokens, then those of the whole page. */
export function markupTokensOf({ arena, runs: { tokens }, hints }: Outline): Int32Array {
  const all = arena.integers(tokens.length + hints.tokens.length);
  all.set(tokens.values.subarray(0, tokens.length));
  all.set(hints.tokens.values.subarray(0, hints.tokens.length), tokens.length);
  return all;
}

export function linearScoresOf(outline: Outline, { markup, words }: Lexicons): LinearScores {
  const { arena, size, root } = outline;
  const storage = arena.floats(2 * size + 2 * root + typeCount);
  const scores: LinearScores = {
    pageMarkup: storage.subarray(0, size),
    innerMarkup: storage.subarray(size, 2 * size),
    pageWords: storage.subarray(2 * size, 2 * size + root),
    innerWords: storage.subarray(2 * size + root, 2 * size + 2 * root),
    types: storage.subarray(2 * size + 2 * root),
  };
  const rows = markup.vocabulary.lookUp(markupTokensOf(outline));
  const correction = voteOnType(arena, rows, markup, scores.types);
  weighMarkup(outline, rows, markup.weights, correction, scores);
  weighWords(outline, words.vocabulary.lookUp(wordTokensOf(outline)), words.weights, correction, scores);
  return scores;
}

/** Each known token's row, once. Whether a row is new cannot be predicted, so it is counted and not branched on. */
export function distinctRowsOf(arena: Arena, rows: Int32Array, lastRow: number): Int32Array {
  const seen = arena.integers((lastRow >> 5) + 1);
  const distinct = arena.integers(rows.length);
  seen[0] = 1;
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    const bits = seen[row >> 5];
    seen[row >> 5] = bits | (1 << row);
    distinct[count] = row;
    count += (~bits >> row) & 1;
  }
  return distinct.subarray(0, count);
}

/** The column of the likeliest type of page, and how likely it is. */
interface Correction {
  column: number;
  share: number;
}

function voteOnType(arena: Arena, rows: Int32Array, { vocabulary, weights }: Lexicon, votes: Float32Array): Correction {
  const voters = distinctRowsOf(arena, rows, vocabulary.hashes.length);
  for (let type = 0; type < typeCount; type++) {
    let sum = 0;
    for (let at = 0; at < voters.length; at++) sum += weights[voters[at] * markupWidth + Column.Votes + type];
    votes[type] = sum;
  }
  let best = 0;
  let total = 0;
  for (let type = 0; type < typeCount; type++) {
    votes[type] *= weightStep * dampen(voters.length);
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
  const { arena, runs, size, ownRuns, elementRuns, runStarts, runStops } = outline;
  const bounds = runs.bounds.values;
  // By run: its two scores, and its length.
  const sums = arena.floats(3 * runs.count);
  for (let run = 1; run < runs.count; run++) {
    let page = 0;
    let inner = 0;
    let correction = 0;
    for (let at = bounds[run], stop = bounds[run + 1]; at < stop; at++) {
      const row = rows[at] * markupWidth;
      page += weights[row + Column.Page];
      inner += weights[row + Column.Inner];
      correction += weights[row + column];
    }
    sums[3 * run] = page + share * correction;
    sums[3 * run + 1] = inner;
    sums[3 * run + 2] = bounds[run + 1] - bounds[run];
  }
  for (let box = 0; box < size; box++) {
    const own = 3 * ownRuns[box];
    let page = sums[own];
    let inner = sums[own + 1];
    let length = sums[own + 2];
    for (let at = runStarts[box]; at < runStops[box]; at++) {
      const run = 3 * elementRuns[at];
      page += sums[run];
      inner += sums[run + 1];
      length += sums[run + 2];
    }
    const scale = weightStep * dampen(length);
    scores.pageMarkup[box] = page * scale;
    scores.innerMarkup[box] = inner * scale;
  }
  outline.sumDown(scores.pageMarkup);
  outline.sumDown(scores.innerMarkup);
}

function weighWords(
  { blocks }: Outline,
  rows: Int32Array,
  weights: Int8Array,
  { column, share }: Correction,
  scores: LinearScores,
): void {
  let start = 0;
  for (let index = 0; index < blocks.length; index++) {
    const stop = blocks[index].wordsStop + 2 * (index + 1);
    const form = rows[start++] * wordWidth;
    let page = 0;
    let inner = 0;
    let correction = 0;
    for (let at = start; at < stop; at++) {
      const row = rows[at] * wordWidth;
      page += weights[row + Column.Page];
      inner += weights[row + Column.Inner];
      correction += weights[row + column];
    }
    const scale = dampen(stop - start);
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
