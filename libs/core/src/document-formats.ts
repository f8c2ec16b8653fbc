export interface DocumentFormat {
  /** As a message names it. */
  name: string;
  /** The first is the usual one. */
  mediaTypes: readonly string[];
  extensions: readonly string[];
  /** Whether these bytes are such a file, whatever they are labelled. A format with a sniff is binary. */
  sniff?(bytes: Buffer): boolean;
}

const OFFICE = 'application/vnd.openxmlformats-officedocument';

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
  docx: {
    name: 'DOCX',
    mediaTypes: [
      `${OFFICE}.wordprocessingml.document`,
      `${OFFICE}.wordprocessingml.template`,
      'application/vnd.ms-word.document.macroenabled.12',
    ],
    extensions: ['docx', 'dotx', 'docm'],
    sniff: (bytes: Buffer) => zipLists(bytes, 'word/document'),
  },
  xlsx: {
    name: 'XLSX',
    mediaTypes: [
      `${OFFICE}.spreadsheetml.sheet`,
      `${OFFICE}.spreadsheetml.template`,
      'application/vnd.ms-excel.sheet.macroenabled.12',
    ],
    extensions: ['xlsx', 'xltx', 'xlsm'],
    sniff: (bytes: Buffer) => zipLists(bytes, 'xl/workbook.xml'),
  },
  pptx: {
    name: 'PPTX',
    mediaTypes: [
      `${OFFICE}.presentationml.presentation`,
      `${OFFICE}.presentationml.slideshow`,
      'application/vnd.ms-powerpoint.presentation.macroenabled.12',
    ],
    extensions: ['pptx', 'ppsx', 'pptm'],
    sniff: (bytes: Buffer) => zipLists(bytes, 'ppt/presentation.xml'),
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

/** Whether a ZIP file's directory names a part. Elsewhere, the name may be that of a part of an embedded file. */
function zipLists(bytes: Buffer, part: string): boolean {
  if (!isZip(bytes)) return false;
  const end = bytes.lastIndexOf('PK\x05\x06', -22);
  // A file that is cut off has no directory, and is searched whole so that it is reported as damaged.
  return bytes.includes(part, end < 0 ? 0 : bytes.readUInt32LE(end + 16));
}

export function isZip(opening: Buffer): boolean {
  return opening.toString('latin1', 0, 4) === 'PK\x03\x04';
}

/** The container of DOC, XLS and PPT, and of any office file that has a password. */
export function isLegacyOffice(opening: Buffer): boolean {
  return opening.toString('latin1', 0, 4) === '\xd0\xcf\x11\xe0';
}

/** In lower case; empty where the path has none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') ? path.slice(dot + 1).toLowerCase() : '';
}
