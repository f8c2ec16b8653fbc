import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { fetchPage } from '../apps/cli/src/index.js';
import { cleanUp, pagemill, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, listFile, redirect } from './support/editable-site.js';
import { article } from './support/site.js';
import { storedDocuments } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

const unused = await editableSite();
const local = { allowPrivate: true };
const typed = (type: string, body: string | Uint8Array) => (_, response) =>
  response.setHeader('content-type', type).end(body);
const page = article('Weirs').replace('the weir', '<a href="../weir">the weir</a>');

describe.concurrent('pagemill <url|file|->', () => {
  it('prints Markdown, with frontmatter when asked', async () => {
    const site = await editableSite({ '/notes/a': page });
    const plain = await pagemill([site.url('/notes/a'), '--allow-private']);
    expect(plain).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringContaining(`[the weir](${site.url('/weir')})`),
    });
    const [, yaml, markdown] = (await pagemill([site.url('/notes/a'), '--allow-private', '-m'])).stdout.split('---\n');
    expect(parse(yaml)).toMatchObject({ title: 'Weirs', sitename: 'Mill Notes', url: site.url('/notes/a') });
    expect(markdown).toBe(`\n${plain.stdout}`);
    expect(site.requests[0].headers.accept).toMatch(/^text\/markdown.*text\/html/);
  });

  it('reads a file or standard input in each format, and never requests --url', async () => {
    const site = await editableSite();
    const file = join(scratchFolder(), 'saved.html');
    writeFileSync(file, page);
    const from = ['--url', site.url('/notes/a')];
    const [text, json, html] = await Promise.all([
      pagemill([file, ...from, '-f', 'text']),
      pagemill(['-', ...from, '-f', 'json'], { input: page }),
      pagemill([file, ...from, '-f', 'html', '-o', `${file}.out`]),
    ]);
    expect(text.stdout).toContain('begin at the weir, where');
    expect(JSON.parse(json.stdout)).toMatchObject({
      metadata: { title: 'Weirs' },
      links: [{ text: 'the weir', url: site.url('/weir') }],
      contentType: 'text/html',
      encoding: expect.stringMatching(/utf-8/i),
      format: 'html',
      extractor: 'pagemill',
      limitations: [],
    });
    expect([html.stdout, readFileSync(`${file}.out`, 'utf8')]).toEqual([
      '',
      expect.stringContaining(`<a href="${site.url('/weir')}">`),
    ]);
    expect(site.requests).toEqual([]);
  });

  it('scopes with a selector, and switches engine only when asked', async () => {
    const run = (...args: string[]) => pagemill(['-', ...args], { input: page });
    expect((await run('-s', 'footer')).stdout).toBe('Copyright Mill Notes. All rights reserved.\n');
    expect(await run('-s', '.nothing')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/selector/),
    });
    expect(JSON.parse((await run('--readability', '-f', 'json')).stdout)).toMatchObject({ extractor: 'readability' });
  });

  it.each([
    [[], 2, /Usage/],
    [['missing.html'], 1, /missing\.html does not exist/],
    [['ingets', 'urls.txt'], 2, /ingets is not a command/],
    [['-', '-f', 'docx'], 2, /markdown, text, json, html/],
    [['-', '--link-density', '7'], 2, /linkDensity|link density/i],
    [['-', '--max-input', '100'], 1, /100 bytes/],
    [[unused.origin], 1, /private address.*--allow-private/],
  ])('answers %j with exit code %i and no stack', async (args, code, message) => {
    const result = await pagemill(args, { input: page });
    expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/\n\s+at /);
  });

  it('prints a failure as JSON when JSON is asked for', async () => {
    const missing = await pagemill([(await editableSite()).url('/missing'), '-f', 'json', '--allow-private']);
    expect(missing.code).toBe(1);
    expect(JSON.parse(missing.stdout)).toEqual({
      error: { code: 'not-found', message: expect.stringContaining('404') },
    });
    expect(JSON.parse((await pagemill(['missing.html', '-f', 'json'])).stdout).error.code).toBe('missing-source');
  });

  it('takes a header from the variable that it names, as a run does', async () => {
    const echo = await editableSite({
      '/': (request, response) => response.end(`Sent: ${request.headers.authorization}`),
    });
    const args = [echo.url('/'), '-H', 'Authorization: Bearer $MILL_TOKEN', '--allow-private'];
    expect((await pagemill(args, { env: { MILL_TOKEN: 'flour' } })).stdout).toBe('Sent: Bearer flour\n');
    expect(await pagemill(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('set MILL_TOKEN') });
  });

  it('shows examples in the help of every command', async () => {
    const { stdout } = await pagemill(['--help']);
    const names = stdout.split('Commands')[1].match(/(?<=\n {2})\w+(?= {2})/g);
    expect(names).toHaveLength(18);
    for (const name of names)
      expect((await pagemill([name, '--help'])).stdout, name).toMatch(/Examples:\n +\S*pagemill/);
  });

  it('gives the README of a GitHub repository, and a blob as fenced code', async () => {
    const github = await editableSite({
      '/raw/mill/wheel/HEAD/README.md': '# Wheel\n\nIt *turns*.',
      '/raw/mill/wheel/main/gear.py': 'teeth = 48 * 2\n',
      '/mill/bare': article('A repository without a README'),
    });
    const env = { PAGEMILL_GITHUB_URL: github.origin, PAGEMILL_ALLOW_PRIVATE: '1' };
    const readme = JSON.parse((await pagemill([github.url('/mill/wheel'), '-f', 'json'], { env })).stdout);
    expect(readme).toMatchObject({
      markdown: '# Wheel\n\nIt *turns*.',
      metadata: { title: 'mill/wheel', url: github.url('/mill/wheel') },
    });
    expect((await pagemill([github.url('/mill/wheel/blob/main/gear.py')], { env })).stdout).toBe(
      '```python\nteeth = 48 * 2\n```\n',
    );
    const to = join(scratchFolder(), 'corpus');
    await pagemill(['ingest', listFile(['/mill/wheel', '/mill/bare'].map(github.url)), '--to', to], { env });
    expect(storedDocuments(to).get(github.url('/mill/wheel')).text).toContain('It *turns*.');
    expect(storedDocuments(to).get(github.url('/mill/bare')).text).toContain('These notes');
  });
});

describe.concurrent('fetchPage', () => {
  it('names the requested URL, the type and the redirect, and builds HTML and a tree on demand', async () => {
    const site = await editableSite({ '/old': redirect(301, '/new'), '/new': page });
    const result = await fetchPage(site.url('/old').replace('//', '//miller:flour@'), local);
    expect(result).toMatchObject({
      requestedUrl: site.url('/old'),
      url: site.url('/new'),
      redirected: true,
      contentType: 'text/html',
    });
    expect(JSON.stringify(result)).not.toContain('miller:flour');
    expect(result.html()).toContain('<p>Inside, the wheel');
    expect(result.tree().children.some((node) => node.name === 'p')).toBe(true);
  });

  it('keeps Markdown as it is, even when it is labelled HTML', async () => {
    const markdown = '# Stones\n\n* dress them\n* balance them\n\nSee [the notes](https://example.com/notes).\n';
    const site = await editableSite({
      '/': typed('text/html', `---\ntitle: Millstones\nlayout: post\n---\n${markdown}`),
    });
    expect(await fetchPage(site.origin, local)).toMatchObject({
      markdown,
      format: 'markdown',
      metadata: { title: 'Millstones' },
    });
  });

  it.each([
    ['not-found', 404, {}],
    ['timeout', () => {}, { timeoutMs: 100 }],
    ['input-limit', page, { maxInputBytes: 100 }],
    ['output-limit', page, { maxOutputBytes: 100 }],
    ['invalid-limits', page, { timeoutMs: -1 }],
    ['no-content', '<html></html>', {}],
    ['unsupported-content', typed('image/png', 'png'), {}],
    ['invalid-content', typed('text/html; charset=utf-8', Buffer.from(`${page}\xff`, 'latin1')), { strict: true }],
  ])('rejects with the code %s', async (code, answer, options) => {
    const site = await editableSite({ '/': answer });
    await expect(fetchPage(site.origin, { ...local, ...options })).rejects.toMatchObject({ code });
  });
});
