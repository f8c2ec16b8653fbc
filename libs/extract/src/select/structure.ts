import { isHeading, Tag } from '../scan/tags.js';
import { Choice } from './choice.js';
import { keepWholeDocument } from './document.js';
import type { Prediction } from './model.js';
import { bannerNames, cookieNames, isNamed } from './names.js';
import { Count, type Outline } from './outline.js';
import { dropRepeats } from './repeats.js';

/** Structure outranks the model, which judges each block on its own. */
export function chooseBlocks(outline: Outline, prediction: Prediction): Choice {
  const choice = new Choice(outline, prediction);
  keepWholeDocument(choice);
  completeSeries(choice);
  completeStructures(choice);
  keepHeadings(choice);
  closeGaps(choice);
  dropCookieBanners(choice);
  dropRepeats(choice);
  return choice;
}

/** Whether a box is a list, table, figure, quote or code block, and not a page's layout written with those elements. */
function isStructure(outline: Outline, box: number): boolean {
  const tag = outline.structures[box];
  const blocks = outline.count(box, Count.Blocks);
  if (tag === 0 || blocks === 1) return tag !== 0;
  if (tag === Tag.Table) return outline.count(box, Count.Rows) > 0 && outline.count(box, Count.Tables) === 1;
  return tag === Tag.Figure || tag === Tag.Blockquote || outline.count(box, Count.Items) * 2 >= blocks;
}

/** Where most blocks of one template are kept, so are the rest: a forum's one-line reply, a listing's last cards. */
function completeSeries({ outline, kept, chances, prediction: { shapeGroups } }: Choice): void {
  const sizes = new Int32Array(outline.root);
  const keptCounts = new Int32Array(outline.root);
  for (let block = 0; block < outline.root; block++) {
    sizes[shapeGroups[block]]++;
    keptCounts[shapeGroups[block]] += kept[block];
  }
  for (let block = 0; block < outline.root; block++) {
    const group = shapeGroups[block];
    if (keptCounts[group] >= 3 && keptCounts[group] >= 0.7 * sizes[group] && chances[block] > 0.15) kept[block] = 1;
  }
}

/** A structure that is partly kept is kept whole. */
function completeStructures(choice: Choice): void {
  const { outline } = choice;
  const keptChars = choice.keptChars();
  for (let box = outline.root; box < outline.size; box++) {
    const share = keptChars[box] / outline.count(box, Count.Chars);
    if (share > 0.25 && share < 1 && isStructure(outline, box)) choice.set(box, true);
  }
}

/** A heading stays when its section opens with content. */
function keepHeadings(choice: Choice): void {
  const { outline, kept, chances, headline } = choice;
  const { blocks } = outline;
  for (let block = blocks.length - 2; block >= 0; block--) {
    const { tag } = blocks[block];
    if (!isHeading(tag) || kept[block] || !kept[block + 1]) continue;
    const next = blocks[block + 1].tag;
    if (isHeading(next) && next <= tag && block !== headline) continue;
    const shared = outline.boxAround(block, block + 1);
    if (block === headline || (chances[block] > 0.05 && !choice.isClutter(block, shared))) kept[block] = 1;
  }
}

/** Restores the structures and plain paragraphs that stand side by side with kept text, before and after. */
function closeGaps(choice: Choice): void {
  const { outline, kept, chances } = choice;
  const { parents, blocks } = outline;
  for (let before = kept.indexOf(1), after = 0; before >= 0; before = after) {
    after = kept.indexOf(1, before + 1);
    if (after <= before + 1) continue;
    const flow = outline.holds(parents[before], after) ? parents[before] : parents[after];
    if (!outline.holds(flow, before)) continue;
    const parts: number[] = [];
    for (let block = before + 1; block < after; ) {
      const part = partAt(outline, block, flow, before, after);
      const { tag, linkChars, chars } = blocks[block];
      const isPlain =
        part === block && (isHeading(tag) || (tag === Tag.P && linkChars * 2 < chars)) && chances[block] > 0.15;
      const isContents = outline.count(part, Count.FragmentLinks) * 2 > outline.count(part, Count.Blocks);
      const isWanted = isPlain || (isStructure(outline, part) && !isContents);
      if (!isWanted || choice.isClutter(block, flow)) break;
      parts.push(part);
      block = outline.blockAfter(part);
    }
    // A heading counts only with all that follows it.
    const isClosed = parts.length > 0 && outline.blockAfter(parts[parts.length - 1]) === after;
    for (const part of parts) {
      if (!isClosed && isHeading(blocks[outline.firstBlocks[part]].tag)) break;
      const first = outline.firstBlocks[part];
      const isCredit =
        outline.structures[part] === Tag.Figure &&
        outline.count(part, Count.Rows) === 0 &&
        blocks[first].tag !== Tag.Pre &&
        chances[first] < 0.2;
      if (isCredit) choice.uncaptioned.push(part);
      else choice.set(part, true);
    }
  }
}

/** The largest structure that starts at this block and lies within the gap, or else the block. */
function partAt(outline: Outline, block: number, flow: number, before: number, after: number): number {
  let part = block;
  for (
    let box = block;
    box !== flow && !outline.holds(box, before) && !outline.holds(box, after);
    box = outline.parents[box]
  ) {
    if (outline.structures[box] !== 0) part = box;
  }
  return part;
}

/** The name alone is not enough: a recipe, or a manual's section on cookies, has no buttons and is no banner. */
function dropCookieBanners(choice: Choice): void {
  const { outline, headline } = choice;
  const keptChars = choice.keptChars();
  for (let box = 0; box < outline.size; box++) {
    if (
      keptChars[box] === 0 ||
      box === outline.root ||
      outline.holds(box, headline) ||
      !isNamed(outline, box, cookieNames)
    )
      continue;
    const isBanner = isNamed(outline, box, bannerNames) || outline.count(box, Count.Controls) > 0;
    const isSmall = outline.count(box, Count.Prose) < 1500 || keptChars[box] * 2 < keptChars[outline.root];
    if (isBanner && isSmall && !outline.isSection(box)) choice.set(box, false);
  }
}
