import { ExtractError } from '../errors.js';
import { Columns } from './columns.js';
import { maxDepth } from './open-elements.js';
import { Flag, type Page } from './page.js';

/** Changes to a page's tree, by the nodes of its present table. */
export class Moves {
  /** Nodes that leave their place, with all that they hold. */
  readonly taken: Set<number> = new Set();
  /** Nodes that give way to others, which are among `taken`. */
  readonly replaced: Map<number, number[]> = new Map();
}

export interface Rearranged {
  page: Page;
  /** By node of the first page: its new row, or 0 where it was left out. */
  rows: Int32Array;
}

/** Writes a page's table anew, with nodes moved or left out. */
export function rearrange(page: Page, { taken, replaced }: Moves): Rearranged {
  const from = page.columns;
  const to = new Columns();
  const rows = new Int32Array(page.size);
  const isPlaced = new Uint8Array(page.size);
  let size = 0;
  let attributeCount = 0;

  function place(node: number, parent: number, depth: number): void {
    if (isPlaced[node]) return;
    isPlaced[node] = 1;
    if (depth > 2 * maxDepth) throw new ExtractError('input-limit', 'The parts of the page are nested too deep');
    const others = replaced.get(node);
    if (others) {
      for (const other of others) place(other, parent, depth + 1);
      return;
    }
    const row = size++;
    if (row + 2 > to.tags.length) to.growNodes();
    rows[node] = row;
    to.tags[row] = from.tags[node];
    to.flags[row] =
      node === 0 ? 0 : (from.flags[node] & ~from.flags[from.parents[node]]) | (to.flags[parent] & ~Flag.Blank);
    to.parents[row] = parent;
    to.offsets[row] = from.offsets[node];
    to.stops[row] = from.stops[node];
    to.firstAttributes[row] = attributeCount;
    attributeCount = to.copyAttributes(from, node, attributeCount);
    for (let child = node + 1; child < page.end(node); child = page.end(child)) {
      if (!taken.has(child)) place(child, row, depth + 1);
    }
    to.ends[row] = size;
  }

  place(0, -1, 0);
  to.firstAttributes[size] = attributeCount;
  return { page: page.withTable(to, size, page.landmarks.renumbered(rows)), rows };
}
