import { describe, expect, it } from 'vitest';
import { fetchRobots, parseRobots } from '../src/index.js';
import { MAX_WAIT_MS } from '../src/options.js';
import { answering, fetcher, site } from './setup.js';

const origin = 'https://a.test';

describe('parseRobots', () => {
  it.each([
    ['Disallow: /fish', '/fish /fish.html /fishheads/x /fish?id=1', '/Fish /catfish /'],
    ['Disallow: /fish/', '/fish/ /fish/a', '/fish'],
    ['Disallow:', '', '/ /a'],
    ['Disallow: /', '/ /a ?q=1', '/robots.txt'],
    ['Disallow: /*.php$', '/a.php /b/a.php.php', '/a.php?x /a.php5'],
    ['Disallow: /a*b*c', '/abc /a-c-b-c-d', '/acb'],
    ['Disallow: /ab*b$', '/abb', '/ab'],
    ['Disallow: *?sort=', '/a?sort=1', '/a?x=1'],
    ['Disallow: /\nAllow: /$', '/a', '/ /#top'],
    ['Allow: /page\nDisallow: /*.htm', '/page.htm', '/page'],
    ['Disallow: /folder\nAllow: /folder', '', '/folder/a'],
    ['Disallow: /ツ', '/%E3%83%84 /%e3%83%84', '/a'],
    ['Disallow: /%62%61%7A\nDisallow: /~me', '/baz /%7Eme', '/bar'],
    ['Disallow: /a%2Fb', '/a%2fb', '/a/b'],
    ['Disallow: /file-%2A.html\nDisallow: /foo-%24', '/file-*.html /foo-$', '/file-a.html /foo-'],
    [
      'Disallow: /foo/bar?baz=https://foo.bar',
      '/foo/bar?baz=https%3A%2F%2Ffoo.bar /foo/bar?baz=https://foo.bar',
      '/foo/bar',
    ],
    ['Disallow: /a?to=https%3a%2F%2Fb', '/a?to=https://b /a?to=https%3A%2F%2Fb', '/a?to=http://b'],
    ['Disallow: /*%2F', '/a?b=%2F /a%2Fb', '/a/b'],
    ['disallow : /a # a comment\rDISALLOW:/b', '/a /b', '/c'],
  ])('%j refuses %s and allows %s', (rules, refused, allowed) => {
    const robots = parseRobots(origin, `\ufeffUser-agent: *\r\n${rules}`);
    const paths = (list: string) => list.split(' ').filter(Boolean);
    expect(paths(`${refused} ${allowed}`).filter((path) => robots.allows(origin + path))).toEqual(paths(allowed));
  });

  it('merges the groups that name the user agent, and then ignores the rest', () => {
    const text = `Disallow: /z
      User-agent: *\nDisallow: /a\nCrawl-delay: 9
      User-agent: PageMill/1.0\n\nSitemap: /map.xml\nUser-agent: other\nDisallow: /b\nCrawl-delay: 0.5
      User-agent: pagemill-images\nDisallow: /c
      User-agent: pagemill\nDisallow: /d\nSitemap: https://cdn.test/map.xml\nSitemap: file:///map.xml`;
    const refused = (userAgent?: string) =>
      [...'abcdz'].filter((path) => !parseRobots(origin, text, userAgent).allows(`${origin}/${path}`));
    expect(refused()).toEqual(['b', 'd']);
    expect(refused('Mozilla/5.0 (compatible; Other/2.1)')).toEqual(['b']);
    expect(refused('stranger')).toEqual(['a']);
    expect(parseRobots(origin, text)).toMatchObject({
      crawlDelayMs: 500,
      sitemaps: [`${origin}/map.xml`, 'https://cdn.test/map.xml'],
    });
  });

  it('ends no list of user agents at Crawl-delay', () => {
    const text = 'User-agent: pagemill\nCrawl-delay: 2\nUser-agent: other\nCrawl-delay: 9\nDisallow: /a';
    expect(parseRobots(origin, text).allows(`${origin}/a`)).toBe(false);
    expect(parseRobots(origin, text).crawlDelayMs).toBe(2000);
    expect(parseRobots(origin, text, 'other').crawlDelayMs).toBe(9000);
  });

  it('lets an empty group of our own allow everything', () => {
    expect(parseRobots(origin, 'User-agent: *\nDisallow: /\nUser-agent: pagemill').allows(`${origin}/a`)).toBe(true);
  });

  it.each([
    ['86400', MAX_WAIT_MS],
    ['soon', undefined],
    ['-1', undefined],
  ])('reads Crawl-delay: %s', (value, expected) => {
    expect(parseRobots(origin, `User-agent: *\nCrawl-delay: ${value}`).crawlDelayMs).toBe(expected);
  });

  it('matches a thousand wildcards without backtracking', () => {
    expect(
      parseRobots(origin, `User-agent: *\nDisallow: /${'*a'.repeat(1000)}b`).allows(`${origin}/${'a'.repeat(2000)}`),
    ).toBe(true);
  });
});

describe('fetchRobots', () => {
  const rules = 'User-agent: *\nDisallow: /a\n';

  it.each([
    [200, {}, { kind: 'rules', text: rules }],
    [404, {}, { kind: 'rules', text: '' }],
    [403, { 'cf-mitigated': 'challenge' }, { kind: 'rules', text: '' }],
    [302, { location: '/robots.txt' }, { kind: 'rules', text: '' }],
    [
      429,
      { 'retry-after': '2' },
      { kind: 'unavailable', reason: 'rate-limited', retry: true, host: 'throttled', afterMs: 2000 },
    ],
    [500, {}, { kind: 'unavailable', message: 'robots.txt could not be read: the server failed (HTTP 500)' }],
  ])('makes one request that is answered %i', async (status, headers, expected) => {
    const server = await answering(status, headers, rules);
    expect(await fetchRobots(fetcher(), server.origin)).toMatchObject(expected);
    expect(server.requests.map(({ url }) => url)).toEqual(['/robots.txt']);
  });

  it('follows five redirects', async () => {
    const server = await site(({ url = '' }, response) =>
      response.writeHead(url.endsWith('/////') ? 200 : 301, { location: `${url}/` }).end(rules),
    );
    expect(await fetchRobots(fetcher(), server.origin)).toEqual({ kind: 'rules', text: rules });
  });

  it('keeps the whole lines of the first 500 KiB', async () => {
    const head = `${rules}#${'-'.repeat(500 * 1024 - rules.length - 13)}`;
    const server = await answering(200, {}, `${head}\nDisallow: /private\n${'#\n'.repeat(500_000)}`);
    expect(await fetchRobots(fetcher(), server.origin, { maxBytes: 10 })).toEqual({ kind: 'rules', text: head });
  });
});
