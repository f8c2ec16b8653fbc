import { McpServer } from '@modelcontextprotocol/server';
import { asApiError } from '@pagemill/api';
import { type Metadata, OptionError, REASONS } from '@pagemill/core';
import { frontmatter, pageOfChanges, pageOfDocuments, pageOfOutcomes, requireCorpus } from '@pagemill/corpus';
import { type Backend, convertUrl, hasEnded, type PageView, readDocument } from '@pagemill/use-cases';
import * as z from 'zod';
import manifest from '../../../../package.json' with { type: 'json' };
import { webUrl } from '../remote-options.js';
import { crawlSite } from '../start-run.js';
import { splitIntoParts } from './parts.js';

/** Clients give up on a call after a minute. */
const CRAWL_WAIT_MS = 45_000;
const URLS_LISTED = 100;
const PAGES_KEPT = 8;

const part = z.int().positive().default(1).describe('Which part of a long page, from 1');
const limit = z.int().min(1).max(200).default(25);

interface ToolResult {
  [field: string]: unknown;
  content: { type: 'text'; text: string }[];
  isError?: boolean;
}

/** A failure is a result too, so that the model reads its cause. */
function tool<Input>(work: (input: Input) => Promise<string | object>): (input: Input) => Promise<ToolResult> {
  return async (input) => {
    try {
      const result = await work(input);
      return { content: [{ type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result) }] };
    } catch (thrown) {
      const { code, message } = asApiError(thrown as Error);
      return { content: [{ type: 'text', text: `${code}: ${message}` }], isError: true };
    }
  };
}

function inParts(
  { markdown, metadata: { title, url } }: { markdown: string; metadata: Metadata },
  wanted: number,
): string {
  const parts = splitIntoParts(markdown);
  if (wanted > parts.length) throw new OptionError(`this page ends with part ${parts.length}`);
  const head = frontmatter({ title, url, part: parts.length > 1 ? `${wanted} of ${parts.length}` : undefined });
  return `${head}\n${parts[wanted - 1]}${wanted < parts.length ? `\n\n[Call again with part ${wanted + 1} for more.]` : ''}`;
}

/**
 * Makes the MCP server of a backend, for each connection. Where no sink runs for good, `holdSink` keeps one
 * running until it is released.
 */
export function mcpServers(backend: Backend, holdSink?: () => Promise<() => void>): () => McpServer {
  const { store } = backend;
  /** The later parts of a page come from the same fetch as its first. */
  const longPages = new Map<string, PageView>();

  const fetchPage = async ({ url, part }: { url: string; part: number }): Promise<string> => {
    const page = (part > 1 && longPages.get(url)) || (await convertUrl(backend, url, {}));
    longPages.delete(url);
    if (splitIntoParts(page.markdown).length > 1) longPages.set(url, page);
    for (const oldest of [...longPages.keys()].slice(0, -PAGES_KEPT)) longPages.delete(oldest);
    return inParts(page, part);
  };

  const crawlAndList = async ({
    url,
    ...options
  }: {
    url: string;
    limit: number;
    match?: string[];
  }): Promise<object> => {
    const release = await holdSink?.();
    const starting = crawlSite(backend, url, options);
    if (release)
      void starting.then(({ run }) => backend.awaitEnd(run, Number.POSITIVE_INFINITY)).then(release, release);
    const status = await backend.awaitEnd((await starting).run, CRAWL_WAIT_MS);
    const { items, next } = await pageOfOutcomes(store, status.run, { limit: URLS_LISTED }, () => true);
    const pages = items.map(({ url, outcome, reason }) => ({ url, outcome, why: reason && REASONS[reason].meaning }));
    const note = `${hasEnded(status) ? '' : 'The crawl goes on. '}${next ? 'There are more pages. ' : ''}Use find_documents and read_document.`;
    return { run: status.run, state: status.state, pages, note };
  };

  return () => {
    const server = new McpServer({ name: 'pagemill', version: manifest.version });
    const reads = { readOnlyHint: true, openWorldHint: false };
    server.registerTool(
      'fetch_page',
      {
        description: 'Fetch a web page, PDF or office file, and give its main content as Markdown. Nothing is stored.',
        inputSchema: z.object({ url: webUrl, part }),
        annotations: { readOnlyHint: true, openWorldHint: true },
      },
      tool(fetchPage),
    );
    server.registerTool(
      'crawl_site',
      {
        description: "Crawl a site from a URL into the corpus, at a polite pace, and list the pages' outcomes.",
        inputSchema: z.object({
          url: webUrl,
          limit: z.int().min(1).max(10_000).default(50).describe('The most pages'),
          match: z.array(z.string()).optional().describe('Globs on the path, such as /docs/**'),
        }),
        annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
      },
      tool(crawlAndList),
    );
    server.registerTool(
      'find_documents',
      {
        description: "List the corpus's documents that have each word of the query in their title or URL.",
        inputSchema: z.object({
          query: z.string().optional(),
          host: z.string().optional(),
          limit,
          cursor: z.string().optional().describe('The `next` of the call before'),
        }),
        annotations: reads,
      },
      tool(async ({ query, ...rest }) => {
        await requireCorpus(store);
        const { items, next } = await pageOfDocuments(store, { ...rest, words: query });
        return { documents: items.map(({ url, title }) => ({ url, title })), next };
      }),
    );
    server.registerTool(
      'read_document',
      {
        description: 'Give a document of the corpus as Markdown, by its URL.',
        inputSchema: z.object({ url: z.string(), part }),
        annotations: reads,
      },
      tool(async ({ url, part }) => inParts(await readDocument(store, url), part)),
    );
    server.registerTool(
      'list_changes',
      {
        description: 'List the documents added, changed or removed since a cursor, oldest first.',
        inputSchema: z.object({
          since: z.int().nonnegative().default(0).describe('The `cursor` of the call before'),
          limit,
        }),
        annotations: reads,
      },
      tool(async (query) => {
        await requireCorpus(store);
        const { items, ...rest } = await pageOfChanges(store, query);
        return { changes: items.map(({ seq, change, url, title, at }) => ({ seq, change, url, title, at })), ...rest };
      }),
    );
    return server;
  };
}
