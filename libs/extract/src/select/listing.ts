import { isHeading } from '../scan/tags.js';
import type { Choice } from './choice.js';
import { Count } from './outline.js';

/** A page with no more text than this, headings aside, may be there for a list. */
const maxIntroChars = 400;
// What tells a list's entries from a menu's, and from a page's columns.
const minEntries = 4;
const minEntryChars = 20;
const maxEntryLinks = 12;
const minListChance = 0.03;
/** With less text than this a page has only its title and breadcrumbs, and any list is better than none. */
const maxTitleChars = 100;
const minKinShare = 0.4;

/** Where most blocks of one template are kept, so are the rest: a forum's one-line reply, a listing's last cards. */
export function completeSeries({ outline, kept, chances, prediction: { series, type } }: Choice): void {
  const { arena, root } = outline;
  const keptCounts = arena.integers(root);
  const lastKept = arena.integers(root);
  for (let block = 0; block < root; block++) {
    keptCounts[series.groups[block]] += kept[block];
    if (kept[block]) lastKept[series.groups[block]] = block;
  }
  for (let block = 0; block < root; block++) {
    const group = series.groups[block];
    const share = keptCounts[group] / series.sizeOf(block);
    if (keptCounts[group] < 3) continue;
    const isInEntry = type !== 'article' && series.items[outline.parents[block]] !== root;
    const isAmidTwins = share >= 0.7 && block < lastKept[group] && chances[block] > 0.25;
    if (isAmidTwins || (isInEntry && share >= 0.5 && chances[block] > 0.1)) kept[block] = 1;
  }
}

/** The same for texts of one template that lie at different depths: nested replies, cards in several sections. */
export function completeKin({ outline, kept, chances, prediction: { series, type } }: Choice): void {
  if (type === 'article') return;
  const { arena, blocks, root } = outline;
  const keptCounts = arena.integers(root);
  const surpluses = arena.floats(root);
  for (let block = 0; block < root; block++) {
    keptCounts[series.kin[block]] += kept[block];
    surpluses[series.kin[block]] += (kept[block] - minKinShare) * blocks[block].chars;
  }
  for (let block = 0; block < root; block++) {
    const kin = series.kin[block];
    if (keptCounts[kin] >= 3 && surpluses[kin] > 0 && chances[block] > 0.1 && blocks[block].chars > 40) kept[block] = 1;
  }
}

/** A page with next to no text of its own is there for its list: a forum's topics, an archive's posts, a shop's goods. */
export function keepMainList(choice: Choice): void {
  const { outline, kept, chances, headline, prediction } = choice;
  const { arena, blocks, root, size } = outline;
  const { series } = prediction;
  let textChars = 0;
  for (let block = 0; block < root; block++)
    if (kept[block] && !isHeading(blocks[block].tag)) textChars += blocks[block].chars;
  if (textChars > maxIntroChars) return;
  const masses = arena.floats(size);
  for (let block = Math.max(0, headline); block < root; block++) {
    if (!choice.isClutter(block, root)) masses[block] = (chances[block] + 0.01) * blocks[block].chars;
  }
  outline.sumUp(masses);
  const seriesMasses = arena.floats(size);
  let best = -1;
  for (let box = 0; box < size; box++) {
    const entries = series.sizeOf(box);
    const isEntry =
      entries >= minEntries && series.charsOf(box) >= minEntryChars * entries && outline.count(box, Count.Links) > 0;
    if (!isEntry || outline.count(box, Count.Links) > maxEntryLinks) continue;
    const group = series.groups[box];
    seriesMasses[group] += masses[box];
    if (seriesMasses[group] > (best < 0 ? 0 : seriesMasses[best])) best = group;
  }
  if (
    best < 0 ||
    series.charsOf(best) < 2 * textChars ||
    seriesMasses[best] < (textChars < maxTitleChars ? 0 : minListChance) * series.charsOf(best)
  )
    return;
  for (let box = 0; box < size; box++) {
    if (series.groups[box] !== best || masses[box] === 0) continue;
    for (let block = outline.firstBlocks[box]; block < outline.blockAfter(box); block++)
      if (!choice.isButton(block)) kept[block] = 1;
  }
}
