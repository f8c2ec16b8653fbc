import { BlockFeatures } from './block-features.js';
import { ContextFeatures } from './context-features.js';
import { featureCount } from './feature-names.js';
import { sigmoid } from './forest.js';
import type { LinearScores } from './linear.js';
import type { Outline } from './outline.js';

/** The rows that the forest reads, in the trainer and in the extractor alike. */
export class Features {
  readonly blockFeatures: BlockFeatures;
  /** Each block's chance of being content, by the linear models alone. */
  readonly guesses: Float32Array;
  private readonly row: Float32Array;
  readonly contextFeatures: ContextFeatures;

  constructor(outline: Outline, scores: LinearScores) {
    this.blockFeatures = new BlockFeatures(outline, scores);
    this.row = outline.arena.floats(featureCount);
    this.blockFeatures.writePage(this.row);
    this.guesses = outline.arena.floats(outline.root);
    for (let block = 0; block < outline.root; block++) {
      // The two models partly know the same things, so their plain sum would be too sure.
      this.guesses[block] = sigmoid(0.7 * (scores.pageMarkup[block] + scores.pageWords[block]));
    }
    this.contextFeatures = new ContextFeatures(outline, scores, this.blockFeatures, this.guesses);
  }

  /** The row is used again by the next call. */
  rowOf(block: number): Float32Array {
    const { row } = this;
    this.blockFeatures.write(block, row);
    this.contextFeatures.write(block, row);
    return row;
  }
}
