import { extractAsync } from '@pagemill/extract';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makePdf, type Text } from './make-pdf.js';

const read = (...file: Parameters<typeof makePdf>) =>
  extractAsync(makePdf(...file), { url: 'https://example.com/a.pdf' });
const blocks = async (...file: Parameters<typeof makePdf>) => (await read(...file)).markdown.split('\n\n');
const column = (lines: string[], x: number, y: number) => lines.map((line, at): Text => [line, x, y + at * 12]);
const row = (cells: string[], xs: number[], y: number, font?: Text[4]) =>
  cells.flatMap((cell, at): Text[] => (cell ? [[cell, xs[at], y, 10, font]] : []));
const grid = (xs: number[], ys: number[]) => [
  ...xs.map((x) => `${x} ${800 - ys[0]} m ${x} ${800 - ys.at(-1)} l S`),
  ...ys.map((y) => `${xs[0]} ${800 - y} m ${xs.at(-1)} ${800 - y} l S`),
];

const LEFT = [
  'The vat is filled before dawn, and the pulp is',
  'stirred until no lump is left in it. Then the mould',
  'is dipped, lifted and shaken, so that all of the',
];
const RIGHT = [
  'fibres lie across each other. The sheet is laid on',
  'a felt, and a second felt is laid over it, until the',
  'pile is tall enough to be taken to the press.',
];
const BODY = 'Every sheet is held up to the light before it is packed.';

describe('reading order', () => {
  it('is by columns, in whatever order the page is drawn', async () => {
    const texts: Text[] = [
      ['Making a sheet', 50, 60, 18],
      ...column(LEFT, 50, 100),
      ...column(RIGHT, 300, 100),
      [`${BODY} ${BODY}`, 50, 170],
    ];
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(texts, { minLength: texts.length }), async (drawn) => {
        expect(await blocks([drawn])).toEqual(['# Making a sheet', [...LEFT, ...RIGHT].join(' '), `${BODY} ${BODY}`]);
      }),
      { seed: 1, numRuns: 12 },
    );
  });

  it('holds on a page that is printed on its side, and a watermark is dropped', async () => {
    const sideways = (lines: string[]) => [
      ...lines.map((line, at) => `BT /Sans 10 Tf 0 1 -1 0 ${100 + at * 12} 50 Tm (${line}) Tj ET`).reverse(),
      'BT /Sans 40 Tf 0.7 0.7 -0.7 0.7 100 100 Tm (DRAFT) Tj ET',
    ];
    expect(await blocks([sideways(LEFT), sideways(RIGHT)])).toEqual([[...LEFT, ...RIGHT].join(' ')]);
  });

  it('is that of the tags, which also name the headings and the artifacts', async () => {
    const marked = (id: number, text: Text) => [`/P <</MCID ${id}>> BDC`, text, 'EMC'];
    const page = [
      ...marked(0, ['Read this last.', 50, 100]),
      ...marked(1, ['Read this first', 50, 300]),
      '/Artifact BMC',
      ['ad', 50, 200] as Text,
      'EMC',
    ];
    const element = (role: string, id: number) => `<</S/${role}/P 6 0 R/Pg 4 0 R/K ${id}>>`;
    const extra = [
      '<</Type/StructTreeRoot/K[8 0 R 7 0 R]/ParentTree<</Nums[0[7 0 R 8 0 R]]>>>>',
      element('P', 0),
      element('H2', 1),
    ];
    expect(await blocks([page], { catalog: '/StructTreeRoot 6 0 R', extra })).toEqual([
      '## Read this first',
      'Read this last.',
    ]);
  });
});

it('text in a predefined CJK encoding is read', async () => {
  // 日本語, in Shift JIS.
  expect(await blocks([[['\\223\\372\\226\\173\\214\\352', 50, 100, 10, 'Japanese']]])).toEqual(['日本語']);
});

describe('headings', () => {
  const section = (title: string, y: number, font: Text[4] = 'Bold'): Text[] => [
    [title, 50, y, 10, font],
    [BODY, 50, y + 20],
  ];

  it('of the size of the text are known by their weight, and ranked by their numbers', async () => {
    const page = [
      ...section('1 Method', 100),
      ...section('1.1 Pulp', 150),
      ...section('2 Results', 200),
      ...section('Handle with care.', 250),
    ];
    expect((await blocks([page])).filter((block) => block !== BODY)).toEqual([
      '# 1 Method',
      '## 1.1 Pulp',
      '# 2 Results',
      'Handle with care.',
    ]);
  });

  it('that look like any other line are known by the outline', async () => {
    const page = ['Method', 'Pulp', 'Results'].flatMap((title, at) => section(title, 100 + at * 50, 'Sans'));
    const entry = (title: string, links: string) => `<</Title(${title})/Dest[4 0 R/Fit]${links}>>`;
    const extra = [
      '<</First 7 0 R>>',
      entry('Method', '/First 8 0 R/Next 9 0 R'),
      entry('Pulp', ''),
      entry('Results', ''),
    ];
    expect(await blocks([page], { catalog: '/Outlines 6 0 R', extra })).toEqual([
      '# Method',
      BODY,
      '## Pulp',
      BODY,
      '# Results',
      BODY,
    ]);
  });
});

describe('a table', () => {
  it('keeps its header, its empty cells and its wrapped cells without rules', async () => {
    const xs = [50, 150, 320];
    const page = [
      ...row(['', 'Use', 'Grams'], [50, 200, 310], 100, 'Bold'),
      ...row(['Laid', 'Letters, and books that', '90'], xs, 120),
      ...row(['', 'are bound by hand', ''], xs, 132),
      ...row(['Wove', '', '120'], xs, 152),
    ];
    expect(await blocks([page])).toEqual([
      '|  | Use | Grams |\n| --- | --- | --- |\n| Laid | Letters, and books that are bound by hand | 90 |\n| Wove |  | 120 |',
    ]);
  });

  it('has a row for each line where its rows are set close', async () => {
    const rows = ['name size use', 'demy large maps', 'crown small books', 'royal large plans'].map((cells) =>
      cells.split(' '),
    );
    const [table] = await blocks([rows.flatMap((cells, at) => row(cells, [50, 120, 190], 100 + at * 12))]);
    expect(table.split('\n').toSpliced(1, 1)).toEqual(rows.map((cells) => `| ${cells.join(' | ')} |`));
  });

  it('parts cells that all but touch at its rules, and goes on over the page', async () => {
    const page = (cells: string[]) => [
      ...grid([48, 83, 150], [88, 104, 120]),
      ...row(['Price', 'Stock'], [50, 85], 100),
      ...row(cells, [50, 85], 116),
    ];
    expect(await blocks([page(['$16.56', '1380']), page(['$12.43', '934'])])).toEqual([
      '| Price | Stock |\n| --- | --- |\n| $16.56 | 1380 |\n| $12.43 | 934 |',
    ]);
  });

  it('is not made of terms and their definitions', async () => {
    const entry = (term: string, y: number): Text[] => [
      [term, 50, y, 10, 'Mono'],
      [BODY, 120, y],
    ];
    expect(await blocks([[...entry('check', 100), ...entry('pack', 120)]])).toEqual([`check ${BODY}`, `pack ${BODY}`]);
  });
});

it('list items nest by their indent', async () => {
  const page: Text[] = [
    ['1. Beat the rags', 50, 100],
    ['- linen', 70, 112],
    ['- cotton', 70, 124],
    ['2. Fill the vat', 50, 136],
  ];
  expect(await blocks([page])).toEqual(['1. Beat the rags\n   - linen\n   - cotton\n2. Fill the vat']);
});

it('each page is anchored at the first block that starts on it', async () => {
  const { markdown, anchors } = await read([
    column(LEFT, 50, 100),
    [...column(RIGHT, 50, 100), [BODY, 50, 300]],
    [],
    [['The end.', 50, 400]],
  ]);
  expect(anchors.map(({ line, id }) => [id, markdown.split('\n')[line].slice(0, 8)])).toEqual([
    ['page=1', 'The vat '],
    ['page=2', 'Every sh'],
    ['page=4', 'The end.'],
  ]);
});
