import fc from 'fast-check';
import picomatch from 'picomatch';
import { describe, expect, it } from 'vitest';
import { compileGlob } from '../src/glob.js';
import { createPathFilter, createScope, normalizeUrl } from '../src/index.js';

const root = 'https://a.test/start';
const admitted = (options, links: string, depth = 1) => {
  const scope = createScope({ root, ...options });
  return links.split(/\s+/).filter((link) => scope.admits(new URL(link, root).href, depth));
};

it('a crawl stays on its host', () => {
  const links =
    '/a http://a.test/b //www.a.test/ //a.test:8443/ //a.test.b.test/ //a.test@b.test/ mailto:me@a.test ftp://a.test/';
  expect(admitted({}, links)).toEqual(['/a', 'http://a.test/b']);
});

it('assets are skipped, and documents are not', () => {
  expect(admitted({}, '/a.PNG /a.css?v=1 /a.zip /a.pdf /a.md /v1.2/ /wiki/File:A.jpg')).toEqual([
    '/a.pdf',
    '/a.md',
    '/v1.2/',
    '/wiki/File:A.jpg',
  ]);
});

it('depth counts links from the root', () => {
  expect([0, 1, 2].map((depth) => admitted({ depth: 1 }, '/a', depth).length)).toEqual([1, 1, 0]);
});

it.each([
  [{ match: ['/docs/**'] }, '/start /docs /docs/ /docs/a/b?x=1 /docs/.well', '/docsets /?p=/docs/a'],
  [{ match: ['docs/*', 'https://a.test/café/**'] }, '/docs/a /docs/a/ /café/b', '/docs/a/b'],
  [{ match: ['*.html'] }, '/a.html /b/c.html', '/a'],
  [{ match: ['**/api/**'] }, '/api/a /v1/api/a', '/apis'],
  [{ match: ['/docs/**', '!/docs/old/**'] }, '/docs/a', '/docs/old/a /blog'],
  [{ exclude: ['/start', '/{tag,author}/**'] }, '/start /tags', '/tag/a /author/b'],
])('%j admits %s and not %s', (options, inside, outside) => {
  expect(admitted(options, `${inside} ${outside}`)).toEqual(inside.split(' '));
});

describe('an endless site ends', () => {
  const month = (text: string, step: number) =>
    new Date(new Date(text).setUTCMonth(new Date(text).getUTCMonth() + step)).toISOString().slice(0, 7);
  const bothWays = (pattern: RegExp, next: (found: string, step: number) => string | number) => (url: string) =>
    [1, -1].map((step) => url.replace(pattern, (found) => String(next(found, step))));
  const count = bothWays(/-?\d+$/, (found, step) => Number(found) + step);
  const now = new Date().toISOString().slice(0, 7);

  it.each([
    [`/calendar/${now}`, bothWays(/\d{4}-\d\d/, month)],
    [`/archive/${now}/`, bothWays(/\d{4}-\d\d/, month)],
    [`/view?when=${now}`, bothWays(/\d{4}-\d\d/, month)],
    ['/events?month=1', count],
    ['/calendar?offset=0', count],
    ['/calendar/1', count],
    ['/a/', (url: string) => [`${url}b/a/`]],
    ['/a?x=1', (url: string) => [`${url}&x=1`]],
    ['/a', (url: string) => [`${url}${'x'.repeat(30)}`]],
    ['/login', (url: string) => [`https://a.test/login?next=${encodeURIComponent(url)}`]],
  ])('from %s', (first, linksOf) => {
    const scope = createScope({ root });
    const depths = new Map([[new URL(first, root).href, 1]]);
    for (const [url, depth] of depths) {
      for (const link of linksOf(url).map(normalizeUrl)) {
        if (depths.size < 1000 && !depths.has(link) && scope.admits(link, depth + 1)) depths.set(link, depth + 1);
      }
    }
    expect(depths.size).toBeGreaterThan(1);
    expect(depths.size).toBeLessThan(100);
  });

  it('while deep pages that only look alike are kept', () => {
    const links = `/blog?page=900 /blog/page/900 /2004/05/17/a-post /issues/2050 /2609-2/ /2050-2/ /docs/transformers.js /rfc/2616 /events/12345 /events?page=70
      /docs/calendar/api /calendar?id=7 /1/1/1/1 /docs/api/docs/api /calendar/event/7 /en-cal-poly/5`;
    expect(admitted({}, links, 900)).toEqual(links.split(/\s+/));
    expect(admitted({}, '/news?id=5&date=2004-01-02 /2004/05/', 40)).toHaveLength(2);
  });
});

describe('a glob', () => {
  it('with many stars is decided at once on a long path', () => {
    const passes = createPathFilter({ match: ['/*-*-*-*-*-*-*-*-*.html', '/**/a/**/a/**/a/**/b'] });
    expect(passes(`https://a.test/${'a-'.repeat(4000)}`)).toBe(false);
    expect(passes(`https://a.test/${'a/'.repeat(4000)}`)).toBe(false);
    expect(passes(`https://a.test/${'a-'.repeat(4000)}.html`)).toBe(true);
  });

  it.each([
    ['/docs/!(old|draft)/**', '/docs/new/a /docs/older', '/docs/old/a /docs/draft'],
    ['/v+([0-9])/*.@(html|md)', '/v12/a.md', '/v/a.md /v1/a.txt'],
    ['/{1..3}/[[:digit:]]?(x)', '/2/5 /3/0x', '/4/5 /2/a'],
    ['/wiki/Mill_(tool)', '/wiki/Mill_(tool)', '/wiki/Mill'],
    ['/[slug]/\\*', '/[slug]/* /s/*', '/x/* /s/a'],
    ['/a{b', '/a{b', '/ab'],
  ])('%s matches %s and not %s', (glob, inside, outside) => {
    expect(admitted({ match: [glob] }, `${inside} ${outside}`)).toEqual(inside.split(' '));
  });

  it('agrees with picomatch', () => {
    const joined = (...parts: string[]) =>
      fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((each) => each.join(''));
    const path = (name) => fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `/${names.join('/')}`);
    const name = joined('a', 'b', '-', '*a', 'b*', '?', '[ab]', '[^a]', '{a,b-}', '@(a|bb)').filter(
      (each) => !/\*\*|\?@/.test(each),
    );
    const agree = (glob: string, text: string) =>
      compileGlob(glob)(text) === picomatch(`root${glob}`, { dot: true })(`root${text}`);
    const globs = path(fc.oneof(name, fc.constantFrom('*', '**'))).filter((glob) => !glob.endsWith('*/**'));
    fc.assert(fc.property(globs, path(joined('a', 'b', '-')), agree), { seed: 1, numRuns: 3000 });
  });
});
