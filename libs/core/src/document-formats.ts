export interface DocumentFormat {
  /** As a message names it. */
  name: string;
  /** The first is the usual one. */
  mediaTypes: readonly string[];
  extensions: readonly string[];
  /** Whether these bytes are such a file, whatever they are labelled. A format with a sniff is binary. */
  sniff?(bytes: Buffer): boolean;
}

/** What becomes Markdown, and so what is fetched and followed. Each row needs its reader in `libs/extract`. */
export const DOCUMENT_FORMATS = {
  html: { name: 'HTML', mediaTypes: ['text/html', 'application/xhtml+xml'], extensions: ['html', 'htm', 'xhtml'] },
  markdown: {
    name: 'Markdown',
    mediaTypes: ['text/markdown', 'text/x-markdown', 'text/x-web-markdown', 'application/markdown'],
    extensions: ['md', 'markdown', 'mdown', 'mkd', 'mdx'],
  },
  text: { name: 'text', mediaTypes: ['text/plain'], extensions: ['txt'] },
  pdf: {
    name: 'PDF',
    mediaTypes: ['application/pdf', 'application/x-pdf'],
    extensions: ['pdf'],
    sniff: (bytes: Buffer) => bytes.toString('latin1', 0, 5) === '%PDF-',
  },
} as const satisfies Record<string, DocumentFormat>;

type Rows = typeof DOCUMENT_FORMATS;
export type Format = keyof Rows;
export type BinaryFormat = { [Name in Format]: Rows[Name] extends { sniff: unknown } ? Name : never }[Format];
export type TextFormat = Exclude<Format, BinaryFormat>;

const ROWS = Object.entries(DOCUMENT_FORMATS) as [Format, DocumentFormat][];
const BY_TYPE = new Map(ROWS.flatMap(([format, row]) => row.mediaTypes.map((type) => [type, format] as const)));
const BY_EXTENSION = new Map(ROWS.flatMap(([format, row]) => row.extensions.map((end) => [end, format] as const)));

export function isBinaryFormat(format: Format | undefined): format is BinaryFormat {
  return format !== undefined && 'sniff' in DOCUMENT_FORMATS[format];
}

/** `type` is in lower case, without parameters. */
export function formatOfType(type: string): Format | undefined {
  return BY_TYPE.get(type);
}

export function formatOfPath(path: string): Format | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

export function sniffFormat(bytes: Buffer): BinaryFormat | undefined {
  return ROWS.find(([, row]) => row.sniff?.(bytes))?.[0] as BinaryFormat | undefined;
}

/** In lower case; empty where the path has none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') ? path.slice(dot + 1).toLowerCase() : '';
}
