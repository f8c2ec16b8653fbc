import { Inside } from './block.js';
import type { Prediction } from './model.js';
import { Name } from './names.js';
import { Count, type Outline } from './outline.js';
import { Ending } from './text.js';
import { thresholdOf } from './threshold.js';

const footerThreshold = 0.7;
const chromeContexts = Inside.Nav | Inside.Aside | Inside.Footer | Inside.Form;

/** The blocks to keep: at first the model's choice, which the rules of structure then amend. */
export class Choice {
  readonly kept: Uint8Array;
  /** Captions that are only a credit. They go, and their pictures stay. */
  readonly credits: number[] = [];
  readonly chances: Float32Array;
  /** The block that repeats the page's title, or -1. */
  readonly headline: number;
  /** Whether a tool wrote the page from a source document, with nothing mixed into its body. */
  readonly isGenerated: boolean;
  readonly isManual: boolean;
  private readonly lastLikely: number;
  /** By box: 1 where its name says clutter, -1 where it does not, 0 until asked. */
  private readonly clutterNamed: Int32Array;

  constructor(
    readonly outline: Outline,
    readonly prediction: Prediction,
  ) {
    this.chances = prediction.chances;
    this.headline = prediction.headline;
    const { hints, relativeLinkShare } = outline;
    this.isGenerated = hints.isGeneratedManual || (relativeLinkShare > 0.5 && prediction.manualOdds > -2);
    this.isManual = this.isGenerated || prediction.manualOdds > 0;
    this.clutterNamed = outline.arena.integers(outline.size);
    this.kept = new Uint8Array(outline.root);
    const threshold = thresholdOf(outline, prediction);
    for (let block = 0; block < outline.root; block++) {
      // However little else a page has, its footer is no stand-in for content.
      const isFooter = (outline.blocks[block].context & Inside.Footer) !== 0;
      this.kept[block] = +(this.chances[block] >= (isFooter ? footerThreshold : threshold));
    }
    this.lastLikely = this.kept.lastIndexOf(1);
  }

  set(box: number, isKept: boolean): void {
    this.kept.fill(+isKept, this.outline.firstBlocks[box], this.outline.blockAfter(box));
  }

  /** By box, the characters kept at this moment. */
  keptChars(): Float32Array {
    const { outline, kept } = this;
    const chars = outline.arena.floats(outline.size);
    for (let block = 0; block < outline.root; block++) if (kept[block]) chars[block] = outline.blocks[block].chars;
    return outline.sumUp(chars);
  }

  /** Whether the markup between a block and a box around it calls the block navigation, advertising or the like. */
  isClutter(block: number, within: number, allowedContexts = 0): boolean {
    const { outline } = this;
    const { blocks, parents, root } = outline;
    const { context } = blocks[block];
    if (this.isButton(block)) return true;
    const shared = blocks[outline.firstBlocks[within]].context & blocks[outline.blockAfter(within) - 1].context;
    if (context & chromeContexts & ~shared & ~allowedContexts) return true;
    for (let box = block; box !== within && box !== root; box = parents[box]) {
      this.clutterNamed[box] ||= this.hasClutterName(box) ? 1 : -1;
      if (this.clutterNamed[box] > 0) return true;
    }
    return false;
  }

  /** Whether a block says what every entry of a series says, as "Add to cart" and "Reply" do. */
  isTemplateText(block: number): boolean {
    const { textGroups, textSizes } = this.prediction;
    return textSizes[textGroups[block]] >= 3 && this.outline.blocks[block].chars < 60;
  }

  /** A button that is a heading or a question is no mere control: it opens a section of an accordion. */
  isButton(block: number): boolean {
    const { context, buttonChars, chars, ending } = this.outline.blocks[block];
    return buttonChars === chars && !(context & Inside.Heading) && ending !== Ending.Question;
  }

  /** Whether a block is in a note or a warning, which may well be an `aside`. */
  isCallout(block: number, within: number): boolean {
    return this.isInNamed(block, within, Name.Callout) && !this.isClutter(block, within, Inside.Aside);
  }

  isCaption(block: number, within: number): boolean {
    return (this.outline.blocks[block].context & Inside.Figure) !== 0 || this.isInNamed(block, within, Name.Caption);
  }

  private isInNamed(block: number, within: number, name: Name): boolean {
    const { outline } = this;
    for (let box = block; box !== within && box !== outline.root; box = outline.parents[box])
      if (outline.isNamed(box, name)) return true;
    return false;
  }

  private hasClutterName(box: number): boolean {
    const { outline } = this;
    // A section's id is made from its heading, which may use any word.
    const isHeaded = outline.count(outline.firstBlocks[box], Count.Headings) > 0;
    const isInBody = outline.firstBlocks[box] <= this.lastLikely;
    if (isInBody && this.isGenerated && (isHeaded || outline.count(box, Count.Prose) > 0)) return false;
    if (isHeaded && (isInBody || this.isManual) && outline.isSection(box)) return false;
    return outline.isNamed(box, Name.Clutter);
  }
}
