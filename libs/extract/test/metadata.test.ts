import { extract } from '@pagemill/extract';
import { describe, expect, it } from 'vitest';
import { hasData, loadPages } from '../../../bench/pages.js';
import { metadataOf, scoreMetadata } from '../../../bench/quality/metadata.js';

const url = 'https://example.com/notes/tides';
const prose = `<p>${'The harbour is quietest just before sunrise, when the water is flat and the day is planned. '.repeat(5)}</p>`;
const read = ({ head = '', h1 = 'Tides', top = '', before = '', after = '', at = url }) =>
  extract(
    `<html lang="en_gb"><head>${head}</head><body>${before}<article><h1>${h1}</h1>${top}${prose}</article>${after}</body></html>`,
    { url: at },
  ).metadata;
const ld = (data: unknown) =>
  `<script type="application/ld+json">${typeof data === 'string' ? data : JSON.stringify(data)}</script>`;
const meta = (name: string, content: string) => `<meta property="${name}" content="${content}">`;

describe('metadata', () => {
  it('has every field, with absolute URLs', () => {
    const head = `<title>Tides | Example Notes</title><link rel="canonical" href="/notes/tides"><link rel="icon" href="/i.png">
      ${meta('og:site_name', 'Example Notes')}${meta('og:image', 'sea.jpg')}<meta name="Description" content="Ebb &amp;amp; flow">
      <meta name="author" content="Ada Byrne and Tom Rudd">${meta('article:published_time', '2020-03-14T09:30:00+01:00')}`;
    expect(read({ head })).toStrictEqual({
      title: 'Tides',
      author: 'Ada Byrne; Tom Rudd',
      date: '2020-03-14T09:30:00+01:00',
      description: 'Ebb & flow',
      sitename: 'Example Notes',
      hostname: 'example.com',
      url,
      canonicalUrl: url,
      isCanonical: true,
      icon: 'https://example.com/i.png',
      image: 'https://example.com/notes/sea.jpg',
      language: 'en-GB',
    });
  });

  it('leaves out what is unknown, unfilled or unsafe', () => {
    const head = `${meta('og:title', '{title}')}<meta name="author" content="#author.fullName">
      ${meta('og:description', '{{ page.summary }}')}${meta('og:image', 'javascript:x()')}${meta('date', 'soon')}`;
    expect(read({ head })).toStrictEqual({ title: 'Tides', hostname: 'example.com', url, language: 'en-GB' });
  });

  it('prefers JSON-LD, then OpenGraph, then the title element', () => {
    const heads = [
      ld({ '@type': 'Article', headline: 'LD title' }),
      meta('og:title', 'OG title'),
      '<title>HTML title</title>',
    ];
    const titles = heads.map((_, index) => read({ head: heads.slice(index).join(''), h1: 'HTML title' }).title);
    expect(titles).toEqual(['LD title', 'OG title', 'HTML title']);
  });
});

describe('JSON-LD', () => {
  it('gives the article of this page, with references resolved across scripts', () => {
    const graph = [
      { '@type': 'WebPage', datePublished: '2001-01-01' },
      { '@type': 'NewsArticle', url: '/other', headline: 'A teaser', datePublished: '2002-02-02' },
      {
        '@type': ['BlogPosting'],
        url,
        headline: 'Spring tides',
        datePublished: '2020-03-14',
        author: [{ '@id': '#a' }, 'Tom Rudd'],
      },
    ];
    const head = ld({ '@graph': graph }) + ld({ '@type': 'Person', '@id': '#a', name: 'Ada Byrne' });
    expect(read({ head })).toMatchObject({ title: 'Spring tides', date: '2020-03-14', author: 'Ada Byrne; Tom Rudd' });
  });

  it.each([
    '//<![CDATA[\n{"@type":"Article","author":{"name":"Ada Byrne",},"text":"two\nlines \\x"};\n//]]>',
    '{"@type":"WebSite"}{"@type":"Article","author":"Ada Byrne"}',
    '{"@type":"Article","text":"a "bare" quote","author":{"@type":"Person","name":"Ada Byrne"}}',
  ])('survives %j', (json) => {
    expect(read({ head: ld('{{{') + ld('null') + ld(json) }).author).toBe('Ada Byrne');
  });
});

describe('the title', () => {
  it.each([
    ['Ebb - and flow - Example', 'Ebb - and flow'],
    ['Ebb: a history | Harbour News', 'Ebb: a history'],
    ['Example » Ebb and flow', 'Ebb and flow'],
    ['Ebb – a history', 'Ebb – a history'],
    ['Example', 'Tides'],
    ['Tides - Weather - Harbour News', 'Tides'],
    ['The a|b operator', 'The a|b operator'],
  ])('of "%s" is "%s"', (title, expected) => {
    expect(read({ head: `<title>${title}</title>` }).title).toBe(expected);
  });
});

describe('the author', () => {
  it.each([
    ['<p>By Ada Byrne, Senior Editor, Harbour Weekly</p>', 'Ada Byrne'],
    ['<p>Von Ada Byrne, Tom Rudd und Jan van Dam | 14.03.2020</p>', 'Ada Byrne; Tom Rudd; Jan van Dam'],
    ['<p>Posted on March 14, 2020 by <a href="/x">ada</a></p>', 'ada'],
    ['<div>Written by</div><div>Ada Byrne</div>', 'Ada Byrne'],
    [
      '<p><a rel="author" href="/a">Ada Byrne</a> and <a rel="author" href="/t">Tom Rudd</a></p>',
      'Ada Byrne; Tom Rudd',
    ],
    ['<p itemprop="author" itemscope><span itemprop="name">Ada Byrne</span> lives here</p>', 'Ada Byrne'],
    ['<p>作者：王小明</p>', '王小明'],
    ['<p>By the way, the pier is closed.</p>', undefined],
    ['<p>Von Hamburg nach Kiel</p>', undefined],
    ['<p>By Monday</p>', undefined],
    ['<p>Photo by Tom Rudd</p>', undefined],
    ['<p class="author">admin</p>', undefined],
  ])('in %s is %s', (top, expected) => {
    expect(read({ top }).author).toBe(expected);
  });

  it('is the byline where the head names only the site or an account', () => {
    for (const name of ['Example', 'abyrne']) {
      expect(read({ head: meta('author', name), top: '<p>By Ada Byrne</p>' }).author).toBe('Ada Byrne');
    }
  });

  it('is never a commenter', () => {
    const after =
      '<div id="comments"><p class="author">Tom Rudd</p><time datetime="2021-01-01">1 January 2021</time></div>';
    expect(Object.keys(read({ after }))).toEqual(['title', 'hostname', 'url', 'language']);
  });
});

describe('the date', () => {
  it.each([
    ['<time datetime="2020-03-14">last week</time>', '2020-03-14'],
    ['<p>Updated 2 April 2020</p><p>Published 14 March 2020</p>', '2020-03-14'],
    ['<p>Updated 2 April 2020</p>', '2020-04-02'],
    ['<p>The old pier fell into the sea on 14 March 2020, in the worst storm that anyone could recall.</p>', undefined],
    ['<p>Valid until 14 March 2020</p>', undefined],
  ])('in %s is %s', (top, expected) => {
    expect(read({ top }).date).toBe(expected);
  });

  it('comes from the URL when the page has none', () => {
    expect(read({ at: 'https://example.com/2020/03/14/tides' }).date).toBe('2020-03-14');
  });

  it('is never the clock of the site', () => {
    const now = new Date();
    const head = meta('date', now.toISOString()) + meta('og:updated_time', now.toISOString());
    expect(read({ head, before: `<div class="date">${now.toDateString()}</div>` }).date).toBeUndefined();
    expect(read({ head: meta('article:published_time', now.toISOString()) }).date).toBeDefined();
  });
});

it('matches at least 0.81 of the multilingual labels', ({ skip }) => {
  skip(!hasData, 'the labelled pages are absent; see docs/accuracy.md');
  const pages = loadPages(['multilingual']);
  expect(scoreMetadata(pages, pages.map(metadataOf)).mean).toBeGreaterThanOrEqual(0.81);
});

describe('the title is the page’s own', () => {
  it.each([
    ['<title>Coast: Tides turn at noon</title>', '<span class="kicker">Coast</span> <span>Tides turn at noon</span>'],
    ['<title>The Harbour Library</title>', 'Tides turn at noon'],
    ['<title>14.03.2020 - Tides turn at noon</title>', '14.03.2020 - Tides turn at noon'],
  ])('%s', (head, h1) => expect(read({ head, h1 }).title).toBe('Tides turn at noon'));
});

it.each([
  ['<p>14.03.2020 - Ada Byrne</p>', 'Ada Byrne'],
  ['<table><tr><td>text<td>variable unlimited length</table>', undefined],
  ['<p>by <code>Configure</code></p>', undefined],
])('the author of %s is %s', (top, author) => expect(read({ top }).author).toBe(author));

it('tells the last change from the publication', () => {
  const head = ld({ '@type': 'Article', datePublished: '2020-03-14', dateModified: '2021-04-15' });
  expect(read({ head })).toMatchObject({ date: '2020-03-14', modified: '2021-04-15' });
});

describe('the body that structured data declares', () => {
  const sentence = 'The harbour is quietest just before sunrise, when the water is flat and the day is planned.';
  const articleBody = `<p>${sentence}</p><p>Then <b>boats</b> &amp; crews. ${sentence} ${sentence}</p>`;
  const markdownOf = (fields: object, body: string) =>
    extract(`${ld({ '@type': 'Article', articleBody, ...fields })}<h1>Tides</h1>${body}`, { url }).markdown;

  it('follows a bare headline', () => {
    expect(markdownOf({}, '')).toBe(`# Tides\n\n${sentence}\n\nThen boats & crews. ${sentence} ${sentence}`);
  });

  it('is left out where the page has a text, or keeps it for subscribers', () => {
    expect(markdownOf({}, prose) + markdownOf({ isAccessibleForFree: 'False' }, '')).not.toContain('crews');
  });
});
