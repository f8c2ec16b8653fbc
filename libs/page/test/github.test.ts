import { expect, it } from 'vitest';
import { answering, fetcher } from '../../fetch/test/setup.js';
import { shortcutFor } from '../src/index.js';

const raw = 'https://raw.githubusercontent.com';

it('maps a repository to its README, with a base for its links', () => {
  expect(shortcutFor('https://github.com/mill/wheel.js?tab=readme-ov-file#install', {})).toEqual({
    url: `${raw}/mill/wheel.js/HEAD/README.md`,
    contentType: 'text/markdown; charset=utf-8',
    baseUrl: 'https://github.com/mill/wheel.js/blob/HEAD/README.md',
    metadata: { title: 'mill/wheel.js', author: 'mill', sitename: 'GitHub' },
  });
});

it.each([
  ['https://www.github.com/mill/wheel.git/', '/mill/wheel/HEAD/README.md', 'mill/wheel'],
  ['https://github.com/mill/wheel/tree/v2/docs', '/mill/wheel/v2/docs/README.md', 'mill/wheel/docs'],
  ['https://github.com/mill/wheel/blob/main/src/a%20b.ts#L3', '/mill/wheel/main/src/a%20b.ts', 'mill/wheel/src/a b.ts'],
])('maps %s', (url, path, title) => {
  expect(shortcutFor(url, {})).toMatchObject({ url: raw + path, metadata: { title } });
});

it.each([
  'https://github.com/mill',
  'https://github.com/mill/wheel/issues/3',
  'https://github.com/features/actions',
  'https://gist.github.com/mill/abc',
  'https://github.com.evil.test/mill/wheel',
  'https://github.com@evil.test/mill/wheel',
  'https://notgithub.com/mill/wheel',
  'https://github.com:8443/mill/wheel',
])('leaves %s alone', (url) => {
  expect(shortcutFor(url, {})).toBeUndefined();
});

it('can be pointed at another installation, and still knows github.com', async () => {
  const server = await answering(200, {}, '# Wheel');
  const env = { PAGEMILL_GITHUB_URL: server.origin };
  const shortcut = shortcutFor(`${server.origin}/mill/wheel`, env);
  expect(await fetcher().request(shortcut?.url ?? '')).toMatchObject({ body: Buffer.from('# Wheel') });
  expect(server.requests[0].url).toBe('/raw/mill/wheel/HEAD/README.md');
  expect(shortcutFor('https://github.com/mill/wheel', env)?.url).toBe(`${raw}/mill/wheel/HEAD/README.md`);
});

it("takes github.com's raw content from a stand-in", () => {
  const env = { PAGEMILL_GITHUB_RAW_URL: 'http://127.0.0.1:8000/' };
  expect(shortcutFor('https://github.com/mill/wheel', env)?.url).toBe(
    'http://127.0.0.1:8000/mill/wheel/HEAD/README.md',
  );
});
