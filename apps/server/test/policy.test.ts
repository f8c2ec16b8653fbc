import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createApp } from '@pagemill/api';
import { Topic } from '@pagemill/pipeline';
import { createPathFilter } from '@pagemill/sources';
import { convertUrl, openBackend } from '@pagemill/use-cases';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { scrapeBody } from '../src/firecrawl/options.js';
import { globsOf } from '../src/firecrawl/path-patterns.js';
import { limitOpenRequests, MAX_OPEN_RUNS } from '../src/limits.js';
import { splitIntoParts } from '../src/mcp/parts.js';
import { ingestList } from '../src/start-run.js';

it('admits by globs the paths that a pattern matches as a regular expression', () => {
  const patterns = [
    '^/blog/.*',
    'blog/.*',
    '/blog/',
    '^/a/[^/]+/b',
    'a.*b',
    '\\.html$',
    '^/a$',
    'v1',
    '^/blog/.+/a',
    '.*/v1/.*',
    '^/blog/*',
  ];
  const path = fc
    .array(fc.constantFrom('a', 'b', 'blog', 'myblog', 'v1', 'v10', 'a.html', 'axb'), { minLength: 1, maxLength: 4 })
    .map((segments) => `/${segments.join('/')}`);
  const property = fc.property(fc.constantFrom(...patterns), path, (pattern, path) => {
    // A path is the same page with and without its last slash.
    const matches = [path, `${path}/`].some((each) => new RegExp(pattern).test(each));
    expect(createPathFilter({ match: globsOf(pattern) })(`https://mill.example${path}`)).toBe(matches);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

it('cuts a text into parts that fit, and that join up again', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\n\n', '𝄞'), maxLength: 200, size: 'max' });
  const property = fc.property(text, (whole) => {
    const parts = splitIntoParts(whole, 20);
    expect(parts.join('')).toBe(whole);
    expect(parts.filter((part) => part.length > 20 || !part.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

it('answers 429 while too many requests wait, and no longer', async () => {
  let release: (text: string) => void;
  const held = new Promise<string>((resolve) => {
    release = resolve;
  });
  const app = createApp()
    .use(limitOpenRequests(2))
    .get('/', async (context) => context.text(await held));
  const waiting = [app.request('/'), app.request('/')];
  const refused = await app.request('/');
  expect([refused.status, refused.headers.get('retry-after'), (await refused.json()).error.code]).toEqual([
    429,
    '1',
    'too-many-requests',
  ]);
  release('done');
  await Promise.all(waiting);
  expect((await app.request('/')).status).toBe(200);
});

it('keeps to the limit of open runs when they are asked for at once', async () => {
  // With no sink, no run ends and the corpus is never written.
  const { backend, stopWork, close } = await openBackend({ to: join(tmpdir(), crypto.randomUUID()) }, () => {});
  const start = () => ingestList(backend, ['http://127.0.0.1/'], {}).catch(({ status }) => status);
  const answers = await Promise.all(Array.from({ length: MAX_OPEN_RUNS + 3 }, start));
  await stopWork().then(close);
  expect(answers.filter((answer) => answer === 429)).toHaveLength(3);
});

it("takes a URL without its scheme on Firecrawl's routes, but no path", () => {
  expect(scrapeBody.parse({ url: 'mill.example/docs' }).url).toBe('https://mill.example/docs');
  for (const url of ['/etc/passwd', '-', 's3://bucket/key']) expect(scrapeBody.safeParse({ url }).success).toBe(false);
});

it('soon tells a caller whose page the queue has lost', async () => {
  const { backend, queue, stopWork, close } = await openBackend({ to: join(tmpdir(), crypto.randomUUID()) }, () => {});
  // As a Redis that comes back empty: the job is gone, and its plan with it.
  vi.spyOn(queue, 'push').mockImplementation((_, run) => queue.cache.delete(Topic.plans, run));
  await expect(convertUrl(backend, 'http://127.0.0.1/', {})).rejects.toMatchObject({ code: 'run-lost' });
  await stopWork().then(close);
}, 15_000);
