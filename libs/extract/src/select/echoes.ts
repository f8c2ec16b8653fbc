import type { Outline } from './outline.js';
import { Mark } from './page-hints.js';

/** A description is often a text's first lines, cut short. */
const minDescriptionMatch = 0.6;

/** How far each block echoes what the page says it is about, from 0 to 1. */
export class Echoes {
  readonly ofTitle: Float32Array;
  readonly ofDescription: Float32Array;
  /** The block that the description was taken from, or -1. */
  readonly described: number = -1;

  constructor({ arena, blocks, hints, root, wordHashes }: Outline) {
    const { titleWords, descriptionWords } = hints;
    this.ofTitle = arena.floats(root);
    this.ofDescription = arena.floats(root);
    let best = minDescriptionMatch;
    for (let block = 0, at = 0; block < root; block++) {
      const { wordsStop } = blocks[block];
      const words = wordsStop - at;
      let marks = 0;
      while (at < wordsStop) marks += hints.marksOf(wordHashes[at++]);
      this.ofTitle[block] = overlap(marks % Mark.Description, words, titleWords);
      this.ofDescription[block] = overlap((marks / Mark.Description) | 0, words, descriptionWords);
      if (this.ofDescription[block] <= best) continue;
      best = this.ofDescription[block];
      this.described = block;
    }
  }
}

function overlap(shared: number, words: number, otherWords: number): number {
  return (2 * Math.min(shared, otherWords)) / (words + otherWords + 0.01);
}
