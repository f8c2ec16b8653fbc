import { extract, extractAsync, readPage } from '@pagemill/extract';
import { describe, expect, it } from 'vitest';
import { inflating, makePdf, type Text } from './make-pdf.js';

const url = 'https://example.com/report.pdf';
const hello = makePdf([[['Hello from a PDF.', 50, 100]]]);

describe('a PDF', () => {
  it('becomes headings, paragraphs, lists, code and tables', async () => {
    const pdf = makePdf(
      [
        [
          ['Tide report', 50, 60, 22],
          ['Method', 50, 100, 15],
          ['We read the gauge by the harbour wall every hour, and wrote each measure-', 50, 120],
          ['ment in the book that hangs on a string beside the door of the office, where', 50, 132],
          ['anyone may read it.', 50, 144],
          ['Readings of <b> and *stars* stay text.', 50, 168],
          ['- Wipe the glass', 50, 192],
          ['- Read the mark', 50, 204],
          ['if high:', 50, 230, 10, 'Mono'],
          ['ring()', 74, 242, 10, 'Mono'],
          ['Pier', 50, 270],
          ['Depth', 200, 270],
          ['North', 50, 282],
          ['4 m', 200, 282],
        ],
      ],
      { info: '/Title(Tides of 2020)/Author(Ada Byrne)/CreationDate(D:20200314093000Z)' },
    );
    const result = await extractAsync(pdf, { url });
    expect(result.markdown.trim().split('\n\n')).toEqual([
      '# Tide report',
      '## Method',
      'We read the gauge by the harbour wall every hour, and wrote each measurement in the book that hangs on a string beside the door of the office, where anyone may read it.',
      'Readings of \\<b> and \\*stars\\* stay text.',
      '- Wipe the glass\n- Read the mark',
      '```\nif high:\n    ring()\n```',
      '| Pier | Depth |\n| --- | --- |\n| North | 4 m |',
    ]);
    expect(result).toMatchObject({ format: 'pdf', extractor: 'pdf', contentType: 'application/pdf' });
    expect(result.metadata).toMatchObject({ title: 'Tides of 2020', author: 'Ada Byrne', date: '2020-03-14' });
    expect(result.html()).toContain('<h2>Method</h2>');
    expect(result.text()).toContain('Readings of <b> and *stars*');
  });

  it('loses its running header and page numbers, and joins a sentence across pages', async () => {
    const bodies = ['The tide came in and', 'then went out again.', 'Nobody was surprised.'];
    const pages = bodies.map((body, index): Text[] => [
      ['Harbour Board', 50, 30],
      [body, 50, 100],
      [`${index + 1}`, 300, 780],
    ]);
    const { markdown } = await extractAsync(makePdf(pages), { url });
    expect(markdown.trim()).toBe('The tide came in and then went out again.\n\nNobody was surprised.');
  });

  it('keeps one-line pages that differ only in a number', async () => {
    const { markdown } = await extractAsync(makePdf([1, 2, 3].map((n): Text[] => [[`Result ${n}.`, 50, 100]])), {
      url,
    });
    expect(markdown.trim()).toBe('Result 1.\n\nResult 2.\n\nResult 3.');
  });

  it.each(['application/octet-stream', 'text/html', undefined])(
    'is known by its bytes under %s',
    async (contentType) => {
      expect((await extractAsync(hello, { url, contentType })).markdown).toContain('Hello from a PDF.');
    },
  );

  it('says when it has no text layer, is damaged, or needs the asynchronous call', async () => {
    await expect(extractAsync(makePdf([[]]), { url })).rejects.toMatchObject({
      code: 'no-content',
      message: expect.stringContaining('no text layer'),
    });
    await expect(extractAsync(hello.subarray(0, 40), { url })).rejects.toMatchObject({ code: 'invalid-content' });
    expect(() => extract(hello, { url })).toThrow('extractAsync');
  });

  it('is refused over the output limit', async () => {
    await expect(extractAsync(hello, { url, maxOutputBytes: 5 })).rejects.toMatchObject({ code: 'output-limit' });
  });

  it('fails alone when it takes too long', async () => {
    const slow = inflating('q Q ', 50);
    const [first, second] = await Promise.all([
      readPage(slow, { url, extractTimeoutMs: 300 }),
      readPage(hello, { url }),
    ]);
    expect(first).toMatchObject({ kind: 'refused', reason: 'input-limit', message: expect.stringContaining('300 ms') });
    expect(second.kind).toBe('content');
  });

  it('fails alone when it inflates past the memory limit', async () => {
    const bomb = inflating(' ', 2000);
    const [first, second] = await Promise.all([
      readPage(bomb, { url, extractTimeoutMs: 60_000 }),
      readPage(hello, { url }),
    ]);
    expect(first).toMatchObject({ kind: 'refused', reason: 'input-limit', message: expect.stringContaining('memory') });
    expect(second.kind).toBe('content');
  });
});
