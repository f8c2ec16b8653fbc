import { splitWhere } from '../grouping.js';
import { type Body, BULLET, type Flow, SENTENCE_END, type Table } from './blocks.js';
import { LEADER, type Line, lineOf, splitAtGaps, splitAtWalls } from './lines.js';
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

type Span = Pick<Box, 'left' | 'right'>;

/** In font sizes: a gap that shows a table, one that may part its columns, and one that ends it. */
const CELL_GAP = 1;
const COLUMN_GAP = 0.5;
const ROW_GAP = 2.5;
/** What stands apart before a list item, a heading or a footnote. */
const LABEL = /^(?:[\dA-Z]{1,3}(?:\.\d+)+\.?|\(?\w{1,3}[.)]|\[\w+\]|[⁰¹²³⁴-⁹]+|[^\p{L}\p{N}])$/u;

/** Finds the tables that only white space holds together, in the lines of one column. */
export function withAlignedTables(lines: Line[], page: PdfPage, body: Body): Flow[] {
  const flows: Flow[] = [];
  let done = 0;
  for (let at = 0; at < lines.length; at++) {
    const found = tableAround(lines, at, done, page, body);
    if (!found) continue;
    flows.push({ kind: 'lines', lines: lines.slice(done, found.start) }, found.table);
    done = found.end;
    at = Math.max(at, done - 1);
  }
  return [...flows, { kind: 'lines', lines: lines.slice(done) }];
}

/** The gaps between a line's cells, or between it and a line beside it, half a line lower. */
function gapsOf(line: Line, next: Line | undefined, body: Body): Span[] {
  if (line.monospace && !body.monospace) return [];
  const cells = splitAtGaps(line.runs, CELL_GAP).map(boxAround);
  const label = line.text.split(' ', 1)[0];
  if (cells.length === 2 && (LABEL.test(label) || BULLET.test(line.text)) && line.runs[0].text === label) return [];
  if (
    cells.length === 1 &&
    next &&
    overlapDown(line, next) > 0 &&
    overlapAcross(line, next) < -line.size * COLUMN_GAP
  ) {
    return [{ left: Math.min(line.right, next.right), right: Math.max(line.left, next.left) }];
  }
  return cells.slice(1).map((cell, at) => ({ left: cells[at].right, right: cell.left }));
}

/** Grows a table down and up from one line, for as long as no line closes a gap between cells. */
function tableAround(
  lines: Line[],
  seed: number,
  first: number,
  page: PdfPage,
  body: Body,
): { table: Table; start: number; end: number } | undefined {
  const { size } = lines[seed];
  let gaps = gapsOf(lines[seed], lines[seed + 1], body);
  if (gaps.length === 0) return undefined;
  let columns: Span[] = [];
  const take = (at: number, neighbour: Line): boolean => {
    const line = lines[at];
    if (
      -overlapDown(line, neighbour) > size * ROW_GAP ||
      Math.abs(line.size - size) > size * 0.2 ||
      line.text.match(LEADER)
    )
      return false;
    const merged = mergeSpans([...columns, ...line.runs], size * COLUMN_GAP);
    const isOpen = (gap: Span): boolean =>
      merged.some(({ left }, index) => index > 0 && left > gap.left && left <= gap.right);
    const own = gapsOf(line, lines[at + 1], body).filter(isOpen);
    const open = gaps.filter(isOpen);
    // A row may have two cells that all but touch.
    if (open.length < gaps.length * (own.length > 0 ? 0.5 : 1)) return false;
    columns = merged;
    gaps = [...open, ...own];
    return true;
  };
  if (!take(seed, lines[seed])) return undefined;
  let [start, end] = [seed, seed + 1];
  while (end < lines.length && take(end, lines[end - 1])) end++;
  while (start > first && take(start - 1, lines[start])) start--;

  if (end - start < 2) return undefined;
  const walls = columns.flatMap((column) => wallsOf(column, lines.slice(start, end)));
  const bands = bandsOf(lines.slice(start, end), page.rules, body);
  const isRow = (band: Line[]): boolean => cellsOf(band, walls).filter((cell) => cell.length > 0).length > 1;
  const own = bands.slice(bands.findIndex(isRow), bands.findLastIndex(isRow) + 1);
  const rows = joinLoneColumns(own.map((band) => cellsOf(band, walls))).flatMap(splitTightRows);
  const full = rows.filter((row) => row.filter((cell) => cell.length > 0).length > 1);
  if (full.length < 2 || full.length < rows.length / 2 || isProse(rows)) return undefined;
  const taken = own.flat();
  start = lines.indexOf(taken[0]);
  return { table: { kind: 'table', ...boxAround(taken), rows, page: page.number }, start, end: start + taken.length };
}

function mergeSpans(spans: Span[], gap: number): Span[] {
  const merged: Span[] = [];
  for (const { left, right } of spans.toSorted((a, b) => a.left - b.left)) {
    const last = merged.at(-1);
    if (last && left - last.right < gap) last.right = Math.max(last.right, right);
    else merged.push({ left, right });
  }
  return merged;
}

/** Lines between rules or extra space. */
function bandsOf(lines: Line[], rules: Box[], body: Body): Line[][] {
  return splitWhere(
    lines,
    (line, above) =>
      line.baseline - above.baseline > line.size * body.leading * 1.12 ||
      rules.some((rule) => rule.top > above.baseline && rule.bottom < middleOf(line) && overlapAcross(rule, line) > 0),
  );
}

/** Where a column starts, and where inside it more lines have a gap than have text. */
function wallsOf(column: Span, lines: Line[]): number[] {
  const rows = lines.map(({ runs }) =>
    splitAtGaps(
      runs.filter(({ left }) => left >= column.left && left <= column.right),
      COLUMN_GAP,
    ).map(boxAround),
  );
  const gaps = rows.flatMap((cells) => cells.slice(1).map(({ left }, at) => ({ left: cells[at].right, right: left })));
  const cells = rows.flat();
  const count = (spans: Span[], x: number): number => spans.filter(({ left, right }) => left < x && x < right).length;
  const [best] = gaps
    .map(({ right }) => right - 1)
    .map((x) => ({ x, open: count(gaps, x), closed: count(cells, x) }))
    .filter(({ open, closed }) => open >= 2 && open >= closed)
    .sort((a, b) => a.closed - b.closed);
  if (!best) return [column.left - 1];
  return [...wallsOf({ ...column, right: best.x }, lines), ...wallsOf({ ...column, left: best.x + 1 }, lines)];
}

function cellsOf(band: Line[], walls: number[]): Line[][] {
  const cells = walls.map((): Line[] => []);
  const columnOf = (run: TextRun): number => walls.findLastIndex((wall) => wall <= Math.max(walls[0], centreOf(run)));
  for (const line of band) {
    const runs = line.runs.flatMap((run) => splitAtWalls(run, walls));
    for (const cell of splitWhere(runs, (run, previous) => columnOf(run) !== columnOf(previous))) {
      cells[columnOf(cell[0])].push(lineOf(cell));
    }
  }
  return cells;
}

/** With no header, these are terms with their definitions, or lines whose wide spaces happen to align. */
function isProse(rows: Table['rows']): boolean {
  if (rows[0].flat().every(({ bold }) => bold)) return false;
  const lines = rows.flat(2);
  const inked = lines.reduce((sum, line) => sum + widthOf(line), 0);
  if (
    rows.length <= 3 &&
    inked > widthOf(boxAround(lines)) * rows.length * 0.8 &&
    lines.length <= rows.length * rows[0].length
  )
    return true;
  const shared = rows[0].filter((_, column) => rows.filter((row) => row[column].length > 0).length > 1).length;
  if (shared < rows[0].length * 0.6) return true;
  if (shared > 2) return false;
  const defined = rows.filter(
    ([term, meaning]) => term[0]?.monospace || SENTENCE_END.test(meaning?.at(-1)?.text ?? ''),
  );
  return defined.length > rows.length / 2;
}

/** A centred heading over short values looks like a column of its own, but no row has text in both. */
function joinLoneColumns(rows: Line[][][]): Line[][][] {
  const groups = splitWhere([...(rows[0]?.keys() ?? [])], (column, _, group) =>
    rows.some((row) => row[column].length > 0 && group.some((other) => row[other].length > 0)),
  );
  return rows.map((row) => groups.map((group) => group.flatMap((column) => row[column])));
}
