import { DOCUMENT_FORMATS, isBinaryFormat } from '@pagemill/core';
import { decode } from './decode.js';
import { ExtractError } from './errors.js';
import { actualFormat, declaredFormat, parseMediaType } from './formats/detect.js';
import type { Content, Opened, ReadContext } from './formats/reader.js';
import { BINARY_READERS, TEXT_READERS } from './formats/readers.js';
import { load, once } from './lazy.js';
import { checkInputSize, Deadline, limitsOf } from './limits.js';
import { compileSelector } from './selector.js';
import type { Extraction, ExtractionSettings, ExtractOptions, Reading } from './types.js';

export type Input = Uint8Array | ArrayBuffer | string;

const FORMS = Symbol('forms');
/**
 * Getters that every result shares. V8 keeps an object's own getters in the old generation, from where they would hold
 * the whole page in memory until the next full collection.
 */
const REFERENCES: PropertyDescriptorMap = { links: formsGetter('links'), images: formsGetter('images') };

function formsGetter(name: 'links' | 'images'): PropertyDescriptor {
  function get(this: { [FORMS]: Content['forms'] }): unknown {
    return this[FORMS]()[name];
  }
  return { get, enumerable: true, configurable: true };
}

/** An input whose format is known. `bytes` are UTF-8, unless it is binary. */
interface Recognised extends Pick<Extraction, 'format' | 'encoding' | 'contentType'> {
  bytes: Buffer;
  context: ReadContext;
}

/** Turns a page into Markdown and metadata. Throws `ExtractError`. A binary format needs `extractAsync`. */
export function extract(input: Input, options: ExtractOptions): Extraction {
  try {
    const page = recognise(input, contextOf(options), options.contentType);
    if (isBinaryFormat(page.format)) {
      const { name } = DOCUMENT_FORMATS[page.format];
      throw new ExtractError('unsupported-content', `A ${name} file can only be read by extractAsync`);
    }
    return finish(TEXT_READERS[page.format](page.bytes, page.context), page);
  } catch (error) {
    throw asExtractError(error);
  }
}

/** `extract`, for binary formats too. */
export async function extractAsync(input: Input, options: ExtractOptions): Promise<Extraction> {
  try {
    const page = recognise(input, contextOf(options), options.contentType);
    const { format, bytes, context } = page;
    const opened = isBinaryFormat(format)
      ? await BINARY_READERS[format](bytes, context)
      : TEXT_READERS[format](bytes, context);
    return finish(opened, page);
  } catch (error) {
    throw asExtractError(error);
  }
}

/**
 * `extractAsync` for a pipeline: whatever is wrong with the page comes back as a value. Bad settings still throw, and
 * so does a stream, with its own error. A stream that is refused before its end is closed.
 */
export async function readPage(body: Input | AsyncIterable<Uint8Array>, options: ExtractOptions): Promise<Reading> {
  const input = isStream(body) ? await collect(body, limitsOf(options).maxInputBytes) : body;
  const context = contextOf(options);
  let opened: Opened | undefined;
  const outlinks = once((): string[] => {
    try {
      return opened?.outlinks() ?? [];
    } catch (error) {
      // Markdown is first parsed here, and may be over a limit.
      if (error instanceof ExtractError) return [];
      throw error;
    }
  });
  try {
    const page = recognise(input, context, options.contentType);
    const { format, bytes } = page;
    opened = isBinaryFormat(format)
      ? await BINARY_READERS[format](bytes, context)
      : TEXT_READERS[format](bytes, context);
    return { kind: 'content', extraction: finish(opened, page), noindex: opened.noindex, outlinks };
  } catch (error) {
    const { code, wall, message } = asExtractError(error);
    if (code === 'invalid-limits') throw error;
    return { kind: 'refused', reason: wall ?? code, message, noindex: opened?.noindex ?? false, outlinks };
  }
}

function isStream(body: Input | AsyncIterable<Uint8Array>): body is AsyncIterable<Uint8Array> {
  return typeof body === 'object' && body !== null && Symbol.asyncIterator in body;
}

async function collect(stream: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(Buffer.from(chunk));
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks);
}

/** Throws `invalid-limits` for a bad limit or a malformed selector, so that a run can refuse before it starts. */
export function checkSettings(settings: ExtractionSettings): void {
  limitsOf(settings);
  if (settings.selector !== undefined) compileSelector(settings.selector);
}

export function contextOf(options: ExtractOptions): ReadContext {
  const url = URL.parse(options?.url);
  if (!url)
    throw new ExtractError('invalid-limits', 'The url option must be an absolute URL, such as https://example.com/');
  if (url.username || url.password) url.username = url.password = '';
  const limits = limitsOf(options);
  return { url, settings: options, limits, deadline: new Deadline(limits) };
}

export function bytesOf(input: Input): Buffer {
  if (typeof input === 'string') return Buffer.from(input);
  if (ArrayBuffer.isView(input)) return Buffer.from(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return Buffer.from(input);
  throw new ExtractError('invalid-content', 'The page must be given as bytes or as a string');
}

function recognise(input: Input, context: ReadContext, header: string | undefined): Recognised {
  if (typeof input === 'string') checkInputSize(input.length, context.limits);
  const bytes = bytesOf(input);
  checkInputSize(bytes.length, context.limits);
  const type = parseMediaType(header);
  const declared = declaredFormat(type, bytes, context.url.pathname);
  if (isBinaryFormat(declared)) {
    return {
      format: declared,
      encoding: 'binary',
      contentType: DOCUMENT_FORMATS[declared].mediaTypes[0],
      bytes,
      context,
    };
  }
  // A string is decoded already, whatever charset it declares.
  const charset = typeof input === 'string' ? 'utf-8' : type.charset;
  const { utf8, encoding } = decode(bytes, {
    charset,
    markup: declared === 'html',
    strict: context.settings.strict === true,
  });
  const format = actualFormat(declared, type, utf8, context.url.pathname);
  return {
    format,
    encoding,
    contentType: type.essence || DOCUMENT_FORMATS[format].mediaTypes[0],
    bytes: utf8,
    context,
  };
}

function finish(opened: Opened, { format, encoding, contentType, context }: Recognised): Extraction {
  const { markdown, metadata, forms, extractor, limitations } = opened.content();
  if (!isBinaryFormat(format) && context.deadline.hasPassed) throw context.deadline.error();
  if (format !== 'html' && (context.settings.selector !== undefined || context.settings.readability)) {
    limitations.push('A selector and Readability apply to HTML only, so this page is given whole.');
  }
  const extraction: Omit<Extraction, 'links' | 'images'> = {
    markdown,
    metadata,
    contentType,
    encoding,
    format,
    extractor,
    limitations,
    text: () => forms().text(),
    html: () => forms().html(),
    tree: () => load('htmlparser2').parseDocument(forms().html()),
  };
  Object.defineProperty(extraction, FORMS, { value: forms });
  return Object.defineProperties(extraction, REFERENCES) as Extraction;
}

function asExtractError(error: unknown): ExtractError {
  if (error instanceof ExtractError) return error;
  // The cause's own message may quote the page.
  const kind = error instanceof Error ? error.name : 'error';
  return new ExtractError('unexpected', `Extraction failed with an unexpected ${kind}`, { cause: error });
}
