import { shareOf, splitWhere, tally } from '../grouping.js';
import type { Body, Flow, Table } from './blocks.js';
import { byBaseline, type Line, lineOf, linesOf, RIGHT_TO_LEFT, splitAtGaps } from './lines.js';
import { boxAround, middleOf, type TextRun, widthOf } from './page.js';

/** A line's part between wide gaps, or a ruled table. */
type Piece = Line | Table;

/** In font sizes. */
const NARROWEST_GUTTER = 0.3;
const WIDEST_SPACE = 0.8;
const NARROWEST_COLUMN = 9;
const MOST_GUTTERS_TRIED = 12;

const isLine = (piece: Piece): piece is Line => 'runs' in piece;

/** A page's columns and tables in reading order, from their places alone. */
export function flowsByPlace(runs: TextRun[], tables: Table[], body: Body): Flow[] {
  const pieces = [...piecesOf(runs, NARROWEST_GUTTER), ...tables];
  pieces.sort((a, b) => middleOf(a) - middleOf(b));
  return cut(pieces, body).flatMap((column) =>
    splitWhere(column, (piece, previous) => !isLine(piece) || !isLine(previous)).map(
      (group): Flow =>
        isLine(group[0])
          ? { kind: 'lines', lines: linesOf(group.filter(isLine).flatMap((line) => line.runs)) }
          : group[0],
    ),
  );
}

function piecesOf(runs: TextRun[], gap: number): Line[] {
  return byBaseline(runs).flatMap((row) => splitAtGaps(row, gap).map(lineOf));
}

/** Cuts at a gutter into what is above, beside and below it, and each part again. */
function cut(pieces: Piece[], body: Body): Piece[][] {
  const edges = [...tally(pieces.map(({ left }) => Math.floor(left)))]
    .filter(([, count]) => count >= 2)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_GUTTERS_TRIED)
    .map(([edge]) => edge)
    .sort((a, b) => a - b);
  const bands = edges.flatMap((edge) => {
    const crosses = (piece: Piece): boolean =>
      piece.left < edge - 1 && piece.right > edge - body.size * NARROWEST_GUTTER;
    return splitWhere(pieces, (piece, previous) => crosses(piece) || crosses(previous))
      .filter((band) => band.length >= 4)
      .map((band) => ({ edge, beside: sideBySide(band, edge, body) }));
  });
  // The longest first: the wide spaces of justified text make short ones.
  for (const { edge, beside } of bands.sort((a, b) => b.beside.length - a.beside.length)) {
    const left = beside.filter((piece) => piece.left < edge - 1);
    const right = beside.filter((piece) => piece.left >= edge - 1);
    if (!areColumns(left, right, edge, body)) continue;
    const start = pieces.indexOf(beside[0]);
    const isMirrored = shareOf(beside.filter(isLine), ({ text }) => RIGHT_TO_LEFT.test(text)) > 0.5;
    const sides = isMirrored ? [right, left] : [left, right];
    return [pieces.slice(0, start), ...sides, pieces.slice(start + beside.length)].flatMap((part) => cut(part, body));
  }
  return pieces.length > 0 ? [pieces] : [];
}

/** Leaves out the short lines, such as headings, that stand clear above or below the columns. */
function sideBySide(band: Piece[], edge: number, body: Body): Piece[] {
  let bottom = -Infinity;
  const stretches = splitWhere(band, (piece, previous) => {
    bottom = Math.max(bottom, previous.bottom);
    return piece.top - bottom > body.size * body.leading * 0.6;
  });
  const hasBoth = (stretch: Piece[]): boolean =>
    stretch.some(({ left }) => left < edge - 1) && stretch.some(({ left }) => left >= edge - 1);
  const [first, last] = [stretches.findIndex(hasBoth), stretches.findLastIndex(hasBoth)];
  if (first < 0) return [];
  // A right column that is the longer one needs no help: what is below both is read after it.
  return stretches
    .slice(first, last + 1)
    .flat()
    .concat(leftTail(stretches.slice(last + 1), edge));
}

/** The rest of a left column that is longer than the right, if it is more than a heading and a line. */
function leftTail(stretches: Piece[][], edge: number): Piece[] {
  const tail = stretches.flat();
  return tail.length > 3 && tail.every(({ left }) => left < edge - 1) ? tail : [];
}

/** Columns are wide and full of text that wraps. The columns of a table are not, or they start their cells together. */
function areColumns(left: Piece[], right: Piece[], edge: number, body: Body): boolean {
  if (left.length < 2 || right.length < 2) return false;
  const [leftLines, beyond] = [left, right].map((side) =>
    piecesOf(
      side.filter(isLine).flatMap(({ runs }) => runs),
      WIDEST_SPACE,
    ),
  );
  const rightLines = beyond.filter((line) => line.left < edge + body.size * NARROWEST_COLUMN);
  if (leftLines.length < 2 || rightLines.length < 2) return false;
  const widths = [widthOf(boxAround(leftLines)), widthOf(boxAround(rightLines))];
  if (Math.min(...widths) < body.size * NARROWEST_COLUMN) return false;
  const areEqual = Math.min(...widths) > Math.max(...widths) * 0.85;
  const fullness = Math.min(
    shareOf(leftLines, (line) => widthOf(line) > widths[0] * 0.75),
    shareOf(rightLines, (line) => widthOf(line) > widths[1] * 0.75),
  );
  const isLong = Math.min(leftLines.length, rightLines.length) >= 12;
  // Headings of its own show a column, whatever it holds.
  const headings = rightLines.filter((line) => line.left < edge + 2 && line.size > body.size * 1.14);
  if (isLong && headings.length >= 2 && leftLines.some((line) => line.size === headings[0].size)) return true;
  if (fullness < (areEqual && isLong ? 0.2 : 0.55)) return false;
  if (!isLong && !(wraps(leftLines) && wraps(rightLines))) return false;
  return !startTogether(leftLines, rightLines, body);
}

function wraps(lines: Line[]): boolean {
  return lines.slice(1).some(({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text));
}

/** Whether most paragraphs have one beside them that shares their top or their middle, as the cells of a row do. */
function startTogether(left: Line[], right: Line[], body: Body): boolean {
  const [ours, theirs] = [left, right].map((lines) =>
    splitWhere(lines, (line, previous) => line.baseline - previous.baseline > line.size * body.leading * 1.15).map(
      boxAround,
    ),
  );
  const paired = ours.filter((a) =>
    theirs.some((b) => Math.abs(a.top - b.top) < 1.5 || Math.abs(middleOf(a) - middleOf(b)) < 1.5),
  );
  return paired.length >= 3 && paired.length > Math.min(ours.length, theirs.length) * 0.7;
}
