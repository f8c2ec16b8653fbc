import { Features } from './features.js';
import { type Forest, predict, sigmoid } from './forest.js';
import { type Lexicons, linearScoresOf, pageTypes } from './linear.js';
import type { Outline } from './outline.js';
import type { Series } from './series.js';

/** Linear models make a first guess. The forest revises it, seeing the guesses for the whole page. */
export interface Model extends Lexicons {
  forest: Forest;
}

/** Blocks with a lower guess than this are ruled out by it, and the forest is not trained on them. */
export const minGuess = 0.005;

export interface Prediction {
  /** Each block's chance of being content. */
  chances: Float32Array;
  /** The block that repeats the page's title, or -1. */
  headline: number;
  /** By block, the first block with the same words. */
  textGroups: Int32Array;
  /** By the first block with a text, how many have it. */
  textSizes: Int32Array;
  series: Series;
  /** By block, the log-odds that its words give it among the blocks of a text. */
  wordScores: Float32Array;
  /** The likeliest type of page. */
  type: (typeof pageTypes)[number];
  /** The log-odds that the page is documentation. */
  manualOdds: number;
}

/** The guess below which the forest is not asked. The less content the guesses find, the less they are trusted. */
function cutoffOf(guessedChars: number): number {
  if (guessedChars < 500) return 0;
  return guessedChars < 2000 ? minGuess : 20 * minGuess;
}

export function predictBlocks(outline: Outline, model: Model): Prediction {
  const scores = linearScoresOf(outline, model);
  const features = new Features(outline, scores);
  const chances = outline.arena.floats(outline.root);
  chances.set(features.guesses);
  const cutoff = cutoffOf(features.contextFeatures.total);
  for (let block = 0; block < chances.length; block++) {
    if (chances[block] < cutoff) continue;
    chances[block] = sigmoid(predict(model.forest, features.rowOf(block)));
  }
  const { headline, textGroups, textSizes, series } = features.blockFeatures;
  return {
    chances,
    headline,
    textGroups,
    textSizes,
    series,
    wordScores: scores.innerWords,
    type: pageTypes[scores.types.indexOf(Math.max(...scores.types))],
    manualOdds: scores.types[pageTypes.indexOf('documentation')],
  };
}
