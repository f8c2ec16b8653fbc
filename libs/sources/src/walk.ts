import { type DecodedSource, decode } from './decode.js';
import { detect } from './detect.js';
import { Findings } from './findings.js';
import { noSuchMeta } from './formats/meta-columns.js';
import { isNamedAsList, LIST_FORMATS } from './list-formats.js';
import { forMessage } from './quote.js';
import { type ReadOptions, type SourceBatch, SourceError } from './source.js';
import { isWebUrl } from './urls/parse.js';

/** Twice what the sitemap protocol allows. */
const MAX_SITEMAP_BYTES = 100 * 1024 * 1024;
/** A local file may be of any size, but a server could send without end. */
const MAX_REMOTE_BYTES = 2 * 1024 * 1024 * 1024;
const MAX_SITEMAPS = 100_000;
const MAX_INDEX_DEPTH = 5;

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
  let source: DecodedSource | undefined;
  let reading = false;
  try {
    const opened = await walk.open(location);
    source = await decode(opened);
    const clues = {
      location,
      name: findings.name,
      url: isWebUrl(location) ? (opened.url ?? location) : undefined,
      contentType: opened.contentType,
      column: depth === 0 ? walk.column : undefined,
    };
    const found = await detect(source, clues);
    const format = 'format' in found ? found.format : undefined;
    const isBlank = source.headText.trim() === '';
    if (depth > 0 && (!format?.mayBeSitemap || isBlank)) throw new Error('it is not a sitemap');
    if (walk.meta?.length && !format?.hasColumns) throw noSuchMeta(findings.name, walk.meta[0], []);
    if ('instead' in found) {
      yield pageAsList(location, found.instead, source);
    } else {
      reading = true;
      const isSitemap = format === LIST_FORMATS.xml || depth > 0;
      const maxBytes = isSitemap ? MAX_SITEMAP_BYTES : clues.url ? MAX_REMOTE_BYTES : Infinity;
      for await (const _ of found.read(source.content(maxBytes), findings)) yield* findings.take();
      yield* findings.take();
    }
  } catch (error) {
    if (depth === 0 && error instanceof SourceError) throw error;
    if (depth === 0 && !reading) throw cannotRead(findings.name, error);
    yield* findings.take();
    yield unreadable(`${findings.name} could not be read${reading ? ' to its end' : ''}: ${describe(error)}`);
  } finally {
    await source?.close();
  }
  yield* readChildren(findings, walk, depth + 1);
}

function pageAsList(location: string, instead: string, { failure }: DecodedSource): SourceBatch {
  if (!isWebUrl(location)) {
    throw new SourceError('unsupported-source', `${nameOf(location)} is not a list of URLs: ${instead}`);
  }
  // A site's bad day must not turn a long list into a list of one.
  if (failure) throw failure;
  if (isNamedAsList(location)) throw new Error(instead);
  return { urls: [location], problems: [], page: true };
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

/** A sitemap behind a login has its children behind the same one. */
function withCredentialsOf(top: string, child: string): string {
  if (!isWebUrl(top) || !URL.canParse(top)) return child;
  const { origin, username, password } = new URL(top);
  const url = new URL(child);
  return url.origin === origin && !url.username ? Object.assign(url, { username, password }).href : child;
}

function nameOf(location: string): string {
  return location === '-' ? 'standard input' : forMessage(location);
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
  return SYSTEM_ERRORS[code] ?? forMessage(String(message));
}

function cannotRead(name: string, cause: unknown): SourceError {
  const { code, name: type } = cause as NodeJS.ErrnoException;
  const missing = code === 'ENOENT' || code === 'not-found' || code === 'gone' || type === 'NoSuchKey';
  const message = `${name} could not be read: ${describe(cause)}`;
  return new SourceError(missing ? 'missing-source' : 'unreadable-source', message, { cause });
}
