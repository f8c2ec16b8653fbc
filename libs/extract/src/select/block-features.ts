import { tagNames } from '../scan/tags.js';
import { Inside } from './block.js';
import { Echoes } from './echoes.js';
import { Feature } from './feature-names.js';
import { findHeadline } from './headline.js';
import { type LinearScores, typeCount } from './linear.js';
import { Count, type Outline } from './outline.js';
import { groupsOf, Series, sizesOf } from './series.js';

const tagOrder = 'p blockquote pre dd li dt tr td div figcaption summary h6 h5 h4 h3 h2 h1'.split(' ');
/** Tags as numbers that put like beside like, so that one split can part them. */
const tagRanks = Uint8Array.from(tagNames, (name) => tagOrder.indexOf(tagOrder.includes(name) ? name : 'div'));
const contextBits = [
  Inside.Nav,
  Inside.Aside,
  Inside.Footer,
  Inside.Main,
  Inside.Article,
  Inside.Form,
  Inside.Item,
  Inside.Figure,
];

/** The score of a box that no heading opens, which is above any heading's. */
const noOpening = 5;

/** The features of a block that do not depend on what is thought of the other blocks. */
export class BlockFeatures {
  readonly series: Series;
  readonly echoes: Echoes;
  /** By block, the first block with the same text. */
  readonly textGroups: Int32Array;
  /** The block that repeats the page's title, or -1. */
  readonly headline: number;
  /** By block, the nearest heading at or before it, or -1. */
  readonly headings: Int32Array;
  /** By larger box, the nearest box at or around it that holds the headline. */
  readonly headlineBoxes: Int32Array;
  readonly textSizes: Int32Array;
  private readonly proseBefore: Float32Array;
  private readonly charsBefore: Float32Array;
  private readonly depths: Float32Array;
  private readonly wordSums: Float32Array;
  /** By larger box: of it and the boxes around it, the worst score from one's markup, and from one's opening heading. */
  private readonly worstSteps: Float32Array;
  private readonly worstOpenings: Float32Array;
  private pageContext = 0;
  private linkedHeadings = 0;

  constructor(
    private readonly outline: Outline,
    private readonly scores: LinearScores,
  ) {
    const { arena, blocks, root, size } = outline;
    this.series = new Series(outline);
    this.echoes = new Echoes(outline);
    this.headline = findHeadline(outline, this.echoes.ofTitle);
    this.headings = arena.integers(root);
    this.proseBefore = arena.floats(root + 1);
    this.charsBefore = arena.floats(root + 1);
    const textHashes = arena.integers(root);
    for (let block = 0, heading = -1; block < root; block++) {
      if (outline.count(block, Count.Headings) > 0) heading = block;
      if (heading === block && blocks[block].linkChars > 0) this.linkedHeadings++;
      this.headings[block] = heading;
      this.proseBefore[block + 1] = this.proseBefore[block] + outline.count(block, Count.Prose);
      this.charsBefore[block + 1] = this.charsBefore[block] + blocks[block].chars;
      this.pageContext |= blocks[block].context;
      textHashes[block] = blocks[block].textHash;
    }
    this.textGroups = groupsOf(textHashes, arena);
    this.textSizes = sizesOf(this.textGroups, arena);
    this.depths = outline.sumDown(arena.floats(size).fill(1));
    this.wordSums = arena.floats(size);
    this.wordSums.set(scores.pageWords);
    outline.sumUp(this.wordSums);
    this.headlineBoxes = arena.integers(size).fill(root);
    this.worstSteps = arena.floats(size);
    this.worstOpenings = arena.floats(size).fill(noOpening);
    for (let box = root + 1; box < size; box++) this.inherit(box);
  }

  private inherit(box: number): void {
    const { outline, scores } = this;
    const parent = outline.parents[box];
    this.worstSteps[box] = Math.min(this.worstSteps[parent], scores.pageMarkup[box] - scores.pageMarkup[parent]);
    const holdsHeadline = outline.holds(box, this.headline);
    this.headlineBoxes[box] = holdsHeadline ? box : this.headlineBoxes[parent];
    const first = outline.firstBlocks[box];
    const heading = this.headings[first];
    const opens = heading === first || (heading >= 0 && heading === first - 1 && outline.parents[heading] === parent);
    const opening = opens && !holdsHeadline ? scores.pageWords[heading] + scores.innerWords[heading] : noOpening;
    this.worstOpenings[box] = Math.min(this.worstOpenings[parent], opening);
  }

  write(index: number, row: Float32Array): void {
    this.writeText(index, row);
    this.writePlace(index, row);
    this.writeScores(index, row);
    this.writeBoxes(this.outline.parents[index], row);
    this.writeSeries(index, row);
  }

  private writeText(index: number, row: Float32Array): void {
    const block = this.outline.blocks[index];
    const perChar = 1 / block.chars;
    row[Feature.Chars] = block.chars;
    row[Feature.LinkShare] = block.linkChars * perChar;
    row[Feature.CodeShare] = block.codeChars * perChar;
    row[Feature.Ending] = block.ending;
    row[Feature.TagRank] = tagRanks[block.tag];
    row[Feature.Copies] = this.textSizes[this.textGroups[index]];
    row[Feature.BlocksSinceFirstCopy] = index - this.textGroups[index];
    const { ofDescription, described } = this.echoes;
    row[Feature.DescriptionEcho] = ofDescription[index];
    row[Feature.BlocksFromDescribed] = described < 0 ? -1e4 : index - described;
    row[Feature.Twins] = this.series.sizeOf(index);
  }

  private writePlace(index: number, row: Float32Array): void {
    const { outline, headline, proseBefore } = this;
    const { blocks, root } = outline;
    const { context } = blocks[index];
    for (let bit = 0; bit < contextBits.length; bit++) {
      // Outside `main` means more on a page that has one.
      row[Feature.InNav + bit] = context & contextBits[bit] ? 1 : this.pageContext & contextBits[bit] ? -1 : 0;
    }
    row[Feature.BlocksFromHeadline] = headline < 0 ? 1e4 : index - headline;
    row[Feature.ProseFromHeadline] = headline < 0 ? -1e5 : proseBefore[index] - proseBefore[headline];
    row[Feature.BlocksFromHeading] = index - this.headings[index];
    const next = blocks[Math.min(root - 1, index + 1)];
    row[Feature.NextTagRank] = tagRanks[next.tag];
  }

  private writeScores(index: number, row: Float32Array): void {
    const { pageMarkup, innerMarkup, pageWords, innerWords } = this.scores;
    const { parents } = this.outline;
    const parent = parents[index];
    const heading = this.headings[index];
    row[Feature.PageMarkup] = pageMarkup[index];
    row[Feature.InnerMarkup] = innerMarkup[index];
    row[Feature.PageWords] = pageWords[index];
    row[Feature.InnerWords] = innerWords[index];
    row[Feature.InnerSum] = innerMarkup[index] + innerWords[index];
    row[Feature.OwnPageMarkup] = pageMarkup[index] - pageMarkup[parent];
    row[Feature.WorstBoxMarkup] = this.worstSteps[parent];
    row[Feature.HeadingWords] = heading < 0 ? 0 : innerWords[heading];
  }

  private writeBoxes(parent: number, row: Float32Array): void {
    const { outline } = this;
    const outer = outline.parents[parent];
    const perBlock = 1 / outline.count(outer, Count.Blocks);
    row[Feature.GrandparentCharsPerBlock] = outline.count(outer, Count.Chars) * perBlock;
    row[Feature.GrandparentLinkShare] = outline.count(outer, Count.LinkChars) / outline.count(outer, Count.Chars);
    row[Feature.GrandparentImagesPerBlock] = outline.count(outer, Count.Images) * perBlock;
    row[Feature.GrandparentProseShare] =
      outline.count(outer, Count.Prose) / (outline.count(outline.root, Count.Prose) + 1);
    row[Feature.GrandparentControlsPerBlock] = outline.count(outer, Count.Controls) * perBlock;
    row[Feature.GrandparentHeadingsPerBlock] = outline.count(outer, Count.Headings) * perBlock;
  }

  private writeSeries(index: number, row: Float32Array): void {
    const { outline } = this;
    const { root, parents } = outline;
    const parent = parents[index];
    const item = this.series.items[parent];
    const series = item === root ? 0 : this.series.charsOf(item);
    const shared = this.headlineBoxes[parent];
    row[Feature.SeriesSize] = this.series.sizeOf(item);
    row[Feature.SeriesShareOfPage] = series / outline.count(root, Count.Chars);
    row[Feature.SeriesShareOfLargest] = series / this.series.largest;
    row[Feature.SeriesCharsFromHeadline] =
      item === root || this.headline < 0
        ? -1e5
        : this.charsBefore[outline.firstBlocks[this.series.groups[item]]] - this.charsBefore[this.headline];
    row[Feature.HeadlineBoxShare] = outline.count(shared, Count.Chars) / outline.count(root, Count.Chars);
    row[Feature.HeadlineDepthInBox] = this.headline < 0 ? -1 : this.depths[this.headline] - this.depths[shared];
    row[Feature.WorstBoxOpening] = this.worstOpenings[parent];
    row[Feature.ParentMeanWords] = this.wordSums[parent] / outline.count(parent, Count.Blocks);
  }

  /** The columns that are the same for every block. */
  writePage(row: Float32Array): void {
    const { outline } = this;
    const { root, hints } = outline;
    for (let type = 0; type < typeCount; type++) row[Feature.ArticleVote + type] = this.scores.types[type];
    row[Feature.PageProse] = outline.count(root, Count.Prose);
    row[Feature.PageLinkShare] = outline.count(root, Count.LinkChars) / outline.count(root, Count.Chars);
    row[Feature.RelativeLinkShare] = outline.relativeLinkShare;
    row[Feature.LinkedHeadings] = this.linkedHeadings;
    row[Feature.SlugWords] = hints.slugWords;
  }
}
