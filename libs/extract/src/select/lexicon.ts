/** Weights are stored as bytes, in steps of this size. */
export const weightStep: number = 1 / 32;

const slotBits = 15;

/** Tokens for tags and forms are consecutive numbers, so they are scrambled. No two tokens scramble alike. */
function scramble(hash: number): number {
  return Math.imul(hash, 0x9e3779b1);
}

function slotOf(hash: number): number {
  return scramble(hash) >>> (32 - slotBits);
}

/** The tokens that a vocabulary can hold: of those that want one slot, the first. */
export function withoutCollisions(hashes: number[]): number[] {
  const taken = new Uint8Array(1 << slotBits);
  return hashes.filter((hash) => {
    const isFree = taken[slotOf(hash)] === 0;
    taken[slotOf(hash)] = 1;
    return isFree;
  });
}

/**
 * Finds known tokens' rows. Unknown tokens get row 0, whose weights are all zero. Each token has one slot, so a look-up
 * has no branch to mispredict, and many wait for memory at once.
 */
export class Vocabulary {
  /** The bits of a scrambled token that its slot does not tell, and below them its row. */
  private readonly slots = new Int32Array(1 << slotBits);

  constructor(readonly hashes: Int32Array) {
    for (let row = hashes.length; row > 0; row--)
      this.slots[slotOf(hashes[row - 1])] = (scramble(hashes[row - 1]) << slotBits) | row;
  }

  /** Replaces each token by its row. */
  lookUp(tokens: Int32Array): Int32Array {
    const { slots } = this;
    for (let at = 0; at < tokens.length; at++) {
      const row = slots[slotOf(tokens[at])] ^ (scramble(tokens[at]) << slotBits);
      tokens[at] = row & (((row >>> slotBits) - 1) >> 31);
    }
    return tokens;
  }
}

/** Linear models over hashed tokens: a row of weights for each token, one weight a model. */
export interface Lexicon {
  vocabulary: Vocabulary;
  weights: Int8Array;
}
