import { readPage } from '@pagemill/extract';
import { expect, it } from 'vitest';

const url = 'https://example.com/tides';

async function digestOf(part: string, options = {}) {
  const html = `<html><title>Tides</title>${part}<h1>Tides</h1><p>High water is at noon. <a href="/low">Low water</a>`;
  const reading = await readPage(html, { url, ...options }, (digest) => ({ kind: 'stopped', digest }));
  expect([reading.kind, reading.outlinks()]).toEqual(['stopped', expect.arrayContaining(['https://example.com/low'])]);
  return reading.digest;
}

const variants = (part: string, options?: object) =>
  Promise.all(['1f3', '9c27'].map((token) => digestOf(part.replaceAll('$', token), options)));

it.each([
  '<script nonce="$">track("$")</script>',
  '<script src="/app.$.js" async></script>',
  '<script type="application/ld+json" nonce="$">{}</script>',
  '<style>.a$ { color: red }</style><link rel="stylesheet" href="/site.css?v=$">',
  '<!-- served in $ ms -->',
  '<svg><path id="$"/></svg>',
  '<meta name="csrf-token" content="$"><input type="hidden" name="token" value="$">',
])('the digest is blind to %s', async (part) => {
  const [first, second] = await variants(part);
  expect(first).toBe(second);
});

it.each([
  '<p>$</p>',
  '<a href="/$">More</a>',
  '<div class="$"></div>',
  '<meta name="description" content="$">',
  '<link rel="canonical" href="/$">',
  '<input type="hidden" itemprop="author" value="$">',
  '<script type="application/ld+json">{"headline": "$"}</script>',
  '<script type="math/tex">$</script>',
])('the digest sees %s', async (part) => {
  const [first, second] = await variants(part);
  expect(first).not.toBe(second);
});

it('the digest sees the address, the settings, and any attribute that a selector may name', async () => {
  const options = [{}, { url: `${url}?2` }, { linkDensity: 0.5 }, { refresh: '0;url=/new' }];
  expect(new Set(await Promise.all(options.map((each) => digestOf('', each)))).size).toBe(options.length);
  const [first, second] = await variants('<input type="hidden" value="$">', { selector: '[value="1f3"] ~ p' });
  expect(first).not.toBe(second);
});
