import { DOCUMENT_FORMATS, extensionOf } from '@pagemill/core';
import type { Sniff } from './formats/reader.js';

export interface ListFormat {
  mediaTypes: readonly string[];
  /** A URL with one of these extensions is meant as a list. */
  extensions: readonly string[];
  /** Extensions that pages have too. */
  sharedExtensions?: readonly string[];
  /** The file names, with a shared extension, that are meant as a list all the same. */
  names?: RegExp;
  /** How the bytes of a binary format start. A format without this is text. */
  magic?: string;
  /** Its records have named fields, for `column` and `meta`. */
  hasColumns?: true;
  /** A sitemap index may name one. */
  mayBeSitemap?: true;
  /** Tells such a file from its start, and gives its reader. It is loaded when no row above has claimed the file. */
  load(): Promise<{ sniff: Sniff }>;
}

/** What can be opened as a list of URLs, in the order in which a file's content is tried. */
export const LIST_FORMATS = {
  workbook: {
    mediaTypes: DOCUMENT_FORMATS.xlsx.mediaTypes,
    extensions: DOCUMENT_FORMATS.xlsx.extensions,
    sharedExtensions: ['xls'],
    magic: 'PK\x03\x04',
    hasColumns: true,
    load: () => import('./formats/workbook.js'),
  },
  xml: {
    mediaTypes: ['application/rss+xml', 'application/atom+xml'],
    extensions: ['rss', 'atom'],
    sharedExtensions: ['xml'],
    names: /sitemap.*\.xml$|^(?:feed|rss|atom)\.xml$/,
    mayBeSitemap: true,
    load: () => import('./formats/xml.js'),
  },
  json: {
    mediaTypes: ['application/x-ndjson', 'application/jsonl', 'application/feed+json'],
    extensions: ['jsonl', 'ndjson'],
    sharedExtensions: ['json'],
    hasColumns: true,
    load: () => import('./formats/json.js'),
  },
  markdown: {
    mediaTypes: [],
    extensions: [],
    sharedExtensions: ['md'],
    names: /^llms\.txt$/,
    load: () => import('./formats/markdown-list.js'),
  },
  csv: {
    mediaTypes: ['text/csv', 'application/csv', 'text/x-csv', 'text/tab-separated-values'],
    extensions: ['csv', 'tsv'],
    hasColumns: true,
    load: () => import('./formats/csv.js'),
  },
  text: {
    mediaTypes: ['text/uri-list'],
    extensions: [],
    sharedExtensions: ['txt', 'list', 'lst'],
    names: /sitemap.*\.txt$|^urls\.txt$/,
    mayBeSitemap: true,
    load: () => import('./formats/list.js'),
  },
} as const satisfies Record<string, ListFormat>;

const ROWS: ListFormat[] = Object.values(LIST_FORMATS);
/** Words by which the paths of lists are known, whatever they end in. */
const LIST_WORDS = /sitemap|feed|rss|atom|llms|urls|list/i;

/** The last part of a path or a URL, in lower case and without `.gz`. */
function fileNameOf(location: string): string {
  const path = location.includes('://') ? location.replace(/^[^/]*\/\/[^/?#]*|[?#].*/g, '') : location;
  return path
    .slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.gz$/, '');
}

function hasListExtension(name: string): boolean {
  const extension = extensionOf(name);
  return ROWS.some((row) => row.extensions.includes(extension) || row.sharedExtensions?.includes(extension));
}

export function isNamedAs({ extensions, names }: ListFormat, location: string): boolean {
  const name = fileNameOf(location);
  return extensions.includes(extensionOf(name)) || names?.test(name) === true;
}

/** Whether the name is that of a list, so that a page in its place is an error. */
export function isNamedAsList(location: string): boolean {
  return ROWS.some((row) => isNamedAs(row, location));
}

/** Whether a URL looks enough like a list to be worth opening as one. */
export function mayBeList(url: string): boolean {
  const afterHost = url.replace(/^[^/]*\/\/[^/?#]*/, '');
  return (
    LIST_WORDS.test(afterHost) ||
    afterHost.split(/[?&=#;]/).some((part) => /\.gz$/i.test(part) || hasListExtension(part))
  );
}

/** Whether a name such as `urls.txt`, which is a well-formed host too, is that of a file that pagemill reads. */
export function hasKnownExtension(name: string): boolean {
  const extension = extensionOf(name);
  const isDocument = Object.values(DOCUMENT_FORMATS).some((row) => row.extensions.some((each) => each === extension));
  return isDocument || hasListExtension(name) || ['gz', 'yaml', 'yml'].includes(extension);
}
