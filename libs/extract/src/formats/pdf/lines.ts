import { commonest, shareOf, splitWhere } from '../grouping.js';
import { type Box, boxAround, overlapDown, type TextRun, widthOf } from './page.js';

/** Runs side by side. Its size and baseline are those of most of its text. */
export interface Line extends Box, Pick<TextRun, 'text' | 'baseline' | 'size'> {
  /** From left to right. */
  runs: TextRun[];
  bold: boolean;
  monospace: boolean;
}

export const CJK = /[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]/;
export const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
/** The dots that lead to a page number in a table of contents. */
export const LEADER = /(?: ?\.){5,}/g;

/** In font sizes, as all distances are unless they say otherwise. */
const SPACE = 0.15;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
/** TeX draws an accent as a glyph of its own, before its letter. */
const ACCENTS: Record<string, string> = {
  '¨': '\u0308',
  '´': '\u0301',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030c',
  '¸': '\u0327',
};

/** Runs that share a baseline, from the top of the page, each group from the left. */
export function byBaseline(runs: TextRun[]): TextRun[][] {
  return splitWhere(
    runs.toSorted((a, b) => a.baseline - b.baseline),
    (run, _, [first]) => run.baseline - first.baseline > Math.min(run.size, first.size) * 0.2,
  ).map((group) => group.sort((a, b) => a.left - b.left));
}

/** The lines of one column, from the top, with their superscripts and subscripts. */
export function linesOf(runs: TextRun[]): Line[] {
  const rows = byBaseline(runs).map((row) => ({
    row,
    main: row.reduce((a, b) => (b.text.length > a.text.length ? b : a)),
  }));
  return splitWhere(rows, ({ main }, _, group) => {
    const longest = group.reduce((a, b) => (b.main.text.length > a.main.text.length ? b : a)).main;
    return overlapDown(main, longest) < Math.min(main.size, longest.size) * 0.5;
  }).map((group) => lineOf(group.flatMap(({ row }) => row).sort((a, b) => a.left - b.left)));
}

/** Cuts runs that stand side by side wherever a gap is at least this wide. */
export function splitAtGaps(runs: TextRun[], gap: number): TextRun[][] {
  let right = runs[0]?.right;
  return splitWhere(runs, (run, previous) => {
    right = Math.max(right, previous.right);
    return run.left - right >= Math.max(run.size, previous.size) * gap;
  });
}

export function lineOf(runs: TextRun[]): Line {
  const size = commonest(runs, (run) => run.size);
  const main = runs.find((run) => run.size === size) ?? runs[0];
  const { left, right } = boxAround(runs);
  // A typewriter font has no bold, and no Chinese or Japanese.
  const proportional = runs.filter((run) => !run.font.monospace);
  const monospace =
    runs[0].font.monospace &&
    proportional.every((run) => CJK.test(run.text) || !/\p{L}{2}/u.test(run.text) || run.font.italic);
  return {
    left,
    right,
    top: main.top,
    bottom: main.bottom,
    baseline: main.baseline,
    size,
    runs,
    bold: shareOf(proportional.length > 0 ? proportional : runs, (run) => run.font.bold) > 0.9,
    monospace,
    text: textOf(runs, main, monospace),
  };
}

function textOf(runs: TextRun[], main: TextRun, monospace: boolean): string {
  const ordered = shareOf(runs, (run) => RIGHT_TO_LEFT.test(run.text)) > 0.5 ? runs.toReversed() : runs;
  let text = '';
  ordered.forEach((run, at) => {
    const previous = ordered[at - 1];
    if (previous) {
      const gap = Math.max(run.left - previous.right, previous.left - run.right);
      // Some programs make bold by drawing twice.
      if (run.text === previous.text && Math.abs(run.left - previous.left) < run.size * 0.1) return;
      const spaces = monospace ? Math.min(80, Math.round(gap / characterWidth(runs[0]))) : 1;
      if (gap > main.size * SPACE) text += ' '.repeat(Math.max(1, spaces));
    }
    const isRaised = run.size < main.size * 0.9 && run.baseline < main.baseline - main.size * 0.15;
    text += isRaised && /^[\d,]+$/.test(run.text) ? run.text.replace(/\d/g, (digit) => SUPERSCRIPTS[+digit]) : run.text;
  });
  return text.replace(/([¨´ˆ˜ˇ¸])([a-z])/gi, (pair, accent, letter) => {
    const composed = (letter + ACCENTS[accent]).normalize();
    return composed.length === 1 && !monospace ? composed : pair;
  });
}

export function characterWidth(run: TextRun): number {
  return widthOf(run) / run.text.length || run.size;
}

/** Whether `line` ended by choice: the first word of `next` would have fitted before `margin`. */
export function endsShort(line: Line, next: Line, margin: number): boolean {
  const word = CJK.test(next.text[0]) ? 2 : next.text.search(/\s|$/);
  return margin - line.right > (word + 1) * characterWidth(next.runs[0]) * 1.2 + line.size * 0.5;
}

/** Text that all but fills its cell comes in one run with its neighbour's. It parts at the space nearest the wall. */
export function splitAtWalls(run: TextRun, walls: number[]): TextRun[] {
  const width = characterWidth(run);
  for (const wall of walls) {
    if (wall < run.left + width || wall > run.right - width) continue;
    const expected = (wall - run.left) / width;
    const [space] = [...run.text.matchAll(/ /g)]
      .map(({ index }) => index)
      .sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected));
    if (!(Math.abs(space - expected) < 4)) continue;
    const before = { ...run, text: run.text.slice(0, space), right: wall };
    const after = { ...run, text: run.text.slice(space + 1), left: wall };
    return [before, after].flatMap((part) => splitAtWalls(part, walls));
  }
  return [run];
}
