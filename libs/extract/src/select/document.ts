import { Tag } from '../scan/tags.js';
import { Inside } from './block.js';
import type { Choice } from './choice.js';
import { Count } from './outline.js';
import { Ending } from './text.js';

/** A page with no more classes than this on its containers was written by hand or by a simple tool. */
const maxPlainNames = 5;

/**
 * A manual's page, or one with hardly any markup, has a single body of text with nothing mixed in. There the model only
 * has to find the body. All of it is kept, even a table of contents that would pass for a menu anywhere else.
 */
export function keepWholeDocument(choice: Choice): void {
  const { outline, kept, chances, headline, isManual } = choice;
  const { root, blocks } = outline;
  if (!isManual && outline.namedBoxes > maxPlainNames) return;
  if (isManual && headline >= 0) dropNavigation(choice);
  if (headline < 0 && !kept.includes(1)) return;
  const body = bodyOf(choice);
  const first = startOf(choice, body);
  let lastKept = kept.lastIndexOf(1, outline.blockAfter(body) - 1);
  const isBounded = body !== root && isManual;
  const belongs = (block: number): boolean => {
    const { context, links, linkChars, buttonChars, chars, ending, tag } = blocks[block];
    if (context & Inside.Header && linkChars === chars && chances[block] < 0.2) return false;
    if (isBounded && choice.isGenerated && block < lastKept) return buttonChars < chars;
    if (choice.isClutter(block, body, isBounded ? Inside.Aside : 0)) return false;
    if (block < lastKept || isBounded || context & (Inside.Main | Inside.Article)) return true;
    const shared = outline.boxAround(block, Math.max(lastKept, first));
    if (shared === root && outline.parents[Math.max(lastKept, first)] !== root) return false;
    if (shared !== root && isManual) return true;
    // With no element to end the body, nothing but its form tells a last line from a footer.
    if (context & (Inside.Item | Inside.Table)) return true;
    const isSentence = isManual && ending === Ending.Sentence && linkChars < chars;
    return tag !== Tag.Address && (links === 0 || isSentence) && chances[block] > 0.1;
  };
  for (let block = lastKept + 1; block < outline.blockAfter(body) && choice.isGenerated; block++)
    if (block >= first && blocks[block].context & Inside.Item && belongs(block)) lastKept = block;
  for (let block = 0; block < root; block++) {
    if (block >= first && outline.holds(body, block)) kept[block] ||= +belongs(block);
    else if (kept[block] && choice.isGenerated && isNavigation(choice, block)) kept[block] = 0;
    else if (!outline.holds(body, block)) kept[block] &= +(chances[block] > 0.7);
  }
  if (choice.isGenerated && headline >= 0) keepKicker(choice);
}

/** A body starts at its headline, unless that is only a heading somewhere in a text that has begun. */
function startOf({ outline, headline, kept, isManual }: Choice, body: number): number {
  const first = outline.firstBlocks[body];
  if (headline < 0) return body === outline.root ? kept.indexOf(1) : first;
  let textChars = 0;
  for (let block = first; block < headline; block++) textChars += kept[block] * outline.count(block, Count.Prose);
  if (!isManual || textChars === 0) return Math.max(headline, first);
  return body === outline.root ? kept.indexOf(1) : first;
}

/** Outside a generated page's body, links are its menus, however the model takes them. */
function isNavigation(choice: Choice, block: number): boolean {
  const { outline, headline } = choice;
  if (headline < 0) return false;
  const shared = outline.boxAround(block, headline);
  let box = block;
  while (box !== shared && outline.parents[box] !== shared) box = outline.parents[box];
  const isLinks =
    outline.count(box, Count.Prose) === 0 && outline.count(box, Count.LinkChars) * 3 > outline.count(box, Count.Chars);
  return (block < headline && isLinks) || choice.isClutter(block, shared);
}

/** The line above a headline that says what it names, such as "Function" or the class's package. */
function keepKicker(choice: Choice): void {
  const { outline, headline } = choice;
  const above = headline - 1;
  if (above < 0) return;
  const { links, linkChars, chars } = outline.blocks[above];
  const shared = outline.boxAround(above, headline);
  const opensBox =
    shared !== outline.root && outline.firstBlocks[shared] === above && outline.parents[above] === shared;
  if (opensBox && links <= 1 && linkChars < chars && !choice.isClutter(above, shared)) choice.kept[above] = 1;
}

/** On a page of nothing but links, the model may take the "previous" and "next" bar for the content. */
function dropNavigation(choice: Choice): void {
  const { outline, kept, headline } = choice;
  for (let block = 0; block < outline.root; block++) {
    if (!kept[block] || block === headline || outline.count(block, Count.Prose) > 0 || choice.chances[block] > 0.9)
      continue;
    if (choice.isClutter(block, outline.boxAround(block, headline), Inside.Aside)) kept[block] = 0;
  }
}

/** The box that the headline opens, widened until it holds most of what the model kept. */
function bodyOf(choice: Choice): number {
  const { outline, headline, kept } = choice;
  const { root, parents, firstBlocks, blocks } = outline;
  const keptChars = choice.keptChars();
  const start = headline >= 0 ? headline : kept.indexOf(1);
  const landmark = blocks[start].context & Inside.Main;
  let box = start;
  while (box !== root) {
    const parent = parents[box];
    const leavesLandmark =
      (blocks[firstBlocks[parent]].context & blocks[outline.blockAfter(parent) - 1].context & landmark) !== landmark;
    if (leavesLandmark) break;
    const isOpened = firstBlocks[parent] === start && parent !== root;
    const isEnough =
      outline.count(box, Count.Blocks) > 1 &&
      (keptChars[box] > 0.6 * keptChars[root] || outline.count(box, Count.Chars) > keptChars[root] - keptChars[box]);
    if (isEnough && !isOpened) break;
    box = parent;
  }
  return box;
}
