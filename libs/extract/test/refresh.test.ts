import { extract, readPage } from '@pagemill/extract';
import { expect, it } from 'vitest';

const url = 'https://example.com/old/page';
const meta = (content: string) => `<meta http-equiv="Refresh" content="${content}">`;
const article = `<h1>Tides</h1><p>${'High water is at noon, and the channel is dry by six. '.repeat(5)}</p>`;
const short = '<h1>Scores</h1><p>Home 2, away 1.</p>';

it.each([
  [meta('0;url=/new'), undefined, 'https://example.com/new'],
  [`${meta("5; URL='new?a=1&amp;b=2#top'")}<p>Redirecting…`, undefined, 'https://example.com/old/new?a=1&b=2'],
  [`<base href="/docs/">${meta('0, new')}`, undefined, 'https://example.com/docs/new'],
  [
    `${meta('3;url=/new')}<p>Mae'r dudalen hon wedi symud i <a href="/new">gyfeiriad newydd</a>.`,
    undefined,
    'https://example.com/new',
  ],
  [`${meta('2;url=/new')}<img src="/logo.png"><p>This page has moved.`, undefined, 'https://example.com/new'],
  [`<base href="/docs/">${meta('0;url=/meta')}`, '0; url=header', 'https://example.com/old/header'],
  ['', '1;url=https://other.example/', 'https://other.example/'],
])('%j with the header %j is a redirect', async (html, refresh, target) => {
  expect(await readPage(html, { url, refresh })).toMatchObject({ kind: 'redirect', url: target });
});

it.each([
  ['has something to say', meta('0;url=/new') + article, undefined],
  ['has something to say, whatever its header', article, '0;url=/new'],
  ['reloads itself', meta('5') + short, undefined],
  ['reloads itself by name', meta('5;url=page#scores') + short, undefined],
  ['has its refresh in noscript', `<noscript>${meta('0;url=/plain')}</noscript>${short}`, undefined],
  ['leads to no web address', meta('0;url=javascript:go()') + short, undefined],
  ['is a slide', `${meta('5;url=/2')}<h1>Heron</h1><img src="/1.jpg" alt="A heron"><a href="/2">Next</a>`, undefined],
])('a page that %s is a page', async (_, html, refresh) => {
  expect((await readPage(html, { url, refresh })).kind).toBe('content');
});

it('refuses an empty page that waits long, and any bare refresh given to extract', async () => {
  expect(await readPage(meta('600;url=/new'), { url })).toMatchObject({ kind: 'refused', reason: 'no-content' });
  expect(() => extract(meta('0;url=/new'), { url })).toThrow(expect.objectContaining({ code: 'no-content' }));
});
