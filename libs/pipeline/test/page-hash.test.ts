import { contentHash } from '@pagemill/corpus';
import { describe, expect, it } from 'vitest';
import { hashPage, hashText } from '../src/page-hash.js';

const url = 'https://a.example/guide';
const LONG = 'The mill stands where the river bends, and its story is told in the parish books. '.repeat(3);
const hashOf = (line: string, language = 'en') => hashPage(`# Notes\n\n${line}\n\nThe end.`, { url, language });

describe('a page', () => {
  it.each([
    ['Posted 3 hours ago by Ann', 'Posted 2 days ago by Ann'],
    ['Updated just now', 'Updated about an hour ago'],
    ['Ann · 23h ago', 'Ann · yesterday'],
    ['[Ann](https://a.example/ann) 1 year, 2 months ago', '[Ann](https://a.example/ann) 2 years ago'],
    ['999 views · 4 min read', '1.2K views · 4 min read'],
    ['**1,234** views', '**1,301** views'],
    ['Posted today, 10:15', 'Posted yesterday, 10:15'],
    ['Views: 12', 'Views: 13'],
    ['Viewed 1,234 times', 'Viewed 2k times'],
    ['| Flour | 12 views | 5 mins ago |', '| Flour | 14 views | 1 hour ago |'],
    ['vor 3 Stunden · 1.234 Aufrufe', 'vor 2 Tagen · 1.301 Aufrufe', 'de-AT'],
    ['Publié il y a 59 minutes', 'Publié il y a 1 heure', 'fr'],
    ['21 час назад, 5 просмотров', '2 дня назад, 21 просмотр', 'ru'],
    ['3時間前', '2 日前', 'ja'],
    ['发布于3小时前 阅读量：120', '发布于2天前 阅读量：130', 'zh-CN'],
  ])('has not changed from "%s" to "%s"', (before, after, language) => {
    expect(hashOf(after, language)).toBe(hashOf(before, language));
  });

  it.each([
    ['Price: $19 · 12 views', 'Price: $91 · 12 views'],
    ['Version 2.1.0, released 3 days ago', 'Version 2.1.1, released 3 days ago'],
    ['Version 2.1 3 days ago', 'Version 2.2 3 days ago'],
    ['| Flour | 12 | 100 views |', '| Flour | 13 | 100 views |'],
    ['$19 100 views', '$91 100 views'],
    ['The sale ends today!', 'The sale ends yesterday!'],
    ['Sales rose last month', 'Sales rose last year'],
    ['Delivered within 3 days', 'Delivered within 5 days'],
    ['Up to 10,000 views', 'Up to 20,000 views'],
    ['10,000 page views per month', '20,000 page views per month'],
    ['10,000 reads/s', '20,000 reads/s'],
    [`${LONG}It was built 200 years ago.`, `${LONG}It was built 300 years ago.`],
    ['Run `git log --since "3 days ago"`', 'Run `git log --since "5 days ago"`'],
    ['```\nsince 3 days ago\n```', '```\nsince 5 days ago\n```'],
  ])('has changed from "%s" to "%s"', (before, after) => {
    expect(hashOf(after)).not.toBe(hashOf(before));
  });

  it('keeps the hash that it always had, where it has nothing volatile', () => {
    expect(hashPage(LONG, { url })).toBe(contentHash(LONG, { url }));
  });
});

it.each([
  [true, '# A\n\n[Next](https://a.example/next)', '# A\n\n[Next](https://a.example/guide/next)', {}],
  [true, '# A', '# A', { title: 'A, to print' }],
  [false, 'No heading', 'No heading', { title: 'Another' }],
  [false, '# A', '# A', { url: 'https://b.example/guide' }],
  [false, '# A\n\n[Get](https://a.example/1.zip)', '# A\n\n[Get](https://a.example/2.zip)', {}],
  [false, '# A\n\n![](https://a.example/image?id=1)', '# A\n\n![](https://a.example/image?id=2)', {}],
  [false, '# A\n\n[Home](https://b.example/)', '# A\n\n[Home](https://c.example/)', {}],
])('has the same text (%s) in %j and %j with %j', (isSame, first, second, metadata) => {
  const other = hashText({ markdown: second, metadata: { url: `${url}/`, title: 'A', ...metadata } });
  expect(other === hashText({ markdown: first, metadata: { url, title: 'A' } })).toBe(isSame);
});
