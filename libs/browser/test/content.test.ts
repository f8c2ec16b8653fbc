import { extract } from '@pagemill/extract';
import { describe, expect, it } from 'vitest';
import { PROSE, useRenderer } from './support.js';

const { site, render, htmlOf } = useRenderer();
const later = (ms, body) => (response) => setTimeout(() => response.end(body), ms);
// Pages of one origin reuse tabs, which is quicker.
const { origin, paths } = await site({
  '/style.css': '.a { display: none } .b { visibility: hidden } .c { display: contents }',
  '/data': PROSE,
  '/slow': later(3500, PROSE),
  '/tick': later(100, ''),
  '/never': () => {},
  '/500': (response) => response.writeHead(500).end(),
  '/429': (response) => response.writeHead(429).end(),
});
const showing = (path) => `<script>fetch('${path}').then((r) => (r.ok ? r.text() : 'Something went wrong.'))
  .then((text) => { document.querySelector('main').innerHTML = text })</script>`;

describe.concurrent('what a rendered page holds', () => {
  it('is what it shows: shadow roots and same-site frames, but not what its styles hide', async () => {
    const sibling = await site({ '/docs/frame': '<p>From a frame, with <a href="next">a link</a>.</p>' });
    const stranger = await site({ '/': '<p>An advertisement.</p>' }, '127.0.0.2');
    const html = await htmlOf(
      origin,
      `<link rel="stylesheet" href="/style.css"><style>h1::before { content: 'Ornament' }</style>
      <script type="application/ld+json">{"@type":"Article","author":{"name":"Ann Miller"}}</script>
      <article><h1>Mühle</h1>${PROSE}
      <p class="a">Not displayed.</p><p class="b">Not visible.</p><div class="c"><p>In no box of its own.</p></div>
      <noscript>Turn scripts on.</noscript>
      <mill-card><span slot="who">the miller</span></mill-card>
      <iframe src="${sibling.origin}/docs/frame"></iframe><iframe src="${stranger.origin}"></iframe>
      <details><summary>A fold</summary><p>Inside the fold.</p></details>
      <p id="text"></p><p id="lazy" style="margin-top: 2000px"></p>
      <div style="content-visibility: auto; margin-top: 20000px"><p>Far below.</p></div></article>
      <script>
        document.querySelector('mill-card').attachShadow({ mode: 'open' }).innerHTML = '<p>Signed by <slot name="who"></slot>.</p>';
        new IntersectionObserver(([seen]) => seen.isIntersecting && lazy.replaceChildren('Seen when in view.')).observe(lazy);
        text.textContent = 'One & two <h2>stay text.';
      </script>`,
    );
    const { markdown, metadata } = extract(html, { url: origin, selector: 'article' });
    expect(markdown.split('\n\n').toSpliced(1, 1)).toEqual([
      '# Mühle',
      'In no box of its own.',
      'Signed by the miller.',
      `From a frame, with [a link](${sibling.origin}/docs/next).`,
      expect.stringContaining('A fold'),
      'Inside the fold.',
      'One & two \\<h2>stay text.',
      'Seen when in view.',
      'Far below.',
    ]);
    expect(metadata.author).toBe('Ann Miller');
    expect(stranger.requests).toEqual([]);
  });

  it('is a redirect where a script leaves it, but not where one reloads it or changes its address', async () => {
    expect(await render(origin, "<script>location = '/new?a=1#b'</script>")).toMatchObject({
      kind: 'redirect',
      location: `${origin}/new?a=1`,
      permanent: false,
    });
    const staying = `${PROSE}<script>onload = () => { location.reload(); history.replaceState(0, '', '/a/b') }</script>`;
    expect(await render(origin, staying)).toMatchObject({ kind: 'rendered', url: `${origin}/a/b` });
    expect(paths()).not.toContain('/new?a=1');
  });

  it('is refused past the size limit', async () => {
    const growing = "<body><script>document.body.append('grain '.repeat(1000))</script>";
    expect(await render(origin, growing, { maxBytes: 5000 })).toMatchObject({ reason: 'input-limit' });
  });
});

describe.concurrent('a page is done', () => {
  it('only when its slow data has come', async () => {
    expect(await htmlOf(origin, `<h1>Notes</h1><main></main>${showing('/slow')}`)).toContain('sluice');
  });

  it('only when its short timers have fired', async () => {
    const script = "setTimeout(() => setTimeout(() => document.body.append('Afterword'), 700), 600)";
    expect(await htmlOf(origin, `${PROSE}<script>${script}</script>`)).toContain('Afterword');
  });

  it.for([
    ['polls', "setInterval(() => fetch('/tick?' + Math.random()), 60)"],
    ['holds a long poll ahead of its data', "fetch('/never')"],
    ['shows a clock', 'setInterval(() => { clock.textContent = Date.now() }, 20)'],
    ['shows texts in turn', "let n = 0; setInterval(() => { clock.textContent = 'abc'[n++ % 3] }, 70)"],
  ])('although it %s', async ([, script]) => {
    const page = `<p id="clock"></p><main></main><script>${script}</script>${showing('/data')}`;
    // With no time-out to end it, the page has to settle.
    expect(await htmlOf(origin, page, { timeoutMs: 2 ** 30, turns: { atOnce: 1 } })).toContain('sluice');
  });

  it('when the selector matches, also in a shadow root, and fails if it never does', async () => {
    const script = "setTimeout(() => { card.attachShadow({ mode: 'open' }).innerHTML = '<b>Late</b>' }, 2500)";
    expect(await htmlOf(origin, `${PROSE}<p id="card"></p><script>${script}</script>`, { waitFor: 'b' })).toContain(
      'Late',
    );
    expect(await render(origin, PROSE, { waitFor: 'b', timeoutMs: 300 })).toMatchObject({ reason: 'timeout' });
    expect(await render(origin, PROSE, { waitFor: 'b[' })).toMatchObject({
      message: expect.stringContaining('not a valid'),
    });
  });
});

describe.concurrent('a page fails', () => {
  it.for([
    [500, { kind: 'retry', reason: 'server-error', host: undefined }],
    [429, { kind: 'retry', reason: 'rate-limited', host: 'throttled' }],
  ])('with its data, when that gets a %i', async ([status, outcome]) => {
    const message = expect.stringContaining(`the page needs ${origin}/${status}`);
    expect(await render(origin, `<main></main>${showing(`/${status}`)}`)).toMatchObject({ ...outcome, message });
  });

  it('but is not gone, when its script is', async () => {
    const rendered = await render(origin, '<h1>Notes</h1><script src="/app.js"></script>');
    expect(rendered).toMatchObject({ kind: 'failed', reason: 'render-failed' });
  });

  it('when it is still loading at the time-out', async () => {
    const rendered = await render(origin, `<main>Loading…</main>${showing('/never')}`, { timeoutMs: 1000 });
    expect(rendered).toMatchObject({ kind: 'retry', reason: 'timeout' });
  });
});

describe('a page costs one outcome', () => {
  it.for([
    ['hung', 'timeout', 'for (;;);', 1000],
    ['crashed', 'render-failed', 'const kept = []; for (;;) kept.push(new Array(2 ** 24).fill(0.5))', 60_000],
  ])('when its tab has %s', async ([word, reason, script, timeoutMs]) => {
    const [bad, beside] = await Promise.all([
      render(origin, `<script>${script}</script>`, { timeoutMs }),
      htmlOf(origin, PROSE),
    ]);
    expect(bad).toMatchObject({ reason, message: expect.stringContaining(word) });
    expect([beside, await htmlOf(origin, PROSE)]).toEqual(Array(2).fill(expect.stringContaining('sluice')));
  });
});
