import fc from 'fast-check';
import { encode } from 'gpt-tokenizer/encoding/cl100k_base';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { collect } from '../src/concurrency.js';
import { splitIntoChunks } from '../src/export/chunks/index.js';
import { withoutLinks } from '../src/export/without-links.js';
import { exportRecords, memoryStore } from '../src/index.js';
import { write } from './support.js';

const texts = (markdown: string, size: number, overlap = 0) =>
  splitIntoChunks(markdown, { unit: 'characters', size, overlap }).map(({ text }) => text);
const tokensIn = (text: string) => encode(text, { disallowedSpecial: new Set() }).length;
/** A sentence of so many characters. */
const prose = (letter: string, length: number) =>
  `${`${letter}${letter}${letter} `.repeat(length).slice(0, length - 2)}${letter}.`;
const blocks = (...parts: string[]) => parts.join('\n\n');

describe('chunks', () => {
  it('start at headings and carry their path as plain text', () => {
    const sections = [
      prose('l', 60),
      blocks('# A', '## [B](http://x) `c\\_`', 'One.', '```sh\n# no heading\n```'),
      blocks('### D', prose('d', 60)),
      blocks('E\n---', prose('e', 60)),
    ];
    expect(splitIntoChunks(blocks(...sections), { unit: 'characters', size: 200 })).toMatchObject([
      { headings: [], text: sections[0] },
      { headings: ['A', 'B c\\_'], text: sections[1] },
      { headings: ['A', 'B c\\_', 'D'], text: sections[2] },
      { headings: ['A', 'E'], text: sections[3] },
    ]);
  });

  it('merge small sections, and never end on a heading', () => {
    const [small, large] = [blocks('# A', 'Short.', '## B', 'Shorter.'), blocks('## C', prose('c', 300))];
    expect(texts(blocks(small, large, '## Empty'), 2000)).toEqual([blocks(small, large, 'Empty')]);
    expect(texts(blocks('# Heading', `${prose('a', 48)} ${prose('b', 48)}`), 100)).toEqual([
      blocks('# Heading', prose('a', 48)),
      blocks('# Heading', prose('b', 48)),
    ]);
  });

  it.each([
    ['a signature', '*class* mill.Wheel(*size*, *speed=1*)', prose('d', 60)],
    ['a term', '**The upper stone**', prose('d', 60)],
    ['a lead-in', 'There are three of them:', `- ${prose('a', 30)}\n- ${prose('b', 30)}`],
    ['a lead-in to code', 'Run it like this:', `\`\`\`\n${prose('c', 60)}\n\`\`\``],
    ['a caption', 'Table 4.1. Yields.', `| a |\n| - |\n| ${prose('t', 50)} |`],
  ])('keep %s with what follows', (_, lead, body) => {
    for (const letter of 'pqrstuvw') {
      const before = prose(letter, 70);
      expect(texts(blocks(before, lead, body), 120)).toEqual([before, blocks(lead, body)]);
    }
  });

  it('keep code and tables whole where they fit, inside a long list too', () => {
    const code = '```\nfirst line\n\nsecond line\n```';
    const table = '| a | b |\n| - | - |\n| 1 | 2 |\n| 3 | 4 |';
    expect(texts(`Some words that come first.\n\n${code}\n\n${table}`, 50)).toEqual([
      'Some words that come first.',
      code,
      table,
    ]);
    const nested = code.replace(/^(?=.)/gm, '  ');
    expect(texts(`- An item with some words.\n\n${nested}\n- Next item here`, 50)).toEqual([
      '- An item with some words.',
      nested,
      '- Next item here',
    ]);
  });

  it('give each part of long code its fences, and of a long table its header', () => {
    const row = (digit: number) => `${digit}`.repeat(18);
    const code = (...digits: number[]) =>
      `\`\`\`js\n${digits.map((digit) => `${row(digit)} = 123456`).join('\n')}\n\`\`\``;
    expect(texts(code(1, 2, 3), 50)).toEqual([code(1), code(2), code(3)]);
    expect(texts(`| a |\n| - |\n| ${row(1)} |\n| ${row(2)} |`, 50)).toEqual(
      [1, 2].map((digit) => `| a |\n| - |\n| ${row(digit)} |`),
    );
  });

  it('cut a long paragraph between sentences, and never inside a character', () => {
    expect(texts('The wheel turns all day long. The stones grind on and on.', 50)).toEqual([
      'The wheel turns all day long.',
      'The stones grind on and on.',
    ]);
    expect(texts(`${'水'.repeat(30)}。${'車'.repeat(30)}。`, 50)).toEqual([
      `${'水'.repeat(30)}。`,
      `${'車'.repeat(30)}。`,
    ]);
    expect(texts(`a${'😀'.repeat(30)}`, 50)).toEqual([`a${'😀'.repeat(14)}`, '😀'.repeat(16)]);
  });

  it('repeat the end of the chunk before, within a section alone', () => {
    const [a, b, c, d] = [...'abcd'].map((letter) => `${prose(letter, 40)} ${prose(letter.toUpperCase(), 20)}`);
    expect(texts(blocks(a, b, '# Next', c, d), 100, 25)).toEqual([
      a,
      blocks(prose('A', 20), b),
      blocks('# Next', c),
      blocks('# Next', prose('C', 20), d),
    ]);
  });

  it('never pass the limit or lose a word, whatever the Markdown', () => {
    const marks = [
      '# ',
      '## ',
      '```',
      '~~~',
      '- ',
      '1. ',
      '> ',
      '    ',
      '| a |',
      '| - |',
      '[a]: b',
      '\n',
      '\n',
      '\n\n',
    ];
    marks.push('\r\n', '. ', ':', '===', '<div>', '水車小屋', '👩‍🌾', 'โรงสี', '<|endoftext|>');
    const check = (parts: string[], size: number, inTokens: boolean, overlap: number) => {
      let words = 0;
      const markdown = parts.map((part) => part || ` w${words++}w `).join('');
      const chunks = splitIntoChunks(markdown, { unit: inTokens ? 'tokens' : 'characters', size, overlap });
      for (const { text, tokens } of chunks) {
        expect(tokens).toBe(tokensIn(text));
        expect(inTokens ? tokens : text.length).toBeLessThanOrEqual(size);
      }
      const found = chunks.flatMap(({ text }) => text.match(/w\d+w/g) ?? []);
      expect([...new Set(found)]).toEqual(markdown.match(/w\d+w/g) ?? []);
    };
    const parts = fc.array(fc.oneof(fc.constantFrom(...marks), fc.constant('')), { maxLength: 150, size: 'max' });
    const property = fc.property(parts, fc.integer({ min: 50, max: 120 }), fc.boolean(), fc.constantFrom(0, 12), check);
    fc.assert(property, { seed: 3, numRuns: 500 });
  });

  it('change in at most three places for a paragraph inserted anywhere in a long section', () => {
    const paragraphs = Array.from({ length: 80 }, (_, at) => `Number ${at} ${prose('x', 60 + ((at * 97) % 300))}`);
    const before = new Set(texts(blocks(...paragraphs), 1000));
    for (let at = 0; at <= paragraphs.length; at++) {
      const after = texts(blocks(...paragraphs.toSpliced(at, 0, `New ${at} ${prose('n', 200)}`)), 1000);
      expect(after.filter((text) => !before.has(text)).length).toBeLessThanOrEqual(3);
    }
  });

  it("have their section's anchor, else that of the section around it", () => {
    const body = prose('x', 60);
    const markdown = blocks('# A', body, '## B', body, '## No id', body, '**Term**', body);
    const anchors = Object.entries({ a: 0, b: 4, term: 12 }).map(([id, line]) => ({ id, line }));
    const chunks = splitIntoChunks(markdown, { unit: 'characters', size: 200 }, anchors);
    expect(chunks.map(({ anchor }) => anchor)).toEqual(['a', 'b', 'a', 'term']);
  });

  it('have the page of a PDF that they start on', () => {
    const markdown = blocks('# A', prose('a', 80), prose('b', 80), '# B', prose('c', 80));
    const anchors = [
      { line: 0, id: 'page=1' },
      { line: 4, id: 'page=3' },
    ];
    expect(splitIntoChunks(markdown, { unit: 'characters', size: 100 }, anchors)).toMatchObject([
      { page: 1, anchor: 'page=1' },
      { page: 3, anchor: 'page=3' },
      { page: 3, anchor: 'page=3' },
    ]);
  });

  it('keep their ids while their text stays, and have distinct ids where it repeats', async () => {
    const store = memoryStore();
    const idsOf = async (markdown: string) => {
      await write(store, { a: markdown });
      const { records } = await exportRecords(store, { format: 'chunks' });
      return (await collect(records)).map((record) => (record.type === 'chunk' ? record.id : ''));
    };
    const same = blocks('## B', prose('s', 300));
    const before = await idsOf(blocks('# A', prose('a', 300), same, same));
    const after = await idsOf(blocks(prose('l', 300), '# Renamed', prose('a', 300), same, same));
    expect(after.slice(2)).toEqual(before.slice(1));
    expect(new Set([...before, ...after]).size).toBe(5);
  });

  it.each([
    [{ chunkSize: 100, chunkTokens: 100 }, /not both/],
    [{ chunkTokens: 3 }, /16 or more/],
    [{ chunkTokens: 100, chunkOverlap: 51 }, /at most half/],
  ])('are refused with %j', async (options, message) => {
    await expect(exportRecords(memoryStore(), { format: 'chunks', ...options })).rejects.toThrow(message);
  });
});

describe('without links', () => {
  it.each([
    ['See [the *wheel*](https://a.example/w_(1) "Title").', 'See the *wheel*.'],
    ['[![A mill](m.png)](<a b>) and ![](x.png)!', 'A mill and !'],
    ['`[a](b)` and \\[a](b) and [c] and x[0][1] and[^1]', '`[a](b)` and \\[a](b) and [c] and x[0][1] and[^1]'],
    ['[`a]`](b)', '`a]`'],
    ['```\n[a](b)\n```\n\n    [a](b)', '```\n[a](b)\n```\n\n    [a](b)'],
    ['| [a](b) |\n| - |\n| [c](d) |', '| a |\n| - |\n| c |'],
    ['> - [a\n>   b](c)', '> - a\n>   b'],
    ['[a][ref], [ref]\n\n[ref]: https://a.example\n\n[^1]: Note', 'a, ref\n\n\n\n[^1]: Note'],
    ['<https://a.example> <a href="x">b</a> <img alt="c" src="y">', 'https://a.example b c'],
  ])('%j is %j', (markdown, plain) => {
    expect(withoutLinks(markdown)).toBe(plain);
  });

  it("a link's text does not turn into a heading or a list", () => {
    expect(new MarkdownIt().render(withoutLinks('[1. One](a)\n\n[# Two](b)'))).toBe('<p>1. One</p>\n<p># Two</p>\n');
  });
});
