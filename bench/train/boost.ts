import { type Forest, sigmoid } from '../../libs/extract/src/select/forest.js';
import { seededRandom, shuffled } from './random.js';

const binCount = 64;
/** The extractor walks several trees at a time, so this is a multiple of four. */
const trees = 144;
const depth = 6;
const rate = 0.14;
/** The share of the features that each tree may use. */
const featureShare = 0.5;
/** About how many rows each tree sees. */
const sampleSize = 20_000;
/** These two are in units of weight, where a page weighs about 1. */
const smoothing = 0.3;
const minLeafWeight = 0.1;

/** Rows of features, each value replaced by its quantile. */
export class Dataset {
  readonly cuts: Float32Array[];
  readonly bins: Uint8Array;

  constructor(
    values: Float32Array,
    readonly width: number,
    readonly targets: Float32Array,
    readonly weights: Float32Array,
  ) {
    const rows = targets.length;
    const stride = Math.ceil(rows / 20_000);
    this.cuts = Array.from({ length: width }, (_, feature) => {
      const sample = Float32Array.from(
        { length: Math.floor(rows / stride) },
        (_, at) => values[at * stride * width + feature],
      ).sort();
      const quantiles = Array.from(
        { length: binCount - 1 },
        (_, bin) => sample[Math.floor(((bin + 0.5) * sample.length) / (binCount - 1))],
      );
      return Float32Array.from(new Set([sample[0], ...quantiles.slice(1)]));
    });
    const padded = new Float32Array(width * binCount).fill(Number.POSITIVE_INFINITY);
    for (const [feature, cuts] of this.cuts.entries()) padded.set(cuts, feature * binCount);
    this.bins = new Uint8Array(rows * width);
    for (let at = 0; at < this.bins.length; at += width) {
      for (let feature = 0; feature < width; feature++) {
        const value = values[at + feature];
        let bin = 0;
        for (let step = binCount / 2; step >= 1; step >>= 1)
          bin += step * +(value > padded[feature * binCount + bin + step - 1]);
        this.bins[at + feature] = bin;
      }
    }
  }
}

/** Grows one tree on sampled rows, from histograms of their gradients. */
class TreeGrower {
  readonly features: Uint8Array;
  readonly splitBins: Uint8Array;
  readonly leaves: Float32Array;

  constructor(
    private readonly data: Dataset,
    private readonly random: () => number,
    private readonly candidates: Int32Array,
    /** A gradient and a curvature for each row. */
    private readonly slopes: Float32Array,
    rows: Int32Array,
  ) {
    const width = 1 << depth;
    this.features = new Uint8Array(width);
    this.splitBins = new Uint8Array(width).fill(binCount);
    this.leaves = new Float32Array(width);
    this.grow(1, rows, this.histogramOf(rows));
  }

  private histogramOf(rows: Int32Array): Float64Array {
    const { candidates, slopes } = this;
    const { bins, width } = this.data;
    const histogram = new Float64Array(candidates.length * binCount * 2);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const gradient = slopes[2 * row];
      const curvature = slopes[2 * row + 1];
      const base = row * width;
      for (let candidate = 0; candidate < candidates.length; candidate++) {
        const at = (candidate * binCount + bins[base + candidates[candidate]]) * 2;
        histogram[at] += gradient;
        histogram[at + 1] += curvature;
      }
    }
    return histogram;
  }

  private grow(node: number, rows: Int32Array, histogram: Float64Array): void {
    const width = this.leaves.length;
    let gradient = 0;
    let curvature = 0;
    for (let bin = 0; bin < binCount; bin++) {
      gradient += histogram[2 * bin];
      curvature += histogram[2 * bin + 1];
    }
    let best = { gain: (gradient * gradient) / (curvature + smoothing), candidate: -1, bin: 0 };
    for (let candidate = 0; node < width && candidate < this.candidates.length; candidate++) {
      // One cut at random for each feature, not the best one: labels err by whole pages, and the best cut fits that.
      const cut = Math.floor(this.random() * this.data.cuts[this.candidates[candidate]].length);
      let leftGradient = 0;
      let left = 0;
      for (let bin = 0; bin <= cut; bin++) {
        leftGradient += histogram[(candidate * binCount + bin) * 2];
        left += histogram[(candidate * binCount + bin) * 2 + 1];
      }
      if (left < minLeafWeight || curvature - left < minLeafWeight) continue;
      const gain =
        leftGradient ** 2 / (left + smoothing) + (gradient - leftGradient) ** 2 / (curvature - left + smoothing);
      if (gain > best.gain) best = { gain, candidate, bin: cut };
    }
    if (best.candidate < 0) {
      // Below a split that is not made, every row goes left.
      let leaf = node;
      while (leaf < width) leaf *= 2;
      this.leaves[leaf - width] = (-rate * gradient) / (curvature + smoothing);
      return;
    }
    this.features[node] = this.candidates[best.candidate];
    this.splitBins[node] = best.bin;
    const sides = this.partition(rows, this.features[node], best.bin);
    const smaller = sides[0].length < sides[1].length ? 0 : 1;
    const smallerHistogram = this.histogramOf(sides[smaller]);
    for (let at = 0; at < histogram.length; at++) histogram[at] -= smallerHistogram[at];
    this.grow(2 * node + smaller, sides[smaller], smallerHistogram);
    this.grow(2 * node + 1 - smaller, sides[1 - smaller], histogram);
  }

  private partition(rows: Int32Array, feature: number, bin: number): [Int32Array, Int32Array] {
    const { bins, width } = this.data;
    let left = 0;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      if (bins[row * width + feature] > bin) continue;
      rows[index] = rows[left];
      rows[left++] = row;
    }
    return [rows.subarray(0, left), rows.subarray(left)];
  }
}

/** Gradient boosting for the logistic loss. Each tree sees a sample that favours the rows with the most to teach. */
export function boost(data: Dataset): Forest {
  const { bins, width, targets, weights } = data;
  const treeWidth = 1 << depth;
  const random = seededRandom(2);
  const forest: Forest = {
    depth,
    features: new Uint8Array(trees * treeWidth),
    thresholds: new Float32Array(trees * treeWidth),
    leaves: new Float32Array(trees * treeWidth),
  };
  const logOdds = new Float32Array(targets.length);
  const slopes = new Float32Array(2 * targets.length);
  const priorities = new Float32Array(targets.length);
  const sample = new Int32Array(targets.length);
  for (let tree = 0; tree < trees; tree++) {
    let totalPriority = 0;
    for (let row = 0; row < targets.length; row++) {
      const chance = sigmoid(logOdds[row]);
      slopes[2 * row] = weights[row] * (chance - targets[row]);
      slopes[2 * row + 1] = weights[row] * chance * (1 - chance);
      priorities[row] = Math.abs(slopes[2 * row]) + slopes[2 * row + 1];
      totalPriority += priorities[row];
    }
    let sampled = 0;
    for (let row = 0; row < targets.length; row++) {
      const share = Math.min(1, (priorities[row] * sampleSize) / totalPriority);
      if (random() >= share) continue;
      slopes[2 * row] /= share;
      slopes[2 * row + 1] /= share;
      sample[sampled++] = row;
    }
    const candidates = Int32Array.from(shuffled([...data.cuts.keys()], random).slice(0, width * featureShare)).sort();
    const { features, splitBins, leaves } = new TreeGrower(
      data,
      random,
      candidates,
      slopes,
      sample.subarray(0, sampled),
    );
    for (let row = 0; row < targets.length; row++) {
      const base = row * width;
      let node = 1;
      while (node < treeWidth) node = 2 * node + +(bins[base + features[node]] > splitBins[node]);
      logOdds[row] += leaves[node - treeWidth];
    }
    forest.features.set(features, tree * treeWidth);
    forest.leaves.set(leaves, tree * treeWidth);
    for (let node = 1; node < treeWidth; node++) {
      forest.thresholds[tree * treeWidth + node] =
        data.cuts[features[node]][splitBins[node]] ?? Number.POSITIVE_INFINITY;
    }
  }
  return forest;
}
