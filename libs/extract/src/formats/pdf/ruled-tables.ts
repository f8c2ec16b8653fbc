import { splitWhere } from '../grouping.js';
import type { Table } from './blocks.js';
import { linesOf, splitAtWalls } from './lines.js';
import {
  type Box,
  boxAround,
  centreOf,
  middleOf,
  overlapAcross,
  overlapDown,
  type PdfPage,
  type TextRun,
  widthOf,
} from './page.js';
import { splitTightRows } from './rows.js';

/** In points: rules this near touch, or are one. */
const NEAR = 3;
/** More are a drawing. */
const MOST_RULES = 1500;

const isHorizontal = (rule: Box): boolean => widthOf(rule) > rule.bottom - rule.top;

/** The tables whose columns are parted by rules, and the runs outside them. */
export function ruledTables(page: PdfPage): { tables: Table[]; rest: TextRun[] } {
  const tables: Table[] = [];
  let rest = page.runs;
  for (const grid of gridsOf(page.rules)) {
    const box = boxAround(grid);
    const isInside = (run: TextRun): boolean =>
      run.left > box.left - NEAR && run.left < box.right && middleOf(run) > box.top && middleOf(run) < box.bottom;
    const rows = rowsOf(grid, box, rest.filter(isInside));
    const filled = rows.flat().filter((cell) => cell.length > 0).length;
    // A chart's grid is mostly empty, and a frame around columns of text is one tall row.
    if (!(rows[0]?.length > 1) || filled < rows.length * rows[0].length * 0.3) continue;
    if (rows.length === 1 && box.bottom - box.top > page.height / 2) continue;
    tables.push({ kind: 'table', ...box, rows, page: page.number });
    rest = rest.filter((run) => !isInside(run));
  }
  return { tables, rest };
}

/** Groups the rules that touch. Inner grids come first, so that a frame does not take their text. */
function gridsOf(rules: Box[]): Box[][] {
  if (rules.length > MOST_RULES) return [];
  const left = new Set(rules);
  const grids: Box[][] = [];
  for (const first of left) {
    left.delete(first);
    const grid = [first];
    for (const rule of grid) {
      for (const other of left) {
        if (overlapAcross(rule, other) < -NEAR || overlapDown(rule, other) < -NEAR) continue;
        left.delete(other);
        grid.push(other);
      }
    }
    if (grid.length > 2) grids.push(grid);
  }
  return grids.sort((a, b) => widthOf(boxAround(a)) - widthOf(boxAround(b)));
}

function positionsOf(values: number[]): number[] {
  return splitWhere(
    values.sort((a, b) => a - b),
    (value, previous) => value - previous > NEAR,
  ).map(([first]) => first);
}

/** A cell that spans has its text in its first slot. Rows and columns with no text are left out. */
function rowsOf(grid: Box[], box: Box, runs: TextRun[]): Table['rows'] {
  const across = grid.filter(isHorizontal);
  const down = grid.filter((rule) => !isHorizontal(rule));
  const xs = positionsOf([box.left, ...down.map(centreOf)]);
  const ys = positionsOf([box.top, ...across.map(middleOf)]);
  const wallsAt = (y: number): number[] => down.filter((rule) => rule.top < y && rule.bottom > y).map(centreOf);
  const cells = ys.map(() => xs.map((): TextRun[] => []));
  for (const whole of runs) {
    const y = middleOf(whole);
    const walls = wallsAt(y);
    for (const run of splitAtWalls(whole, walls)) {
      const x = Math.min(centreOf(run), run.left + run.size);
      const wall = Math.max(box.left, ...walls.filter((at) => at < x));
      const ceiling = Math.max(
        box.top,
        ...across.filter((rule) => rule.left < x && rule.right > x && rule.top < y).map(middleOf),
      );
      cells[ys.findLastIndex((at) => at <= ceiling)][xs.findLastIndex((at) => at <= wall)].push(run);
    }
  }
  const used = xs.map((_, column) => cells.some((row) => row[column].length > 0));
  const rows = cells
    .filter((row) => row.some((cell) => cell.length > 0))
    .map((row) => row.filter((_, column) => used[column]).map(linesOf));
  // Some tables rule off only their head and their foot.
  return rows.length <= 3 ? rows.flatMap(splitTightRows) : rows;
}
