import { createExtractor, extract, readPage } from '@pagemill/extract';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { windowSize } from '../src/scan/latin1.js';
import { Scanner, scan } from '../src/scan/scan.js';

const url = 'https://example.com/notes/tides';
const prose = 'The harbour is quietest just before sunrise, when the water is flat and the day is planned. ';
const seeded = { seed: 13, numRuns: 400 };

const markup = fc
  .array(
    fc.constantFrom(
      ...'<p>|</p>|<b>|</b>|<i>|<div hidden>|</div>|<li>|<table><td>|<pre>|\n| |té&amp;xt|日本語|<|>|/|"|\'|=|-|!'.split(
        '|',
      ),
      ...'<a href=|<p class="a sr-only"|<img src="| style="|display:none|data:image/png;base64,|url(| role=list'.split(
        '|',
      ),
      ...'<script>|</script>|</SCRIPT |<script type="application/ld+json">|<style>|</style>|<title>|</title>'.split(
        '|',
      ),
      ...'<svg>|<svg/>|</svg>|<foreignObject>|</foreignObject>|<!--|-->|--!>|<![CDATA[|<?x|<!doctype html>'.split('|'),
      '<!--$?--><template id="B:0"></template>',
      '<!--/$-->',
      '<div hidden id="S:0">',
      'é'.repeat(150),
      'A'.repeat(400),
      '語'.repeat(6000),
    ),
    { maxLength: 40, size: 'max' },
  )
  .map((pieces) => Buffer.from(pieces.join('')));
const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 1, max: 900 })), { minLength: 1 });

/** Cuts bytes into chunks of these sizes in turn. All of them lie in one buffer, as a socket's may. */
function* chunksOf(bytes, lengths) {
  const buffer = Buffer.alloc(Math.max(...lengths));
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const length = bytes.copy(buffer, 0, at, at + lengths[turn % lengths.length]);
    yield buffer.subarray(0, length);
    at += length;
  }
}

async function* streamOf(bytes, size) {
  yield* chunksOf(bytes, [size]);
}

function rowsOf(page) {
  const rows = Array.from({ length: page.size }, (_, node) => [
    page.tag(node),
    page.end(node),
    page.columns.flags[node],
    page.end(node) === node + 1 ? page.textOf(node) : '',
    page.attributes(node),
  ]);
  page.release();
  return JSON.stringify([rows, page.landmarks]);
}

describe('the scanner', () => {
  it('gives the same table however a page is cut, beside another page that is half read', () => {
    fc.assert(
      fc.property(markup, markup, sizes, (first, second, lengths) => {
        const pages = [first, second].map((bytes) => ({ scanner: new Scanner(), chunks: chunksOf(bytes, lengths) }));
        for (let unread = pages; unread.length > 0; ) {
          unread = unread.filter(({ scanner, chunks }) => {
            const { done, value } = chunks.next();
            if (!done) scanner.write(value);
            return !done;
          });
        }
        const tables = pages.map(({ scanner }) => scanner.end());
        const wholes = [rowsOf(scan(first)), rowsOf(scan(second))];
        expect(tables.map(rowsOf)).toEqual(wholes);
      }),
      seeded,
    );
  });

  it('keeps a text that is longer than a window in one node', () => {
    const long = '0123456789'.repeat(windowSize / 4);
    const page = scan(Buffer.from(`<p>${long}`));
    expect([page.size, page.textOf(2) === long]).toEqual([3, true]);
  });

  it('sees what a style says after an inline picture', () => {
    const page = scan(
      Buffer.from(`<p style="background:url(data:image/png;base64,${'A'.repeat(1e5)});display:none">a`),
    );
    expect(page.isHidden(2)).toBe(true);
  });
});

describe('what is skipped is not held', () => {
  const filler = Buffer.alloc(windowSize, 'a < b; ');
  const repeated = (html) => Buffer.from(html.repeat(windowSize / html.length));

  it.each([
    ['a script', '<script>', filler, '</script>'],
    ['a style', '<style>', filler, '</style>'],
    ['a drawing', '<svg>', repeated('<path d="M0 0L1 1"/>'), '</svg>'],
    ['a comment', '<!--', filler, '-->'],
    ['a data: URI', '<img src="data:image/png;base64,', filler, '">'],
    ['a data attribute', "<div data-state='", filler, "'></div>"],
    ['small scripts', '', repeated(`<script>${'x'.repeat(8000)}</script>`), ''],
    ['small data: URIs', '', repeated(`<img src="data:image/png;base64,${'A'.repeat(16_000)}">`), ''],
  ])('20 MB of %s cost under 5 MB', (_, before, chunk, after) => {
    const { arrayBuffers } = process.memoryUsage();
    const extractor = createExtractor({ url });
    extractor.write(Buffer.from(`<html><h1>Tides</h1><p>${prose}</p>${before}`));
    for (let size = 0; size < 20e6; size += chunk.length) extractor.write(chunk);
    expect(process.memoryUsage().arrayBuffers - arrayBuffers).toBeLessThan(5e6);
    extractor.write(Buffer.from(`${after}<p>Last of all. ${prose}</p>`));
    expect(extractor.end().markdown).toBe(`# Tides\n\n${prose.trim()}\n\nLast of all. ${prose.trim()}`);
  });
});

describe('a stream', () => {
  const body = `<h1>Tides</h1>${`<p>${prose}日本語 🌊</p><script>${'x'.repeat(3000)}</script>`.repeat(30)}<p>Grüße</p>`;

  it.each([
    ['UTF-8', Buffer.from(`\uFEFF${body}`), undefined],
    ['UTF-16LE', Buffer.from(`\uFEFF${body}`, 'utf16le'), undefined],
    [
      'Shift_JIS',
      Buffer.from(`<meta charset=sjis>${`<p>${prose}\x93\xfa\x96\x7b</p>`.repeat(900)}`, 'latin1'),
      undefined,
    ],
    ['UTF-8', Buffer.from(`# Tides\n\n${'Grüße 🌊\n\n'.repeat(9000)}`), 'text/markdown'],
  ])('in %s gives what its whole bytes give', async (encoding, bytes, contentType) => {
    const whole = extract(bytes, { url, contentType });
    expect(whole.encoding).toBe(encoding);
    for (const size of [7, 4099, 70_001]) {
      const { extraction } = await readPage(streamOf(bytes, size), { url, contentType });
      expect(JSON.stringify(extraction)).toBe(JSON.stringify(whole));
    }
  });

  it('throws its own error', async () => {
    const lost = new Error('the connection was lost');
    async function* broken() {
      yield Buffer.from(body);
      throw lost;
    }
    await expect(readPage(broken(), { url })).rejects.toBe(lost);
  });

  it.each([
    ['input-limit', '<html>'],
    ['unsupported-content', 'GIF89a'],
  ])('is closed when it is refused with %s', async (reason, opening) => {
    let isClosed = false;
    async function* endless() {
      try {
        for (;;) yield Buffer.from(opening.padEnd(4096));
      } finally {
        isClosed = true;
      }
    }
    expect(await readPage(endless(), { url, maxInputBytes: 1e6 })).toMatchObject({ kind: 'refused', reason });
    expect(isClosed).toBe(true);
  });

  it('may take longer to arrive than extraction may take', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    async function* slow() {
      for (const chunk of chunksOf(Buffer.from(body), [40_000])) {
        vi.advanceTimersByTime(60_000);
        yield chunk;
      }
    }
    expect((await readPage(slow(), { url })).kind).toBe('content');
  });
});
