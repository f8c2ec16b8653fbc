import { Inside } from './blocks.js';
import type { Prediction } from './model.js';
import { clutterNames, isNamed } from './names.js';
import { Count, type Outline } from './outline.js';
import { Ending } from './text.js';
import { thresholdOf } from './threshold.js';

const chromeContexts = Inside.Nav | Inside.Aside | Inside.Footer | Inside.Form;

/** The blocks to keep: at first the model's choice, which the rules of structure then amend. */
export class Choice {
  readonly kept: Uint8Array;
  /** Figures whose pictures are kept without their text, which the model is sure is no content: a credit, mostly. */
  readonly uncaptioned: number[] = [];
  readonly chances: Float32Array;
  /** The block that repeats the page's title, or -1. */
  readonly headline: number;
  readonly isManual: boolean;
  private readonly lastLikely: number;
  /** By box: 1 where its name says clutter, -1 where it does not, 0 until asked. */
  private readonly clutterNamed: Int8Array;

  constructor(
    readonly outline: Outline,
    readonly prediction: Prediction,
  ) {
    this.chances = prediction.chances;
    this.headline = prediction.headline;
    this.isManual = outline.hints.isGeneratedManual || prediction.manualOdds > 0;
    this.clutterNamed = new Int8Array(outline.size);
    this.kept = new Uint8Array(outline.root);
    const threshold = thresholdOf(outline, this.chances);
    for (let block = 0; block < outline.root; block++) {
      // However little else a page has, its footer is no stand-in for content.
      this.kept[block] = +(this.chances[block] >= (outline.blocks[block].context & Inside.Footer ? 0.5 : threshold));
    }
    this.lastLikely = this.kept.lastIndexOf(1);
  }

  set(box: number, isKept: boolean): void {
    this.kept.fill(+isKept, this.outline.firstBlocks[box], this.outline.blockAfter(box));
  }

  /** By box, the characters kept at this moment. */
  keptChars(): Float32Array {
    const { outline, kept } = this;
    const chars = new Float32Array(outline.size);
    for (let block = 0; block < outline.root; block++) if (kept[block]) chars[block] = outline.blocks[block].chars;
    return outline.sumUp(chars);
  }

  /** Whether the markup between a block and a box around it calls the block navigation, advertising or the like. */
  isClutter(block: number, within: number, allowedContexts = 0): boolean {
    const { outline } = this;
    const { blocks, parents, root } = outline;
    const { context, buttonChars, chars, ending } = blocks[block];
    // A button that is a heading or a question opens a section of an accordion.
    if (buttonChars === chars && !(context & Inside.Heading) && ending !== Ending.Question) return true;
    const shared = blocks[outline.firstBlocks[within]].context & blocks[outline.blockAfter(within) - 1].context;
    if (context & chromeContexts & ~shared & ~allowedContexts) return true;
    for (let box = block; box !== within && box !== root; box = parents[box]) {
      this.clutterNamed[box] ||= this.hasClutterName(box) ? 1 : -1;
      if (this.clutterNamed[box] > 0) return true;
    }
    return false;
  }

  private hasClutterName(box: number): boolean {
    const { outline } = this;
    // A section's id is made from its heading, which may use any word.
    const isHeaded = outline.count(outline.firstBlocks[box], Count.Headings) > 0;
    const isInBody = this.isManual || outline.firstBlocks[box] <= this.lastLikely;
    if (isHeaded && isInBody && (outline.hints.isGeneratedManual || outline.isSection(box))) return false;
    return isNamed(outline, box, clutterNames);
  }
}
