import { decode, type SourceText } from './decode.js';
import { type Clues, detect, type Format } from './detect.js';
import { Findings, type FormatReader, printable } from './findings.js';
import { jsonLinesReader, jsonReader } from './formats/json.js';
import { listReader } from './formats/list.js';
import { markdownReader } from './formats/markdown.js';
import { noSuchMeta } from './formats/meta-columns.js';
import { tableReader } from './formats/table.js';
import { xmlReader } from './formats/xml.js';
import { type ReadOptions, type SourceBatch, SourceError } from './source.js';
import { isWebUrl } from './urls/parse.js';

/** Twice what the sitemap protocol allows. */
const MAX_SITEMAP_LENGTH = 100 * 1024 * 1024;
/** A local file may be of any size, but a server could send without end. */
const MAX_REMOTE_LENGTH = 2 * 1024 * 1024 * 1024;
const MAX_SITEMAPS = 100_000;
const MAX_INDEX_DEPTH = 5;
const WITH_COLUMNS: Format['kind'][] = ['table', 'json', 'json-lines'];
const NAMED_AS_LIST =
  /^[^?#]*(?:sitemap[^/?#]*\.(?:xml|txt)|\/(?:llms|urls)\.txt|\/(?:feed|rss|atom)\.xml|\.(?:csv|tsv|jsonl|rss|atom))(?:\.gz)?(?:[?#]|$)/i;

interface Walk extends ReadOptions {
  /** The source's own location. */
  top: string;
  visited: Set<string>;
}

export async function* walkSource(location: string, options: ReadOptions): AsyncGenerator<SourceBatch> {
  const walk = { ...options, top: location, visited: new Set([location]) };
  let urls = 0;
  let unreadable: string | undefined;
  for await (const batch of readFile(location, walk, 0)) {
    urls += batch.urls.length;
    unreadable ??= batch.problems.find(({ kind }) => kind === 'unreadable')?.message;
    yield batch;
  }
  if (urls > 0) return;
  if (unreadable) throw new SourceError('unreadable-source', unreadable);
  throw new SourceError('empty-source', `${nameOf(location)} holds no URLs`);
}

/** Reads one file, then the sitemaps that it names. Only the source itself, at depth 0, may throw. */
async function* readFile(location: string, walk: Walk, depth: number): AsyncGenerator<SourceBatch> {
  const findings = new Findings(nameOf(location), walk.meta);
  let text: SourceText | undefined;
  let reading = false;
  try {
    const opened = await walk.open(location);
    text = await decode(opened);
    const clues = {
      location,
      name: findings.name,
      url: isWebUrl(location) ? (opened.url ?? location) : undefined,
      contentType: opened.contentType,
      column: depth === 0 ? walk.column : undefined,
    };
    const format = detect(text, clues);
    const mayBeSitemap = format.kind === 'xml' || (format.kind === 'list' && text.head.trim() !== '');
    if (depth > 0 && !mayBeSitemap) throw new Error('it is not a sitemap');
    if (walk.meta?.length && !WITH_COLUMNS.includes(format.kind)) throw noSuchMeta(findings.name, walk.meta[0], []);
    if (format.kind === 'page') {
      yield pageAsList(location, format.instead, text);
    } else {
      reading = true;
      const isSitemap = format.kind === 'xml' || depth > 0;
      const maxLength = isSitemap ? MAX_SITEMAP_LENGTH : clues.url ? MAX_REMOTE_LENGTH : Infinity;
      yield* readAll(text, readerFor(format, findings, clues), findings, maxLength);
    }
  } catch (error) {
    if (depth === 0 && error instanceof SourceError) throw error;
    if (depth === 0 && !reading) throw cannotRead(findings.name, error);
    yield* findings.take();
    yield unreadable(`${findings.name} could not be read${reading ? ' to its end' : ''}: ${describe(error)}`);
  } finally {
    await text?.close();
  }
  yield* readChildren(findings, walk, depth + 1);
}

function pageAsList(location: string, instead: string, { failure }: SourceText): SourceBatch {
  if (!isWebUrl(location)) {
    throw new SourceError('unsupported-source', `${nameOf(location)} is not a list of URLs: ${instead}`);
  }
  // A site's bad day must not turn a long list into a list of one.
  if (failure) throw failure;
  if (NAMED_AS_LIST.test(location)) throw new Error(instead);
  return { urls: [location], problems: [], page: true };
}

async function* readAll(
  text: SourceText,
  reader: FormatReader,
  findings: Findings,
  max: number,
): AsyncGenerator<SourceBatch> {
  let length = 0;
  try {
    for await (const piece of text.pieces) {
      length += piece.length;
      if (length > max) throw new Error(`it is larger than the limit of ${max / 1024 / 1024} MiB`);
      reader.write(piece);
      yield* findings.take();
    }
  } catch (error) {
    // The reader may be holding whole entries back.
    if (!(error instanceof SourceError)) reader.end(true);
    throw error;
  }
  reader.end(false);
  yield* findings.take();
}

async function* readChildren({ name, sitemaps }: Findings, walk: Walk, depth: number): AsyncGenerator<SourceBatch> {
  for (const child of sitemaps) {
    if (walk.visited.has(child)) continue;
    if (depth > MAX_INDEX_DEPTH || walk.visited.size > MAX_SITEMAPS) {
      yield unreadable(`${name} leads past the limit of ${MAX_INDEX_DEPTH} nested indexes or ${MAX_SITEMAPS} sitemaps`);
      return;
    }
    walk.visited.add(child);
    yield* readFile(withCredentialsOf(walk.top, child), walk, depth);
  }
}

function readerFor(
  format: Exclude<Format, { kind: 'page' }>,
  findings: Findings,
  { url, column }: Clues,
): FormatReader {
  switch (format.kind) {
    case 'xml':
      return xmlReader(findings, url);
    case 'json':
      return jsonReader(findings, column);
    case 'json-lines':
      return jsonLinesReader(findings, column);
    case 'table':
      return tableReader(findings, format.delimiter, column);
    case 'markdown':
      return markdownReader(findings, url);
    case 'list':
      return listReader(findings, format.headerLine);
  }
}

/** A sitemap behind a login has its children behind the same one. */
function withCredentialsOf(top: string, child: string): string {
  if (!isWebUrl(top) || !URL.canParse(top)) return child;
  const { origin, username, password } = new URL(top);
  const url = new URL(child);
  return url.origin === origin && !url.username ? Object.assign(url, { username, password }).href : child;
}

function nameOf(location: string): string {
  return location === '-' ? 'standard input' : printable(location);
}

function unreadable(message: string): SourceBatch {
  return { urls: [], problems: [{ kind: 'unreadable', message }] };
}

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  Z_BUF_ERROR: 'its gzip data is cut off',
  Z_DATA_ERROR: 'its gzip data is corrupt',
};

function describe(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return SYSTEM_ERRORS[code] ?? printable(String(message));
}

function cannotRead(name: string, cause: unknown): SourceError {
  const { code, name: type } = cause as NodeJS.ErrnoException;
  const missing = code === 'ENOENT' || code === 'not-found' || code === 'gone' || type === 'NoSuchKey';
  const message = `${name} could not be read: ${describe(cause)}`;
  return new SourceError(missing ? 'missing-source' : 'unreadable-source', message, { cause });
}
