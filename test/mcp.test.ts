import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, describe, expect, it } from 'vitest';
import { cleanUp, dist, pagemill, scratchFolder, until } from './support/cli.js';
import { closeSites, editableSite, linking } from './support/editable-site.js';
import { startServer, TOKEN } from './support/server.js';
import { article } from './support/site.js';

const clients: Client[] = [];
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await Promise.all([cleanUp(), closeSites()]);
});

const open = ['--allow-private', '--host-rate', '0'];
const overStdio = (to: string, flags = open) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [join(dist, 'pagemill.js'), 'mcp', '--to', to, ...flags],
  });
const overHttp = async (to: string) =>
  new StreamableHTTPClientTransport(new URL('/mcp', (await startServer(open, {}, to)).url), {
    requestInit: { headers: { authorization: `Bearer ${TOKEN}` } },
  });

async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' });
  clients.push(client);
  await client.connect(transport);
  const call = async (name: string, args: object) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return `${isError ? 'ERROR ' : ''}${content[0].text}`;
  };
  return { client, call };
}

describe.concurrent('MCP', () => {
  it.each([
    ['standard input and output', overStdio],
    ['HTTP', overHttp],
  ])('serves its five tools over %s', async (_, transport) => {
    const paragraphs = Array.from(
      { length: 300 },
      (_, day) => `On day ${day} the wheel turned ${day * 7} times, and the miller wrote it down in the book.`,
    );
    const site = await editableSite({
      '/': linking('Home', '/weirs', '/missing'),
      '/weirs': article('On weirs'),
      '/log': (_, response) => response.setHeader('content-type', 'text/markdown').end(paragraphs.join('\n\n')),
    });
    const { client, call } = await connect(await transport(join(scratchFolder(), 'corpus')));
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
      'fetch_page',
      'crawl_site',
      'find_documents',
      'read_document',
      'list_changes',
    ]);

    const parts = [
      await call('fetch_page', { url: site.url('/log') }),
      await call('fetch_page', { url: site.url('/log'), part: 2 }),
    ];
    expect(parts[0]).toMatch(/part: "1 of 2"[\s\S]*again with part 2/);
    expect(parts.flatMap((part) => part.match(/^On day.*/gm))).toEqual(paragraphs);
    expect(site.asked()).toEqual(['/log']);
    expect(await call('fetch_page', { url: site.url('/missing') })).toMatch(/^ERROR not-found/);

    expect(JSON.parse(await call('crawl_site', { url: site.origin }))).toMatchObject({
      state: 'complete',
      pages: expect.arrayContaining([{ url: site.url('/weirs'), outcome: 'added' }]),
    });
    expect(JSON.parse(await call('find_documents', { query: 'on weirs' })).documents).toEqual([
      { url: site.url('/weirs'), title: 'On weirs' },
    ]);
    expect(await call('read_document', { url: site.url('/weirs') })).toContain('# On weirs\n\nThese notes');
    expect(JSON.parse(await call('list_changes', { since: 1 }))).toMatchObject({
      changes: [{ url: site.url('/weirs') }],
      cursor: 2,
    });
  });

  it('touches the corpus only to crawl, and then leaves it to others', async () => {
    const site = await editableSite({ '/': article('Home') });
    const to = join(scratchFolder(), 'corpus');
    const { call } = await connect(overStdio(to));
    expect(await call('fetch_page', { url: site.origin })).toContain('# Home');
    expect(existsSync(to)).toBe(false);
    await call('crawl_site', { url: site.origin });
    await until(async () => (await pagemill(['refresh', '--to', to, ...open])).code === 0);
  });

  it('reads no file and no private address for a model', async () => {
    const site = await editableSite({ '/': article('Home') });
    const { call } = await connect(overStdio(join(scratchFolder(), 'corpus'), []));
    expect(await call('fetch_page', { url: site.origin })).toMatch(/^ERROR private-address/);
    expect(await call('crawl_site', { url: 'package.json' })).toMatch(/^ERROR .*http or https/s);
    expect(site.requests).toEqual([]);
  });
});
