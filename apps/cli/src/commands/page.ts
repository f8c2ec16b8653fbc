import { createReadStream } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DEFAULTS, inFlags, OptionError, type Options, rowsFor } from '@pagemill/core';
import { type ExtractError, type Extraction, extractAsync } from '@pagemill/extract';
import { createFetcher } from '@pagemill/fetch';
import { fetchPageWith } from '@pagemill/page';
import { isWebUrl, locate, parseUrl } from '@pagemill/sources';
import { type Command, Option } from 'commander';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { output } from '../output.js';

/** Most pages need none of it. */
const corpus = (): Promise<typeof import('@pagemill/corpus')> => import('@pagemill/corpus');

const FORMATS = {
  markdown: (page: Extraction): string => page.markdown,
  text: (page: Extraction): string => page.text(),
  json: (page: Extraction): string => JSON.stringify(page, null, 2),
  html: (page: Extraction): string => page.html(),
};

interface Flags {
  metadata?: boolean;
  format: keyof typeof FORMATS;
  output?: string;
  url?: string;
  contentType?: string;
}

/** Stops just past the limit, for the extractor to refuse. */
async function readUpTo(limit: number, location: string): Promise<Buffer> {
  const body: AsyncIterable<Uint8Array> =
    location === '-'
      ? process.stdin
      : location.startsWith('s3://')
        ? await (await corpus()).openS3Object(location)
        : createReadStream(location);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`${location} ${code === 'EISDIR' ? 'is a folder, not a page' : `can't be read: ${message}`}`);
  }
  return Buffer.concat(chunks);
}

async function readPage(source: string, options: Options, flags: Flags): Promise<Extraction> {
  const location = locate(source);
  if (isWebUrl(location)) {
    if (flags.url || flags.contentType)
      throw new OptionError('--url and --content-type are for a file or standard input');
    const fetcher = createFetcher({ allowPrivate: options.allowPrivate, shortLived: true });
    return fetchPageWith(fetcher, location, options);
  }
  if (options.render === 'always') throw new OptionError('--render always is for a URL, not a saved page');
  const url =
    flags.url === undefined ? pathToFileURL(location === '-' ? '/stdin' : location).href : parseUrl(flags.url);
  if (!url) throw new OptionError('--url takes an http or https URL');
  const bytes = await readUpTo(options.maxInputBytes ?? DEFAULTS.maxInputBytes, location);
  return extractAsync(bytes, { ...options, url, contentType: flags.contentType });
}

function errorFields(error: unknown): { code: string; message: string } {
  const { code = 'unreadable-source', wall, message } = error as Partial<ExtractError> & Error;
  return { code: wall ?? code, message: inFlags(message) };
}

export function define(command: Command): void {
  command
    .description('Turns web pages into clean Markdown: one page, a site, or a corpus of millions.')
    .usage('<url|file|-> [options]\n       pagemill <command> [options]')
    .argument('<url|file|->', 'a page to fetch, a saved one, or - for standard input')
    .option('-m, --metadata', 'put YAML frontmatter first')
    .addOption(new Option('-f, --format <format>', 'what to print').choices(Object.keys(FORMATS)).default('markdown'))
    .option('-o, --output <file>', 'write to a file instead of stdout')
    .option('--url <url>', 'where a saved page came from; it is never requested')
    .option('--content-type <type>', "a saved page's Content-Type");
  const rows = rowsFor('page');
  addOptionFlags(command, rows)
    .addHelpText(
      'after',
      examples(
        'pagemill https://example.com/post -m',
        'pagemill saved.html --url https://example.com/post -f json',
        'pagemill crawl https://example.com -o site.txt',
        'pagemill ingest urls.txt --to corpus',
      ),
    )
    .action(async (source: string, flags: Flags) => {
      const page = await readPage(source, await optionsOf(command, rows), flags).catch((error: unknown) => {
        if (flags.format === 'json') console.log(JSON.stringify({ error: errorFields(error) }, null, 2));
        throw error;
      });
      const hasFrontmatter = flags.metadata && flags.format !== 'json';
      await output(
        (hasFrontmatter ? `${(await corpus()).frontmatter(page.metadata)}\n` : '') + FORMATS[flags.format](page),
        flags.output,
      );
    });
}
