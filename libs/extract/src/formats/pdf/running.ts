import { tally } from '../grouping.js';
import type { Body } from './blocks.js';
import type { Line } from './lines.js';
import type { PdfPage, TextRun } from './page.js';

/** How many lines at the top and at the bottom of a page may be a running header or footer. */
const MARGIN_LINES = 3;
const NUMBERS = [/^(\d+)\b/, /\b(\d+)$/, /\b(\d+) ?(?:\/|of) ?\d+$/];
const ROMAN = /^[ivxl]{1,6}$/i;

/** The runs of running headers, footers and page numbers: what stands apart at a page's edge, and recurs there. */
export function runningRuns(pages: PdfPage[], linesByPage: Line[][], body: Body): Set<TextRun> {
  const candidates = pages.flatMap((page, at) => {
    const lines = linesByPage[at];
    return [...new Set([...setApart(lines), ...setApart(lines.toReversed())])]
      .filter((line) => line.size < body.size * 1.25 && (line.top < page.height * 0.2 || line.top > page.height * 0.8))
      .map((line) => {
        const height = Math.round(line.baseline / 4);
        // A page number goes up with the page, at either end of a header whose words may change with the chapter.
        const offsets = NUMBERS.flatMap((pattern) => pattern.exec(line.text)?.[1] ?? []).map(
          (found) => +found - page.number,
        );
        const numberings = [...new Set(offsets)].map((offset) => `${height} ${offset}`);
        return { line, height, wording: `${height} ${line.text.replace(/\d+/g, '0')}`, numberings };
      });
  });
  const wordings = tally(candidates.map(({ wording }) => wording));
  const numberings = tally(candidates.flatMap((candidate) => candidate.numberings));
  const enough = Math.max(2, Math.min(4, pages.length / 2));
  const recurring = new Set(
    candidates.filter(
      (candidate) =>
        (wordings.get(candidate.wording) ?? 0) >= enough ||
        candidate.numberings.some((key) => (numberings.get(key) ?? 0) >= Math.min(3, enough)),
    ),
  );
  // Front matter and short chapters have headers of their own, at the same height.
  const heights = tally([...recurring].map(({ height }) => height));
  const isHeaderHeight = (height: number): boolean => (heights.get(height) ?? 0) >= Math.max(4, pages.length / 2);
  return new Set(
    candidates
      .filter(
        (candidate) => recurring.has(candidate) || isHeaderHeight(candidate.height) || ROMAN.test(candidate.line.text),
      )
      .flatMap(({ line }) => line.runs),
  );
}

/** The first lines, if a gap parts them from the rest of the page. */
function setApart(lines: Line[]): Line[] {
  for (let taken = 1; taken <= MARGIN_LINES && taken < lines.length; taken++) {
    const [last, next] = [lines[taken - 1], lines[taken]];
    if (Math.abs(next.baseline - last.baseline) > last.size * 1.7) return lines.slice(0, taken);
  }
  return [];
}
