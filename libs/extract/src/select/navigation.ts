import { hashOf } from '../scan/hash.js';
import { Inside } from './block.js';
import type { Choice } from './choice.js';
import { Name } from './names.js';
import { Count, type Outline } from './outline.js';

const minColumnBlocks = 4;
const pagerWords = 'next prev previous up top home contents index'.split(' ').map(hashOf);

/** Drops a manual's menus, which may lie inside its body, or between its headline and its text. */
export function dropManualMenus(choice: Choice): void {
  const { outline, chances } = choice;
  const { arena, blocks, root, size } = outline;
  if (!choice.isManual) return;
  const masses = arena.floats(size);
  for (let block = 0; block < root; block++) masses[block] = chances[block] * blocks[block].chars;
  outline.sumUp(masses);
  dropSidebars(choice, masses);
  if (choice.isGenerated) dropNamedMenus(choice, masses);
}

function isMostlyLinks(outline: Outline, box: number): boolean {
  return outline.count(box, Count.LinkChars) * 2 > outline.count(box, Count.Chars);
}

/** The columns of links that stand beside the text. */
function dropSidebars(choice: Choice, masses: Float32Array): void {
  const { outline } = choice;
  const { arena, parents, root, size } = outline;
  const unlinkedChars = (box: number): number => outline.count(box, Count.Chars) - outline.count(box, Count.LinkChars);
  // By box, the box in it that holds most of the page's text outside links, or most of its likely content.
  const textColumns = arena.integers(size);
  for (let box = root + 1; box < size; box++) {
    const isLong =
      unlinkedChars(box) > 0.6 * unlinkedChars(root) && outline.count(box, Count.Blocks) >= minColumnBlocks;
    if (isLong || masses[box] > 0.8 * masses[root]) textColumns[parents[box]] = box;
  }
  for (let box = root + 1; box < size; box++) {
    const text = textColumns[parents[box]];
    if (text === 0 || text === box || outline.structures[box] !== 0) continue;
    const chance = masses[box] / outline.count(box, Count.Chars);
    const pageLinks = outline.count(box, Count.Links) - outline.count(box, Count.FragmentLinks);
    if (!isMostlyLinks(outline, box) || pageLinks < minColumnBlocks) continue;
    // The model trusts a table of contents, but that is one list and not several under their headings.
    const isMenu = box < text ? chance < 0.7 || outline.count(box, Count.Headings) > 2 : chance < 0.4;
    const isSection =
      outline.shapes[box] === outline.shapes[text] && outline.count(outline.firstBlocks[box], Count.Headings) > 0;
    if (isMenu && (chance < 0.2 || !(isSection || hasText(choice, box)))) choice.set(box, false);
  }
}

/** Whether a box has prose, or a line that is no link and that the model is sure of. */
function hasText({ outline, chances }: Choice, box: number): boolean {
  for (let block = outline.firstBlocks[box]; block < outline.blockAfter(box); block++) {
    const { chars, linkChars } = outline.blocks[block];
    if ((chances[block] > 0.7 && chars - linkChars >= 20) || outline.count(block, Count.Prose) > 0) return true;
  }
  return false;
}

/** Where a generator calls a box of links navigation, it is, unless the model trusts it or the page has nothing else. */
function dropNamedMenus(choice: Choice, masses: Float32Array): void {
  const { outline } = choice;
  const { blocks, root, size } = outline;
  for (let box = 0; box < size; box++) {
    if (box === root || !isMostlyLinks(outline, box) || masses[root] - masses[box] < 100) continue;
    const isInHeader = box < root && blocks[box].isMenu && (blocks[box].context & Inside.Header) !== 0;
    const isNamed = outline.isNamed(box, Name.Navigation) && !outline.isSection(box);
    const isOwnContents = outline.count(box, Count.FragmentLinks) * 2 > outline.count(box, Count.Links);
    if (isInHeader || (isNamed && !isOwnContents && masses[box] < 0.6 * outline.count(box, Count.Chars)))
      choice.set(box, false);
  }
}

/** A line such as "Next: Tides, Up: The sea" or "Previous | Contents | Next", or a row of translations. */
export function dropPagers({ outline, kept }: Choice): void {
  for (let block = 0; block < outline.root; block++) {
    const { links, pagerLinks, chars, linkChars } = outline.blocks[block];
    if (!kept[block] || links === 0 || chars - linkChars >= 40) continue;
    if (pagerLinks * 3 >= links || hasOnlyPagerWords(outline, block)) kept[block] = 0;
  }
}

function hasOnlyPagerWords({ blocks, wordHashes }: Outline, block: number): boolean {
  const { links, words, wordsStop } = blocks[block];
  if (words < 2 || words > links) return false;
  const tokens = wordHashes.subarray(block > 0 ? blocks[block - 1].wordsStop : 0, wordsStop);
  return tokens.filter((token) => pagerWords.includes(token)).length === words;
}
