/** Finds what is marked as hidden, although a reader sees it or can open it. */

import { hashOf } from './hash.js';
import { Flag, type Page } from './page.js';
import { blockTags, isHeading, Tag, tagSet } from './tags.js';

/** The flags that a script or a click may lift. */
export const hidingFlags: number = Flag.Undisplayed | Flag.AriaHidden;

const foldedName =
  /tabpanel|tab-?(?:pane|content|item)|tabs?_|accordi|collaps|expand|faq|answer|spoiler|toggle|read-?more|until-found|aria-labelledby|id="S:/i;
/** The same of an inline element, and of the box or the control that goes with a nameless part. */
const restOfText =
  /(?:read|show|see|view)[-_]?more|more[-_]?(?:text|content)|full[-_]?(?:text|desc)|spoiler|id=["']?more\b/i;
const foldingName = /accordi|collapsible|collapsed|foldable|expandable|spoiler|faq|aria-expanded/i;
const slideName = /slide(?![-_]?(?:in|out|up|down)|r)|carousel[-_]*(?:item|cell)/i;
/** A looping carousel repeats its first and last slides. */
const slideCopyName = /clone|duplicate/i;
const overlayName = /modal|dialog|popup|tooltip|menu|nav/i;
const otherOverlayName =
  /haspopup|popover|dropdown|drawer|flyout|overlay|lightbox|filter|search|login|share|cookie|consent/i;
const ornamentName = /icon|symbol|glyph|material|\bfa\b|katex|math|mjx|sr-only|placeholder/i;
const chromeTags = tagSet('nav header footer form dialog');
const fieldTags = tagSet('input textarea select');
const targetHashes = ['aria-controls', 'data-target', 'data-bs-target', 'href', 'onclick'].map(hashOf);
const [, , , hrefHash, onclickHash] = targetHashes;
const wordCharacter = /[\p{L}\p{N}]/u;
const longestStartTag = 2048;

/** `marked` has the hiding flags that elements carry themselves, in page order. */
export function reveal(page: Page, marked: Map<number, number>): void {
  let targets: Set<string> | undefined;
  const isTarget = (id: string): boolean => {
    targets ??= targetsOf(page);
    return targets.has(id);
  };
  const revealed: number[] = [];
  for (const [node, flags] of marked) {
    if (page.end(node) === node + 1 || page.has(node, Flag.Inert)) continue;
    const startTag = startTagOf(page, node);
    if (overlayName.test(startTag)) continue;
    if (flags === Flag.AriaHidden && isInSight(page, node, startTag)) marked.set(node, 0);
    else if (isFolded(page, node, startTag, isTarget)) marked.set(node, Flag.Collapsed);
    else continue;
    revealed.push(node);
  }
  const { flags, parents } = page.columns;
  const lifted = hidingFlags | Flag.Collapsed;
  let done = 0;
  for (const root of revealed) {
    if (root < done) continue;
    done = page.end(root);
    for (let node = root; node < done; node++) {
      flags[node] = (flags[node] & ~lifted) | (flags[parents[node]] & lifted) | (marked.get(node) ?? 0);
    }
  }
}

function startTagOf({ columns, latin1 }: Page, node: number): string {
  const last = columns.firstAttributes[node + 1] - 1;
  if (last < columns.firstAttributes[node]) return '';
  const stop = columns.valueStops[last] || columns.attributeOffsets[last] + 16;
  return latin1.slice(columns.stops[node], Math.min(stop, columns.stops[node] + longestStartTag));
}

/** Whether a hidden part is a tab, a fold or the rest of a text: by its own markup, its neighbours' or a control's. */
function isFolded(page: Page, node: number, startTag: string, isTarget: (id: string) => boolean): boolean {
  const isBlock = blockTags[page.tag(node)] === 1;
  if ((isBlock && foldedName.test(startTag)) || restOfText.test(startTag)) return true;
  if (isBlock && slideName.test(startTag)) return !slideCopyName.test(startTag) && !isInChrome(page, node);
  if (otherOverlayName.test(startTag) || !isProse(page, node) || isInChrome(page, node)) return false;
  const around = [page.parent(node), ...neighboursOf(page, node)].map((near) => startTagOf(page, near)).join(' ');
  if (overlayName.test(around) || otherOverlayName.test(around)) return false;
  if (restOfText.test(around) || (isBlock && (foldingName.test(around) || isAnswer(page, node)))) return true;
  const id = page.attribute(node, 'id');
  return id !== undefined && isTarget(id);
}

/** Whether a part comes straight after a question, or after a button that is a heading, as in a nameless accordion. */
function isAnswer(page: Page, part: number): boolean {
  const [before] = neighboursOf(page, part);
  if (!(before < part) || part - before > 24 || page.isHidden(before)) return false;
  const tags = [...page.columns.tags.subarray(before, part)];
  return (tags.includes(Tag.Button) && tags.some(isHeading)) || /^[^.!]{8,200}[?？]$/.test(page.textOf(before).trim());
}

/** Whether a part has more text than links, and no field to fill in. */
function isProse(page: Page, part: number): boolean {
  const { offsets, stops } = page.columns;
  let balance = 0;
  for (let node = part + 1; node < Math.min(page.end(part), part + 200); node++) {
    const tag = page.tag(node);
    if (fieldTags[tag]) return false;
    if (tag !== Tag.Text || page.has(node, Flag.Blank | Flag.Inert)) continue;
    balance += (stops[node] - offsets[node]) * (page.has(node, Flag.Link) ? -1 : 1);
  }
  return balance > 2;
}

function isInChrome(page: Page, node: number): boolean {
  for (let outer = node; outer > 0; outer = page.parent(outer)) {
    // Some frameworks put the whole page in a form.
    if (chromeTags[page.tag(outer)] && page.end(outer) - outer < page.size / 2) return true;
  }
  return false;
}

/** The element before this one with its first child, which may be the control, and the element after. */
function neighboursOf(page: Page, node: number): number[] {
  const parent = page.parent(node);
  const neighbours: number[] = [];
  let before = page.has(node - 1, Flag.Blank) && page.parent(node - 1) === parent ? node - 2 : node - 1;
  while (before > parent && page.parent(before) !== parent) before = page.parent(before);
  if (before > parent) neighbours.push(...[before, before + 1, before + 2].filter((near) => near < page.end(before)));
  let after = page.end(node);
  if (after < page.end(parent) && page.has(after, Flag.Blank)) after++;
  if (after < page.end(parent)) neighbours.push(after);
  return neighbours;
}

/** The ids that controls in the page's body open. */
function targetsOf(page: Page): Set<string> {
  const { firstAttributes, attributeHashes, valueOffsets } = page.columns;
  const ids = new Set<string>();
  for (let node = 1; node < page.size; node++) {
    if (page.tag(node) === Tag.Nav) node = page.end(node) - 1;
    else {
      for (let row = firstAttributes[node]; row < firstAttributes[node + 1]; row++) {
        const hash = attributeHashes[row];
        if (!targetHashes.includes(hash) || (hash === hrefHash && page.bytes[valueOffsets[row]] !== 0x23)) continue;
        const control = startTagOf(page, node);
        if (overlayName.test(control) || otherOverlayName.test(control)) continue;
        const pattern = hash === onclickHash ? /(?<=['"]#?)[\w:.-]+(?=['"])/g : /[^\s#]+/g;
        for (const id of page.rawAttribute(node, hash).match(pattern) ?? []) ids.add(id);
      }
    }
  }
  return ids;
}

/**
 * `aria-hidden` hides from screen readers alone. It mostly marks ornaments and copies, but not on a ruby's base, on a
 * word's first letter, or on text that screen readers are given in other words.
 */
function isInSight(page: Page, node: number, startTag: string): boolean {
  const end = page.end(node);
  if (blockTags[page.tag(node)] || end - node > 8 || page.has(node, Flag.Code) || ornamentName.test(startTag))
    return false;
  const parent = page.parent(node);
  if (page.tag(parent) === Tag.Ruby) return page.tag(node) !== Tag.Rt;
  const text = page.textOf(node);
  if (!wordCharacter.test(text)) return false;
  const isSpoken = (near: number): boolean =>
    page.tag(near) === Tag.Span && page.parent(near) === parent && page.has(near, Flag.Inert);
  if (neighboursOf(page, node).some(isSpoken)) return !/^[a-z_]+$/.test(text);
  const startsWord = end < page.end(parent) && page.tag(end) === Tag.Text;
  return startsWord && /^\P{L}?\p{Lu}$/u.test(text) && /^\p{L}/u.test(page.textOf(end));
}
