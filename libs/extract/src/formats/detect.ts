import {
  DOCUMENT_FORMATS,
  type Format,
  formatOfPath,
  formatOfType,
  isBinaryFormat,
  isLegacyOffice,
  sniffFormat,
  type TextFormat,
} from '@pagemill/core';
import { ExtractError } from '../errors.js';
import { languageOfPath } from './languages.js';

export interface MediaType {
  /** In lower case, without parameters. Empty when there was no header. */
  essence: string;
  charset: string | undefined;
}

const XML_TYPES = new Set(['application/xml', 'text/xml']);
/** What a server says when it does not know. */
const VAGUE_TYPES = new Set(['', 'application/octet-stream', 'binary/octet-stream', 'application/unknown', '*/*']);

const LLMS_TXT = /\/llms(?:-full)?\.txt$/i;
/** Images and archives, which servers also send under a text type. */
const BINARY_MAGIC = ['\x89PNG', '\xff\xd8\xff', 'GIF87a', 'GIF89a', 'PK\x03\x04', '\x1f\x8b'];
const HTML_START = /^\s*<(?:[!?]|(?:html|head|body|meta|title|script|style|link)[\s>/])/i;
const HTML_DOCUMENT = /<(?:!doctype html|html|head|body)[\s>]/i;
const HTML_BLOCK = /<(?:p|div|article|main|section|table|ul|ol|h[1-6]|br|pre)[\s>/]/i;
const ANY_TAG = /<\/[a-z][a-z\d]*>|<(?:img|meta|br|p|div|html|body)[\s>/]/i;
const CODE = /^ {0,3}(```|~~~)[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))|`[^`\n]+`/gm;
const MARKDOWN_OPENING = /^\s*(?:#{1,6} \S|---\r?\n[\w"'-]+:)/;
const MARKDOWN_SIGNS = [
  /^#{1,6} \S|^={3,}\r?$/m,
  /\[[^[\]\n]+\]\([^()\s]+\)/,
  /^(?:```|~~~)/m,
  /^[-*] \S.*\r?\n[-*] \S/m,
  /\*\*[^*\n]+\*\*/,
  /^\|? ?:?-{3,}:? ?\|/m,
];
const SAMPLE_BYTES = 16 * 1024;

export function parseMediaType(header: string | undefined): MediaType {
  const text = header ?? '';
  return {
    essence: text.split(/[;,]/, 1)[0].trim().toLowerCase(),
    charset: /;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(text)?.[1],
  };
}

/**
 * The format as far as it shows before decoding: by the type, and where that is vague, by the first bytes and the path.
 * Throws `unsupported-content`.
 */
export function declaredFormat({ essence }: MediaType, bytes: Buffer, path: string): Format {
  const sniffed = sniffFormat(bytes);
  if (sniffed) return sniffed;
  if (isLegacyOffice(bytes)) {
    throw new ExtractError(
      'unsupported-content',
      'The office file is locked with a password, or in an old format such as DOC',
    );
  }
  const magic = bytes.toString('latin1', 0, 12);
  if (BINARY_MAGIC.some((signature) => magic.startsWith(signature)))
    throw unsupported(essence.startsWith('text/') || formatOfType(essence) ? '' : essence);
  const labelled = formatOfType(essence);
  if (labelled === 'text' && isMarkdownPath(path)) return 'markdown';
  if (labelled && !isBinaryFormat(labelled)) return labelled;
  const start = bytes.toString('latin1', 0, 1024);
  // A download link that has expired often answers with a web page under the file's type.
  if (labelled) return HTML_DOCUMENT.test(start) && !start.includes('%PDF-') ? 'html' : labelled;
  if (XML_TYPES.has(essence) && /<html[\s>]/i.test(start)) return 'html';
  if (VAGUE_TYPES.has(essence) && !isBinary(start)) {
    if (isMarkdownPath(path) && !HTML_START.test(start)) return 'markdown';
    if (essence === '' || HTML_DOCUMENT.test(start)) return 'html';
  }
  throw unsupported(essence);
}

function isMarkdownPath(path: string): boolean {
  return formatOfPath(path) === 'markdown' || LLMS_TXT.test(path);
}

function unsupported(essence: string): ExtractError {
  const what = /^[\w.+-]{1,40}\/[\w.+-]{1,80}$/.test(essence)
    ? `Content of type ${essence}`
    : 'Binary or unknown content';
  const names = Object.values(DOCUMENT_FORMATS).map(({ name }) => name);
  const readable = `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
  return new ExtractError('unsupported-content', `${what} is not supported; pagemill reads ${readable}`);
}

/** The format once the text can be read: servers label Markdown as HTML or plain text, and files have no label. */
export function actualFormat(declared: TextFormat, { essence }: MediaType, utf8: Buffer, path: string): TextFormat {
  if (declared === 'html' && HTML_START.test(utf8.toString('latin1', 0, 256))) return 'html';
  const sample = utf8.toString('utf8', 0, SAMPLE_BYTES);
  if (declared === 'markdown') return /^\s*<(?:!doctype html|html)[\s>]/i.test(sample) ? 'html' : 'markdown';
  if (declared === 'text') return markdownSigns(sample) >= 2 && !languageOfPath(path) ? 'markdown' : 'text';

  const prose = sample.replace(CODE, '');
  if (HTML_DOCUMENT.test(prose)) return 'html';
  const signs = markdownSigns(sample);
  if (MARKDOWN_OPENING.test(sample) || (signs >= 2 && !HTML_BLOCK.test(prose))) return 'markdown';
  if (ANY_TAG.test(prose) || /^\s*</.test(sample)) return 'html';
  if (signs > 0) return 'markdown';
  return essence === '' ? 'text' : 'html';
}

function markdownSigns(sample: string): number {
  return MARKDOWN_SIGNS.filter((sign) => sign.test(sample)).length;
}

/** The MIME Sniffing standard's test, for bytes that came without a type. */
function isBinary(start: string): boolean {
  if (/^(?:\xff\xfe|\xfe\xff)/.test(start) || HTML_START.test(start)) return false;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what marks binary data
  return /[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/.test(start);
}
