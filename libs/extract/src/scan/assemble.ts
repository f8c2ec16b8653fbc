/** Puts the parts of a page where a browser shows them, which may be far from where the markup has them. */

import { Flag, type Page } from './page.js';
import { Moves, rearrange } from './rearrange.js';
import { Tag } from './tags.js';

/** React leaves a template `B:1` before a fallback, or `P:1` alone, and later sends the part in a hidden `S:1`. */
const placeholderId = /^(.*)[BP]:([\da-f]+)$/;
const boundaryComment = /<!--\/?\$/g;

export function assemble(page: Page): Page {
  const moves = new Moves();
  placeStreamedParts(page, moves);
  for (const template of page.landmarks.templates) if (isShadowRoot(page, template)) fillSlots(page, template, moves);
  return moves.replaced.size === 0 ? page : rearrange(page, moves).page;
}

function childrenOf(page: Page, parent: number): number[] {
  const children: number[] = [];
  for (let child = parent + 1; child < page.end(parent); child = page.end(child)) children.push(child);
  return children;
}

function placeStreamedParts(page: Page, { taken, replaced }: Moves): void {
  const idOf = (node: number): string => page.attribute(node, 'id') ?? '';
  const placeholders = page.landmarks.templates.filter((template) => placeholderId.test(idOf(template)));
  if (placeholders.length === 0) return;
  const parts = new Map<string, number>();
  for (let node = 1; node < page.size; node++) if (idOf(node).includes('S:')) parts.set(idOf(node), node);
  const { offsets } = page.columns;
  const fallbackEnds = boundariesOf(page);
  for (const placeholder of placeholders) {
    const part = parts.get(idOf(placeholder).replace(placeholderId, '$1S:$2')) ?? 0;
    if (part < placeholder || taken.has(part) || taken.has(placeholder)) continue;
    replaced.set(placeholder, childrenOf(page, part));
    taken.add(part);
    const stop = fallbackEnds.get(offsets[placeholder]) ?? 0;
    const last = Math.min(page.end(page.parent(placeholder)), part);
    for (let next = page.end(placeholder); next < last && offsets[next] < stop; next = page.end(next)) taken.add(next);
  }
  // A part may begin with a fallback of its own.
  for (const [placeholder, nodes] of replaced)
    replaced.set(
      placeholder,
      nodes.filter((node) => !taken.has(node)),
    );
}

/** Where each `<!--$?-->` is closed, by the offset of the name of the element that follows it. */
function boundariesOf({ latin1 }: Page): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (let at = latin1.find(boundaryComment, 0); at >= 0; at = latin1.find(boundaryComment, at + 1)) {
    if (latin1.startsWith('<!--/', at)) ends.set(open.pop() ?? -1, at);
    else open.push(at + '<!--$?--><'.length);
  }
  return ends;
}

function isShadowRoot(page: Page, node: number): boolean {
  return page.tag(node) === Tag.Template && !page.has(node, Flag.Inert);
}

/** The children of a shadow root's host go into its slots. Those that no slot takes stay where they are. */
function fillSlots(page: Page, root: number, { taken, replaced }: Moves): void {
  const host = page.parent(root);
  // A host has one shadow root, which comes first.
  if (root - host > 2) return;
  const bySlot = new Map<string, number[]>();
  for (const child of childrenOf(page, host)) {
    if (child <= root) continue;
    const name = page.attribute(child, 'slot') ?? '';
    if (!bySlot.has(name)) bySlot.set(name, []);
    bySlot.get(name)?.push(child);
  }
  for (let node = root + 1; node < page.end(root); node++) {
    if (page.tag(node) === Tag.Template) node = page.end(node) - 1;
    else if (page.tag(node) === Tag.Other && page.nameOf(node) === 'slot') {
      const name = page.attribute(node, 'name') ?? '';
      const children = bySlot.get(name);
      bySlot.delete(name);
      if (!children?.some((child) => !page.has(child, Flag.Blank))) continue;
      replaced.set(node, children);
      for (const child of children) taken.add(child);
    }
  }
}
