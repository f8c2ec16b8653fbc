/**
 * Boosted trees, all complete and of one depth, laid out flat so that a walk needs no branch: the children of split
 * `n` are `2n` and `2n + 1`, and each tree takes `2 ** depth` entries of each array.
 */
export interface Forest {
  depth: number;
  features: Uint8Array;
  thresholds: Float32Array;
  leaves: Float32Array;
}

/** Trees are summed until the log-odds pass these: past them, the rest would not change what is kept. */
const surelyNot = -3;
const surely = 2.5;
/** Late trees move the sum little, so by the last tree the bounds have shrunk by this share. */
const narrowing = 0.3;

function isOpen(logOdds: number, shareWalked: number): boolean {
  const scale = 1 - narrowing * shareWalked;
  return logOdds > surelyNot * scale && logOdds < surely * scale;
}

/** The log-odds that a forest gives a row of features. */
export function predict({ depth, features, thresholds, leaves }: Forest, row: Float32Array): number {
  const width = 1 << depth;
  const perLeaf = 1 / leaves.length;
  let sum = 0;
  // Four trees at a time, because each step of a walk waits on the one before.
  for (let a = 0; a < leaves.length && isOpen(sum, a * perLeaf); a += 4 * width) {
    const b = a + width;
    const c = b + width;
    const d = c + width;
    let inA = 1;
    let inB = 1;
    let inC = 1;
    let inD = 1;
    // `|` adds here, with no check for overflow.
    for (let level = 0; level < depth; level++) {
      inA = (inA << 1) | +(row[features[a | inA]] > thresholds[a | inA]);
      inB = (inB << 1) | +(row[features[b | inB]] > thresholds[b | inB]);
      inC = (inC << 1) | +(row[features[c | inC]] > thresholds[c | inC]);
      inD = (inD << 1) | +(row[features[d | inD]] > thresholds[d | inD]);
    }
    sum += leaves[a + inA - width] + leaves[b + inB - width] + leaves[c + inC - width] + leaves[d + inD - width];
  }
  return sum;
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
