import { expect, it } from 'vitest';
import { fetcher, site, textOf } from './setup.js';

function gate(cookie: string) {
  return site(({ headers }, response) =>
    headers.cookie?.includes('seen=1')
      ? response.end(headers.cookie)
      : response.writeHead(302, { location: '/', 'set-cookie': cookie }).end(),
  );
}

it('a redirect to the same URL with a new cookie is no loop, and the next page starts afresh', async () => {
  const [server, shared] = [await gate('seen=1; Path=/; HttpOnly'), fetcher()];
  expect(await shared.follow(server.origin)).toMatchObject({ redirected: false, fetched: { kind: 'page' } });
  expect(await textOf((await shared.open(server.origin)).body)).toBe('seen=1');
  expect(server.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, 'seen=1', undefined, 'seen=1']);
});

it('a redirect that sets the same cookie again is a loop', async () => {
  const server = await gate('other=1');
  expect((await fetcher().follow(server.origin)).fetched).toMatchObject({ reason: 'too-many-redirects' });
  expect(server.requests).toHaveLength(2);
});

it("joins the user's own cookies, and replaces one of its name", async () => {
  const { fetched } = await fetcher().follow((await gate('seen=1')).origin, { headers: { Cookie: 'seen=0; mine=a' } });
  expect(String(fetched.body)).toBe('mine=a; seen=1');
});

it('a cookie goes only to its own host and path, until it is deleted', async () => {
  const away = await site(
    (_, response) => response.writeHead(302, { location: `${home.origin}/b/end` }).end(),
    '127.0.0.2',
  );
  const steps = {
    '/': { location: '/a/1', 'set-cookie': ['all=1', 'a=1; Path=/a', 'brief=1', 'theirs=1; Domain=127.0.0.2'] },
    '/a/1': { location: away.origin, 'set-cookie': 'brief=; Path=/; Max-Age=0' },
  };
  const home = await site(({ url }, response) => response.writeHead(steps[url] ? 302 : 200, steps[url]).end());
  await fetcher().follow(home.origin);
  expect(home.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, 'a=1; all=1; brief=1', 'all=1']);
  expect(away.requests[0].headers.cookie).toBeUndefined();
});

it('a chain carries no more cookies than a server would take', async () => {
  const lines = Array.from({ length: 40 }, (_, index) => `c${index}=${'x'.repeat(4000)}`);
  const { origin } = await site((_, response) =>
    response.writeHead(302, { location: '/b', 'set-cookie': lines }).end(),
  );
  expect((await fetcher().request(origin)).cookies.map(({ line }) => line)).toEqual(lines.slice(-8));
});
