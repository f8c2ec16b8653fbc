import { splitWhere } from '../grouping.js';
import { endsShort, type Line } from './lines.js';
import { boxAround } from './page.js';

const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

/**
 * Splits cells that hold several rows with no space or rule between them. They do when most lines of the first column
 * have others beside them, and are not there because the lines above them wrapped.
 */
export function splitTightRows(cells: Line[][]): Line[][][] {
  const margins = cells.map((lines) => boxAround(lines).right);
  const placed = cells
    .flatMap((lines, column) =>
      lines.map((line, at) => {
        const above = lines[at - 1];
        const isFresh =
          above !== undefined &&
          (endsShort(above, line, margins[column]) || FIGURE.test(above.text) || !/^[\p{Ll}\p{Lo}(]/u.test(line.text));
        return { line, column, isFresh };
      }),
    )
    .sort((a, b) => a.line.baseline - b.line.baseline);
  const levels = splitWhere(placed, ({ line }, previous) => line.baseline - previous.line.baseline > line.size * 0.3);
  // Cells that wrap seldom all take as many lines.
  const full = levels.filter((level) => level.length === cells.length).length;
  const isGrid = full >= levels.length * 0.75 && full * cells.length >= 12;
  const startsRow = (level: typeof placed): boolean =>
    level.length > 1 && level.some(({ column }) => column === 0) && (isGrid || level.every(({ isFresh }) => isFresh));
  if (levels.filter(startsRow).length < (cells[0].length - 1) * 0.6) return [cells];
  return splitWhere(levels, startsRow).map((row) =>
    cells.map((_, at) => row.flat().flatMap(({ line, column }) => (column === at ? [line] : []))),
  );
}
