import fc from 'fast-check';
import { expect, it } from 'vitest';
import { htmlOf } from '../src/formats/pdf/html.js';
import { blocksOf } from '../src/formats/pdf/layout.js';

const FONTS = [{}, { bold: true }, { monospace: true }].map((style) => ({
  bold: false,
  italic: false,
  monospace: false,
  ...style,
}));
// On a coarse grid, so that chance makes columns, tables and boxes.
const [x, y] = [fc.nat(7).map((at) => 40 + at * 65), fc.nat(20).map((at) => 200 + at * 6)];
const text = fc.record({
  left: x,
  baseline: y,
  size: fc.constantFrom(10, 10, 10, 7, 16),
  font: fc.constantFrom(...FONTS),
  start: fc.constantFrom('', '', '- ', '1. '),
  words: fc.constantFrom(1, 1, 2, 6),
});
const rule = fc.oneof(
  fc
    .tuple(x, y, y)
    .map(([at, a, b]) => ({ left: at - 2, right: at - 2, top: Math.min(a, b), bottom: Math.max(a, b) + 6 })),
  fc
    .tuple(y, x, x)
    .map(([at, a, b]) => ({ top: at, bottom: at, left: Math.min(a, b) - 2, right: Math.max(a, b) + 63 })),
);
const page = fc.record({ texts: fc.array(text, { maxLength: 40, size: 'max' }), rules: fc.array(rule) });

it('however a PDF scatters its text, each word comes out once', () => {
  fc.assert(
    fc.property(fc.array(page, { minLength: 1, maxLength: 2 }), (drawn) => {
      const all: string[] = [];
      const word = () => all[all.push(`w${all.length}x`) - 1];
      const pages = drawn.map(({ texts, rules }, at) => {
        const runs = texts.map(({ start, words, ...run }) => {
          const shown = start + Array.from({ length: words }, word).join(' ');
          const { left, baseline, size } = run;
          return {
            ...run,
            text: shown,
            right: left + (shown.length * size) / 2,
            top: baseline - size * 0.8,
            bottom: baseline + size * 0.2,
          };
        });
        return { number: at + 1, height: 800, slanted: '', runs, rules };
      });
      const found = htmlOf(blocksOf(pages, []), new Set()).match(/w\d+x/g) ?? [];
      expect(found.sort()).toEqual(all.sort());
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 300) },
  );
});
