import { tagSet } from '../../scan/tags.js';
import { addItem, numberingOf } from './flow.js';
import type { Walk } from './walk.js';

export const listTags: Uint8Array = tagSet('ul ol menu dir');

export function readList(walk: Walk, node: number): void {
  const { page, numbering, blocks } = walk;
  // A list written straight inside another belongs to the item before it.
  const owner =
    listTags[page.tag(page.parent(node))] && numbering.list === blocks.at(-1) && numbering.list?.items.at(-1);
  if (owner) {
    walk.blocks = owner.blocks;
    walk.depth++;
  }
  walk.numbering = numberingOf(page, node);
  walk.visitChildren(node);
  walk.endParagraph();
  if (owner) walk.depth--;
  walk.numbering = numbering;
  walk.blocks = blocks;
}

export function readItem(walk: Walk, node: number): void {
  const { numbering, checked: outerChecked } = walk;
  const value =
    numbering.next === undefined ? Number.NaN : Number.parseInt(walk.page.attribute(node, 'value') ?? '', 10);
  if (!Number.isNaN(value)) numbering.next = value;
  walk.checked = undefined;
  const blocks = walk.nestedBlocksIn(node);
  if (blocks.length > 0) addItem(walk.blocks, numbering, { checked: walk.checked, blocks });
  walk.checked = outerChecked;
  countItem(walk);
}

/** An item that is left out still takes its number. */
export function countItem(walk: Walk): void {
  if (walk.numbering.next !== undefined) walk.numbering.next += walk.numbering.step;
}
