import { describe, expect, it } from 'vitest';
import { amid, first, last, links, markdownOf, second, sentences, site, third } from './site.js';

describe('an article', () => {
  it('is its headline and its text, without menus, share bars, teasers or comments', () => {
    const after = `<div class="share-buttons"><a href="https://facebook.com/sharer">Share on Facebook</a></div>
      <aside class="related-posts"><h2>Related posts</h2>${links(['Moorings', 'Ferries'])}</aside>
      <div id="comments" class="comments-area"><h2>2 comments</h2><div class="comment"><p>Great post, thanks for sharing it!</p></div></div>`;
    expect(markdownOf(site(first + second + third + last, after)).trim()).toBe(
      ['# The harbour', ...sentences].join('\n\n'),
    );
  });

  it('keeps a list of bare links in its midst', () => {
    expect(amid(links(['Kale', 'Chard', 'Sorrel']))).toMatch(/\[Kale\].*\n.*\[Chard\].*\n.*\[Sorrel\]/);
  });

  it('drops that list under a lower link density', () => {
    expect(markdownOf(site(first + second + links(['Kale']) + third), { linkDensity: 0.5 })).not.toContain('Kale');
  });

  it('keeps every row of a table', () => {
    const rows = Array.from({ length: 40 }, (_, row) => `<tr><td><a href="/p${row}">P${row}</a><td>${row}`).join('');
    expect(amid(`<table><tr><th>Pier<th>Berths${rows}</table>`).match(/^\| \[P\d+\]/gm)).toHaveLength(40);
  });

  it('keeps a picture, but not an advertisement', () => {
    const markdown = amid(
      '<div><img src="/quay.jpg" alt="Quay"></div><div class="ad-slot"><img src="/buy.jpg" alt="Buy"></div>',
    );
    expect(markdown).toContain('![Quay]');
    expect(markdown).not.toContain('buy.jpg');
  });

  it('keeps a heading with its section, whatever it says', () => {
    expect(amid('<h2>Newsletter</h2>')).toContain(`## Newsletter\n\n${sentences[2]}`);
  });

  it('loses a cookie banner, but not a section on cookies', () => {
    const banner =
      '<div class="cookie-banner"><p>We use cookies to improve your visit, and by going on you agree to that.</p><button>OK</button></div>';
    const section =
      '<section id="cookies"><h2>Cookies</h2><p>The kiosk on the north pier bakes oat cookies for the first ferry.</p></section>';
    const markdown = amid(banner + section);
    expect(markdown).not.toContain('We use cookies');
    expect(markdown).toContain('bakes oat cookies');
  });
});

describe('repeats', () => {
  it('gives once what a page has for wide and for narrow screens', () => {
    const markdown = markdownOf(
      site(`${first}<div class="wide">${second}${third}</div><div class="narrow">${second}${third}</div>${last}`),
    );
    expect(sentences.map((sentence) => markdown.split(sentence).length - 1)).toEqual([1, 1, 1, 1]);
  });

  it('drops a pull quote', () => {
    expect(amid(`<blockquote class="pullquote">${first}</blockquote>`).split(sentences[0])).toHaveLength(2);
  });

  it('keeps equal rows, equal code, and lines that differ only in their digits', () => {
    const row = `<tr><td>Closed for the whole of the winter season, whatever the weather<td>no`;
    const code = '<pre>harbour --open --at sunrise --unless the-wind-is-from-the-north</pre>';
    const line = (time: string) => `<p>The ferry to the outer islands leaves the north pier at ${time} sharp.</p>`;
    const markdown = amid(`<table><tr><th>Note<th>Open${row}${row}</table>${code}${code}${line('12')}${line('21')}`);
    expect([/Closed for/g, /harbour --open/g, /The ferry/g].map((text) => markdown.match(text)?.length)).toEqual([
      2, 2, 2,
    ]);
  });
});

describe('a manual', () => {
  const bar = '<div class="navheader"><a href="a.html">Prev</a> <a href="b.html">Next</a></div>';
  const manual = (body: string) =>
    markdownOf(
      `<title>Tides</title><meta name="generator" content="DocBook XSL">${bar}<div class="chapter"><h2>Tides</h2>${body}</div>${bar}`,
    );

  it('keeps a page that is only a table of contents', () => {
    expect(manual(`<div class="toc">${links(['Springs', 'Neaps'])}</div>`).trim()).toBe(
      '## Tides\n\n- [Springs](https://example.com/Springs)\n- [Neaps](https://example.com/Neaps)',
    );
  });

  it('keeps a note under each entry that has it', () => {
    const note = '<p>Available only while the harbour office is open to the public.</p>';
    expect(
      manual(`${first}${note}<div class="sect2"><h3>Neaps</h3>${second}${note}</div>`).match(/Available only/g),
    ).toHaveLength(2);
  });
});

describe('hidden text', () => {
  it('is dropped', () => {
    expect(
      amid('<p style="display:none">The password to the harbour office is written under the mat.</p>'),
    ).not.toContain('password');
  });

  it.each([
    ['<noscript>', '</noscript>'],
    ['<div aria-hidden="true">', '</div>'],
    ['<div style="display:none">', '</div>'],
  ])('is the page when all the text is inside %s', (open, close) => {
    expect(markdownOf(`<nav>${links(['Home'])}</nav>${open}${first}${second}${third}${last}${close}`)).toContain(
      sentences.join('\n\n'),
    );
  });
});

it.each([
  ['<p>Closed today.</p>', 'Closed today.'],
  ['Closed today.', 'Closed today.'],
  [
    '<nav><a href="/">Home</a></nav><main><h1>Hours</h1><p>Nine to five.</p></main><footer>© Example</footer>',
    '# Hours\n\nNine to five.',
  ],
  ['<h1>営業時間</h1><p>九時から五時までです。</p>', '# 営業時間\n\n九時から五時までです。'],
])('a short page is still a page: %s', (html, markdown) => {
  expect(markdownOf(html, { contentType: 'text/html' }).trim()).toBe(markdown);
});

describe('a plain page', () => {
  it('ends before its comments', () => {
    const comments =
      '<section id="comments"><h2>Comments</h2><div class="comment"><p>Great post, thanks a lot for this.</p></div></section>';
    expect(markdownOf(`<main><article><h1>Tides</h1>${first}${second}</article>${comments}</main>`)).not.toMatch(
      /comments|great post/i,
    );
  });

  it('keeps the question that opens an accordion', () => {
    const accordion = '<h3><button>When is it open?</button></h3><div hidden class="accordion-panel">At six.</div>';
    expect(markdownOf(`<main><h1>Tides</h1>${first}${accordion}${second}</main>`)).toContain(
      '### When is it open?\n\nAt six.',
    );
  });

  it('has no content when it has only a footer', () => {
    expect(() => markdownOf('<main></main><footer><p>© 2024 Example. All rights reserved.</p></footer>')).toThrow(
      /no content/,
    );
  });
});
