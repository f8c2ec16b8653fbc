import type { BlockFeatures } from './block-features.js';
import { Feature } from './feature-names.js';
import type { LinearScores } from './linear.js';
import { Count, type Outline } from './outline.js';

/**
 * The features of a block that come from an earlier guess at every block: how its neighbours, its boxes, its section
 * and its twins fared, and where it lies beside the core, the one box that best matches the guess.
 */
export class ContextFeatures {
  private readonly core: number;
  /** By box, the characters expected to be content. */
  private readonly masses: Float32Array;
  /** The characters expected to be content on the whole page. */
  readonly total: number;
  /** By box, the box at or around it whose parent is the core or holds the core. */
  private readonly branches: Int32Array;
  private readonly shapeMasses: Float32Array;
  private readonly shapeChars: Float32Array;
  private readonly kinMasses: Float32Array;
  private readonly kinChars: Float32Array;
  private readonly sectionMasses: Float32Array;
  private readonly sectionChars: Float32Array;
  private readonly massBefore: Float32Array;
  /** By block, moving averages of the guesses before it and after it. */
  private readonly trailing: Float32Array;
  private readonly leading: Float32Array;
  private readonly seriesMasses: Float32Array;
  /** By block: between the centre of the content and it, the longest run of unlikely blocks. */
  private readonly gaps: Float32Array;
  private meanPageMarkup = 0;
  private meanInnerMarkup = 0;
  private mainShapeMass = 1;

  constructor(
    private readonly outline: Outline,
    private readonly scores: LinearScores,
    private readonly blockFeatures: BlockFeatures,
    private readonly chances: Float32Array,
  ) {
    const { arena, root, size, blocks } = outline;
    const floatColumns = arena.floats(size + 9 * (root + 1));
    const column = (index: number): Float32Array =>
      floatColumns.subarray(size + index * (root + 1), size + (index + 1) * (root + 1));
    this.masses = floatColumns.subarray(0, size);
    this.shapeMasses = column(0);
    this.shapeChars = column(1);
    this.sectionMasses = column(2);
    this.sectionChars = column(3);
    this.massBefore = column(4);
    this.trailing = column(5);
    this.leading = column(6);
    this.kinMasses = column(7);
    this.kinChars = column(8);
    this.branches = arena.integers(size);

    for (let block = 0; block < root; block++) this.masses[block] = chances[block] * blocks[block].chars;
    this.total = outline.sumUp(this.masses)[root] + 1e-3;
    this.sweep(0, 1, this.trailing);
    this.sweep(root - 1, -1, this.leading);
    this.sumGroups();

    this.seriesMasses = arena.floats(size);
    for (let box = root + 1; box < size; box++) this.seriesMasses[blockFeatures.series.groups[box]] += this.masses[box];
    this.gaps = arena.floats(root);
    let centre = 0;
    while (centre < root - 1 && this.massBefore[centre + 1] < this.total * 0.3) centre++;
    this.sweepFromCentre(centre, -1);
    this.sweepFromCentre(centre, 1);
    this.core = root;
    for (let box = root + 1; box < size; box++) if (this.fit(box) > this.fit(this.core)) this.core = box;
    this.findBranches();
  }

  write(index: number, row: Float32Array): void {
    const { outline, chances, masses, total, core, scores, blockFeatures } = this;
    const { parents, root } = outline;
    const perTotal = 1 / total;
    row[Feature.Guess] = chances[index];
    row[Feature.PreviousGuess] = index > 0 ? chances[index - 1] : 0;
    row[Feature.NextGuess] = index + 1 < root ? chances[index + 1] : 0;
    row[Feature.MeanGuessAfter] = this.leading[index];
    row[Feature.LowerMeanGuess] = Math.min(this.trailing[index], this.leading[index]);
    row[Feature.MassShareBefore] = this.massBefore[index] * perTotal;

    const parent = parents[index];
    const outer = parents[parent];
    row[Feature.ParentGuess] = masses[parent] / outline.count(parent, Count.Chars);
    row[Feature.GrandparentMassShare] = masses[outer] * perTotal;
    const branch = this.branches[index];
    const branchChars = outline.count(branch, Count.Chars);
    row[Feature.BranchGuess] = masses[branch] / branchChars;
    row[Feature.BranchMassShare] = masses[branch] * perTotal;
    row[Feature.BranchBlocks] = outline.count(branch, Count.Blocks);
    row[Feature.BranchLinkShare] = outline.count(branch, Count.LinkChars) / branchChars;
    row[Feature.BranchPageMarkup] = scores.pageMarkup[branch] - scores.pageMarkup[parents[branch]];
    row[Feature.BranchParentFit] = this.fit(parents[branch]) / this.fit(core);
    row[Feature.BlocksFromCore] =
      index < outline.firstBlocks[core]
        ? index - outline.firstBlocks[core]
        : Math.max(0, index + 1 - outline.blockAfter(core));
    row[Feature.CoreFit] = this.fit(core);
    row[Feature.MassShareFromHeadline] =
      blockFeatures.headline < 0 ? -1 : (this.massBefore[index] - this.massBefore[blockFeatures.headline]) * perTotal;

    const shape = blockFeatures.series.groups[index];
    row[Feature.TwinsGuess] = this.shapeMasses[shape] / this.shapeChars[shape];
    row[Feature.TwinsShareOfLargest] = this.shapeMasses[shape] / this.mainShapeMass;
    row[Feature.TwinsCharsShare] = this.shapeChars[shape] * perTotal;
    row[Feature.LargestTwinsMassShare] = this.mainShapeMass * perTotal;
    const kin = blockFeatures.series.kin[index];
    row[Feature.KinGuess] = this.kinMasses[kin] / this.kinChars[kin];
    row[Feature.KinMassShare] = this.kinMasses[kin] * perTotal;
    const section = blockFeatures.headings[index] + 1;
    row[Feature.SectionGuess] = this.sectionMasses[section] / this.sectionChars[section];
    row[Feature.RelativePageMarkup] = scores.pageMarkup[index] - this.meanPageMarkup;
    row[Feature.RelativeInnerMarkup] = scores.innerMarkup[index] - this.meanInnerMarkup;
    const item = blockFeatures.series.items[parents[index]];
    const series = blockFeatures.series.groups[item];
    row[Feature.SeriesMassShare] = item === root ? -1 : this.seriesMasses[series] * perTotal;
    row[Feature.HeadlineBoxMassShare] = masses[blockFeatures.headlineBoxes[parents[index]]] * perTotal;
    row[Feature.LongestGapFromCentre] = this.gaps[index];
    row[Feature.PageMass] = total;
  }

  /** The F1 expected of keeping just this box. */
  private fit(box: number): number {
    return (2 * this.masses[box] + 1e-6) / (this.outline.count(box, Count.Chars) + this.total);
  }

  private sweep(first: number, step: number, averages: Float32Array): void {
    const { outline, chances } = this;
    let average = 0;
    for (let block = first; block >= 0 && block < outline.root; block += step) {
      averages[block] = average;
      const { chars } = outline.blocks[block];
      average += ((chances[block] - average) * (chars + 20)) / (chars + 300);
    }
  }

  private sweepFromCentre(centre: number, step: number): void {
    let gap = 0;
    let run = 0;
    for (let block = centre; block >= 0 && block < this.outline.root; block += step) {
      this.gaps[block] = gap;
      run = this.chances[block] > 0.5 ? 0 : run + 1;
      gap = Math.max(gap, run);
    }
  }

  private findBranches(): void {
    const { branches } = this;
    const { root, size, parents } = this.outline;
    const onTrunk = -1;
    for (let box = this.core; box !== root; box = parents[box]) branches[box] = onTrunk;
    branches[root] = onTrunk;
    // The larger boxes first, then round to the blocks, so that parents come before children.
    for (let step = 1; step < size; step++) {
      const box = (root + step) % size;
      const outer = branches[parents[box]];
      if (branches[box] !== onTrunk) branches[box] = outer === onTrunk ? box : outer;
    }
  }

  private sumGroups(): void {
    const { outline, masses, blockFeatures, scores } = this;
    for (let block = 0; block < outline.root; block++) {
      const mass = masses[block];
      const { chars } = outline.blocks[block];
      const shape = blockFeatures.series.groups[block];
      const section = blockFeatures.headings[block] + 1;
      this.shapeMasses[shape] += mass;
      this.shapeChars[shape] += chars;
      const kin = blockFeatures.series.kin[block];
      this.kinMasses[kin] += mass;
      this.kinChars[kin] += chars;
      this.sectionMasses[section] += mass;
      this.sectionChars[section] += chars;
      this.massBefore[block + 1] = this.massBefore[block] + mass;
      this.mainShapeMass = Math.max(this.mainShapeMass, this.shapeMasses[shape]);
      this.meanPageMarkup += (mass * scores.pageMarkup[block]) / this.total;
      this.meanInnerMarkup += (mass * scores.innerMarkup[block]) / this.total;
    }
  }
}
