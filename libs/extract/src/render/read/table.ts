import { Flag, type Page } from '../../scan/page.js';
import { Tag } from '../../scan/tags.js';
import { type Cell, type ContentNode, plainText, Style } from '../content.js';
import { collapse, shortText } from './characters.js';
import { codeCellsOf, readCode } from './code.js';
import { layOut, type SpanningCell } from './grid.js';

interface Parts {
  rows: number[];
  cells: number[][];
  captions: number[];
  /** Content outside any cell, which browsers show above the table. */
  strays: number[];
}

/** The HTML standard's limit. */
const MOST_COLUMNS = 1000;
const LONGEST_VALUE = 600;
const LONGEST_NAME = 40;
const ICON_SIGNS: [name: RegExp, sign: string][] = [
  [/(?:^|[\s_-])(?:times|cross|x|xmark|close|cancel|remove|ban|no|false|unchecked)(?:$|[\s_-])/i, '✗'],
  [/(?:^|[\s_-])(?:check|checked|checkmark|tick|ok|yes|true|done)(?:$|[\s_-])/i, '✓'],
  [/(?:^|[\s_-])(?:minus|dash)(?:$|[\s_-])/i, '–'],
];

/** Reads a table as code, as data or, where it only arranges the page, as the blocks inside it. */
export function readTable(
  page: Page,
  kept: Uint8Array,
  table: number,
  blocksOf: (node: number) => ContentNode[],
): ContentNode[] {
  const parts: Parts = { rows: [], cells: [], captions: [], strays: [] };
  gather(page, kept, table, parts, undefined);
  const codeCells = codeCellsOf(page, parts.cells);
  const code = codeCells && readCode(page, kept, codeCells);
  const above = parts.strays.flatMap(blocksOf);
  const caption = parts.captions.flatMap(blocksOf);
  if (code) return [...above, ...caption, code];

  const rows = readRows(page, kept, parts, blocksOf);
  const isPresentation = /^(?:presentation|none)$/.test(page.attribute(table, 'role') ?? '');
  const grid = isPresentation ? undefined : layOut(rows);
  const cells: Cell[] = [];
  for (const row of rows) for (const { cell } of row) cells.push(cell);
  if (grid && isData(grid, cells)) return [...above, { kind: 'table', caption, headed: isHeaded(grid), rows: grid }];
  return [...above, ...caption, ...cells.flatMap(({ blocks }) => blocks)];
}

function gather(page: Page, kept: Uint8Array, parent: number, parts: Parts, row: number[] | undefined): void {
  for (let node = parent + 1; node < page.end(parent); node = page.end(node)) {
    const tag = page.tag(node);
    if (row && (tag === Tag.Td || tag === Tag.Th)) {
      if (kept[node] || !page.isHidden(node)) row.push(node);
    } else if (tag === Tag.Tr) {
      if (!kept[node] && page.isHidden(node)) continue;
      const cells: number[] = [];
      parts.rows.push(node);
      parts.cells.push(cells);
      gather(page, kept, node, parts, cells);
    } else if (tag === Tag.Caption) parts.captions.push(node);
    else if (holdsParts(page, node)) gather(page, kept, node, parts, row);
    else if (kept[node]) parts.strays.push(node);
  }
}

function holdsParts(page: Page, node: number): boolean {
  for (let inner = node; inner < page.end(node); inner++) {
    const tag = page.tag(inner);
    if (tag === Tag.Table) return false;
    if (tag === Tag.Tr || tag === Tag.Td || tag === Tag.Th) return true;
  }
  return false;
}

function readRows(
  page: Page,
  kept: Uint8Array,
  parts: Parts,
  blocksOf: (node: number) => ContentNode[],
): SpanningCell[][] {
  const groups = parts.rows.map((row) => page.parent(row));
  const rank = (at: number): number => (page.tag(groups[at]) === Tag.Tfoot ? 1 : 0);
  // A span stops at the end of its `thead` or `tbody`.
  const rowsLeft = new Int32Array(groups.length);
  for (let at = groups.length - 1; at >= 0; at--)
    rowsLeft[at] = groups[at] === groups[at + 1] ? rowsLeft[at + 1] + 1 : 1;
  const order = groups.map((_, at) => at).sort((a, b) => rank(a) - rank(b));
  return order.map((at) =>
    parts.cells[at].map((node): SpanningCell => {
      const header = page.tag(node) === Tag.Th || page.tag(groups[at]) === Tag.Thead;
      const blocks = blocksOf(node);
      const height = spanOf(page, node, 'rowspan');
      return {
        cell: {
          header,
          align: alignOf(page, node),
          blocks: blocks.length > 0 || !kept[parts.rows[at]] ? blocks : iconLabel(page, node),
        },
        columns: Math.min(spanOf(page, node, 'colspan') || 1, MOST_COLUMNS),
        rows: height === 0 ? rowsLeft[at] : Math.min(height, rowsLeft[at]),
      };
    }),
  );
}

/** Comparison tables say yes and no with icons, and spell them out for screen readers at most. */
function iconLabel(page: Page, cell: number): ContentNode[] {
  let sign: string | undefined;
  for (let node = cell + 1; node < Math.min(page.end(cell), cell + 12); node++) {
    const tag = page.tag(node);
    if (tag === Tag.Button || tag === Tag.A || tag === Tag.Input || page.has(node, Flag.Undisplayed)) break;
    if (tag !== Tag.Svg && tag !== Tag.Span && tag !== Tag.I) continue;
    const spoken = tag === Tag.Span && page.has(node, Flag.Inert) ? shortText(page, node) : undefined;
    const text = collapse(spoken ?? page.attribute(node, 'aria-label') ?? page.attribute(node, 'title') ?? '').trim();
    if (text !== '' && text.length <= LONGEST_NAME) return [{ kind: 'paragraph', inlines: [{ kind: 'text', text }] }];
    // Utility classes such as `gap-x-2` name no icon.
    const names = `${page.classOf(node)} ${page.attribute(node, 'data-icon') ?? ''}`.replace(/\S+-x-\d\S*/g, '');
    sign ??= ICON_SIGNS.find(([name]) => name.test(names))?.[1];
  }
  return sign ? [{ kind: 'paragraph', inlines: [{ kind: 'text', text: sign }] }] : [];
}

function spanOf(page: Page, cell: number, name: string): number {
  const value = page.attribute(cell, name);
  const span = value === undefined ? 1 : Number.parseInt(value, 10);
  return span >= 0 ? span : 1;
}

function alignOf(page: Page, cell: number): Cell['align'] {
  const align = page.attribute(cell, 'align') ?? /text-align:\s*(\w+)/.exec(page.attribute(cell, 'style') ?? '')?.[1];
  return align === 'center' || align === 'right' ? align : undefined;
}

/** Many tables name their columns in ordinary cells: in bold, or in words above rows of figures. */
function isHeaded([first, second]: (Cell | undefined)[][]): boolean {
  if (first.every((cell) => !cell || cell.header)) return true;
  if (!second) return false;
  if (first.every((cell) => !cell || cell.header || isBold(cell))) return true;
  const textOf = (cell: Cell | undefined): string =>
    cell?.blocks.map((block) => (block.kind === 'paragraph' ? plainText(block.inlines) : '')).join(' ') ?? '';
  const isName = (text: string): boolean => text !== '' && text.length <= LONGEST_NAME && !/\d/.test(text);
  return first.length > 2 && first.slice(1).map(textOf).every(isName) && /\d/.test(second.map(textOf).join(''));
}

function isBold({ blocks: [block, more] }: Cell): boolean {
  if (more || block.kind !== 'paragraph' || block.inlines.length > 1) return false;
  const [inline] = block.inlines;
  return inline.kind === 'styled' && inline.style === Style.strong;
}

function isData(grid: (Cell | undefined)[][], cells: Cell[]): boolean {
  if (grid.length === 0) return false;
  const headers = cells.filter((cell) => cell.header && cell.blocks.length > 0).length;
  if (grid[0].length === 1) return headers > 0 && grid.length > 1 && !cells.some(isPageSection);
  if (grid.length === 1 && headers === 0) return cells.every(({ blocks }) => blocks.length <= 1 && weigh(blocks) < 80);
  if (headers > 1 && grid.length > 1) return true;
  const sections = cells.filter(isPageSection).length;
  return (
    sections === 0 ||
    (grid.length > 4 && sections * 8 < cells.length && !cells.some(({ blocks }) => weigh(blocks) > 5 * LONGEST_VALUE))
  );
}

function isPageSection({ blocks }: Cell): boolean {
  return weigh(blocks) > LONGEST_VALUE;
}

/** About how many characters some blocks hold. What a pipe table's cell cannot show weighs the most. */
function weigh(blocks: ContentNode[]): number {
  let weight = 0;
  for (const block of blocks) {
    if (block.kind === 'table' || (block.kind === 'code' && block.text.includes('\n'))) return Number.POSITIVE_INFINITY;
    if (block.kind === 'paragraph') weight += plainText(block.inlines).length;
    else if (block.kind === 'heading') weight += blocks.length > 1 ? LONGEST_VALUE : 0;
    else if (block.kind === 'list') for (const item of block.items) weight += weigh(item.blocks);
    else if ('blocks' in block) weight += weigh(block.blocks);
  }
  return weight;
}
