import { checkSettings, createExtractor, extract, readPage } from '@pagemill/extract';
import { describe, expect, it } from 'vitest';

const url = 'https://example.com/notes/tides';
const prose = 'The harbour is quietest just before sunrise, when the water is flat and the day is planned. '.repeat(4);
const page = (body = '', head = '') =>
  `<!doctype html><html><head><title>Tides</title>${head}</head><body><nav><a href="/">Home</a></nav>
  <main><article><h1>Tides</h1><p>${prose}</p>${body}<p>Last of all, ${prose}</p></article></main></body></html>`;
const failure = (code: string, message = '') =>
  expect.objectContaining({ name: 'ExtractError', code, message: expect.stringContaining(message) });

describe('extract', () => {
  it('names what it read, and offers each form of it', () => {
    const result = extract(page('<p>Read the <a href="chart">chart</a> before you leave the quay.</p>'), { url });
    extract(page('<p>Another page, which takes over the table.</p>'), { url });
    expect(result).toMatchObject({
      contentType: 'text/html',
      encoding: 'UTF-8',
      format: 'html',
      extractor: 'pagemill',
    });
    expect(JSON.parse(JSON.stringify(result)).links).toEqual([
      { text: 'chart', url: 'https://example.com/notes/chart' },
    ]);
    expect(result.text()).toContain('Read the chart before');
    expect(result.html()).toContain('<a href="https://example.com/notes/chart">chart</a>');
    expect(result.tree().children).toContainEqual(expect.objectContaining({ type: 'tag', name: 'p' }));
  });

  it.each([
    ['', /^$/],
    ['<script type="application/json">{}</script><p>We have no paywall.</p>', /^$/],
    ['<script src="/app.js"></script>', /^The page has scripts[^|]*$/],
    ['<div class="article-paywall"></div>', /^[^|]*paywall[^|]*$/],
    ['<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>', /^[^|]*paywall[^|]*$/],
  ])('names only the limitations that %j shows', (body, limitations) => {
    expect(extract(page(body), { url }).limitations.join('|')).toMatch(limitations);
  });

  it('keeps a password in the URL out of the result', () => {
    const result = extract(page('<p>See the <a href="/x">list</a>.</p>'), { url: 'https://ada:hunter2@example.com/' });
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });

  it('refuses a page over a limit', () => {
    expect(() => extract(page(), { url, maxInputBytes: 100 })).toThrow(failure('input-limit'));
    expect(() => extract('é'.repeat(60), { url, maxInputBytes: 100 })).toThrow(failure('input-limit'));
    expect(() => extract(page(), { url, maxOutputBytes: 100 })).toThrow(failure('output-limit'));
    const large = page('<p>word</p>'.repeat(100_000));
    expect(() => extract(large, { url, extractTimeoutMs: 1 })).toThrow(failure('input-limit', 'time limit'));
    expect(extract(page(), { url }).markdown).toContain('The harbour');
  });

  it.each([
    { maxInputBytes: 0 },
    { maxOutputBytes: 1.5 },
    { extractTimeoutMs: Number.POSITIVE_INFINITY },
    { linkDensity: 2 },
    { linkDensity: Number.NaN },
    { selector: 'div[' },
    { selector: 'main >' },
    { selector: ' ' },
    { excludeSelector: 'div[' },
  ])('refuses the settings %j', async (settings) => {
    expect(() => checkSettings(settings)).toThrow(failure('invalid-limits'));
    expect(() => extract(page(), { url, ...settings })).toThrow(failure('invalid-limits'));
    await expect(readPage(page(), { url, ...settings })).rejects.toThrow(failure('invalid-limits'));
  });

  it('asks for an absolute URL', () => {
    expect(() => extract(page(), { url: 'notes/tides' })).toThrow('absolute URL');
  });
});

describe('a selector', () => {
  const html = page('<div class="a"><p>One</p><div class="a"><p>Two</p></div></div><ul><li>x<li id="y">Three</ul>');
  const text = (selector: string) => extract(html, { url, selector }).text().trim();

  it('keeps each match once, in page order', () => {
    expect(text('#y, .a')).toMatch(/^One\s+Two\s+.*Three$/);
    expect(text('nav')).toBe('Home');
    expect(text('div:has(> div) > p')).toBe('One');
    expect(text('li + li:last-child')).toContain('Three');
  });

  it('finds the body of a fragment', () => {
    expect(extract('<p>Only this.</p>', { url, selector: 'body' }).markdown.trim()).toBe('Only this.');
  });

  it('is an error when it matches nothing', () => {
    expect(() => text('.missing')).toThrow(failure('no-content', '".missing" matches nothing'));
  });
});

describe('an excluding selector', () => {
  const html = page(
    '<p class="byline">By <a rel="author" href="/ada">Ada Marsh</a></p><p>Low water<span class="ad"> (buy boots)</span> is at six.</p>',
  );

  it.each([{}, { readability: true }, { selector: 'article' }])('leaves its matches out, with %j', (settings) => {
    const { markdown } = extract(html, { url, excludeSelector: '.ad, .byline', ...settings });
    expect(markdown).toContain('Low water is at six.');
    expect(markdown).not.toContain('Ada');
  });

  it('takes nothing from the metadata, or from the links of a crawl', async () => {
    const reading = await readPage(html, { url, excludeSelector: '.byline, title, nav' });
    expect(reading.extraction.metadata).toMatchObject({ title: 'Tides', author: 'Ada Marsh' });
    expect(reading.outlinks()).toEqual(['https://example.com/', 'https://example.com/ada']);
  });

  it('may match nothing, but not everything', () => {
    expect(extract(html, { url, excludeSelector: '.missing' }).markdown).toBe(extract(html, { url }).markdown);
    expect(() => extract(html, { url, excludeSelector: 'body' })).toThrow(failure('no-content', 'without "body"'));
    expect(() => extract(html, { url, selector: '.ad', excludeSelector: 'p' })).toThrow(failure('no-content'));
  });
});

describe('the Readability engine', () => {
  it('gives clean Markdown with absolute links, and our metadata', () => {
    const html = page('<p>Use &lt;tide&gt; in the <a href="chart">chart</a>, <a href="javascript:x()">now</a>.</p>');
    const result = extract(html, { url, readability: true });
    expect(result).toMatchObject({ extractor: 'readability', metadata: { title: 'Tides' } });
    expect(result.markdown).toContain('Use \\<tide> in the [chart](https://example.com/notes/chart), now.');
    expect(result.markdown).not.toContain('Home');
    expect(result.text()).toContain('Use <tide>');
  });

  it('stays inside a selector, and refuses an empty page', () => {
    const options = { url, readability: true, selector: '#only' };
    expect(extract(page('<div id="only"><p>Just this.</p></div>'), options).markdown).toBe('Just this.');
    expect(() => extract('<html><body></body></html>', { url, readability: true })).toThrow(failure('no-content'));
  });
});

describe('createExtractor', () => {
  const html = page('<p>Grüße from the quay 🌊 &amp; the pier, where all the boats are tied.</p>');

  it.each([1, 7, 4096])('gives the same result in chunks of %i, from one reused buffer or from strings', (size) => {
    const bytes = Buffer.from(html);
    const [fromBytes, fromText] = [createExtractor({ url }), createExtractor({ url, maxInputBytes: bytes.length })];
    const buffer = Buffer.alloc(size);
    for (let at = 0; at < bytes.length; at += size) fromBytes.write(buffer.subarray(0, bytes.copy(buffer, 0, at)));
    for (let at = 0; at < html.length; at += size) fromText.write(html.slice(at, at + size));
    const whole = JSON.stringify(extract(bytes, { url }));
    expect(whole).toContain('Grüße from the quay 🌊');
    expect(JSON.stringify(fromBytes.end())).toBe(whole);
    expect(JSON.stringify(fromText.end())).toBe(whole);
  });

  it('refuses at the chunk that passes the limit, and again at the end', () => {
    const extractor = createExtractor({ url, maxInputBytes: 10 });
    extractor.write('<p>1234567');
    expect(() => extractor.write('8')).toThrow(failure('input-limit'));
    expect(() => extractor.end()).toThrow(failure('input-limit'));
  });
});

describe('readPage', () => {
  it('gives the links of the whole page, even after another page is read', async () => {
    const body = `<a href="a#x">1</a><a href="a">2</a><a href="mailto:a@b.c">3</a><a href="#top">4</a>
      <iframe src="/frame"></iframe><map><area href="//other.example/"></map>`;
    const reading = await readPage(page(body, '<base href="/docs/"><link rel="next" href="?page=2">'), { url });
    await readPage(page('<a href="/elsewhere">x</a>'), { url });
    expect(reading.outlinks()).toEqual([
      'https://example.com/docs/?page=2',
      'https://example.com/',
      'https://example.com/docs/a',
      'https://example.com/frame',
      'https://other.example/',
    ]);
  });

  it.each([
    ['robots', 'NOINDEX, follow', true, 1],
    ['pagemill', 'none', true, 0],
    ['robots', 'index,nofollow', false, 0],
    ['robots', 'max-image-preview: none', false, 1],
    ['googlebot', 'noindex', false, 1],
  ])('reads <meta name=%s content="%s">', async (name, content, noindex, links) => {
    const reading = await readPage(page('', `<meta name="${name}" content="${content}">`), { url });
    expect([reading.kind, reading.noindex, reading.outlinks().length]).toEqual(['content', noindex, links]);
  });

  it('gives the links of a page that it refuses', async () => {
    const moved = await readPage(`<meta http-equiv="Refresh" content="0; URL='/new'"><p>Redirecting…</p>`, { url });
    expect(moved).toMatchObject({ kind: 'redirect' });
    expect(moved.outlinks()).toEqual(['https://example.com/new']);
    const frames = await readPage('<html><frameset><frame src="toc.html"></frameset></html>', { url });
    expect([frames.kind, ...frames.outlinks()]).toEqual(['refused', 'https://example.com/notes/toc.html']);
    const unmatched = await readPage(page(), { url, selector: '.missing' });
    expect([unmatched.kind, ...unmatched.outlinks()]).toEqual(['refused', 'https://example.com/']);
  });
});
