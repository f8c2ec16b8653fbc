import { decode } from './decode.js';
import { ExtractError } from './errors.js';
import { actualFormat, declaredFormat, parseMediaType } from './formats/detect.js';
import { openHtml } from './formats/html.js';
import type { Content, Job, Opened } from './formats/job.js';
import { openMarkdown } from './formats/markdown.js';
import { openText } from './formats/text.js';
import { load, once } from './lazy.js';
import { checkInputSize, Deadline, limitsOf } from './limits.js';
import { compileSelector } from './selector.js';
import type { Extraction, ExtractionSettings, ExtractOptions, Format, Reading } from './types.js';

export type Input = Uint8Array | ArrayBuffer | string;

const READERS = { html: openHtml, markdown: openMarkdown, text: openText };
const USUAL_TYPES: Record<Format, string> = {
  html: 'text/html',
  markdown: 'text/markdown',
  text: 'text/plain',
  pdf: 'application/pdf',
};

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

/** An input whose format is known. `bytes` are UTF-8, but for a PDF. */
interface Recognised extends Pick<Extraction, 'format' | 'encoding' | 'contentType'> {
  bytes: Buffer;
  job: Job;
}

/** Turns a page into Markdown and metadata. Throws `ExtractError`. A PDF needs `extractAsync`. */
export function extract(input: Input, options: ExtractOptions): Extraction {
  try {
    const page = recognise(input, jobOf(options), options.contentType);
    if (page.format === 'pdf') throw new ExtractError('unsupported-content', 'A PDF can only be read by extractAsync');
    return finish(READERS[page.format](page.bytes, page.job), page);
  } catch (error) {
    throw asExtractError(error);
  }
}

/** `extract`, for PDFs too. */
export async function extractAsync(input: Input, options: ExtractOptions): Promise<Extraction> {
  try {
    const page = recognise(input, jobOf(options), options.contentType);
    return finish(page.format === 'pdf' ? await openPdf(page) : READERS[page.format](page.bytes, page.job), page);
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
  const job = jobOf(options);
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
    const page = recognise(input, job, options.contentType);
    opened = page.format === 'pdf' ? await openPdf(page) : READERS[page.format](page.bytes, job);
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

export function jobOf(options: ExtractOptions): Job {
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

function recognise(input: Input, job: Job, header: string | undefined): Recognised {
  if (typeof input === 'string') checkInputSize(input.length, job.limits);
  const bytes = bytesOf(input);
  checkInputSize(bytes.length, job.limits);
  const type = parseMediaType(header);
  const declared = declaredFormat(type, bytes, job.url.pathname);
  if (declared === 'pdf') return { format: 'pdf', encoding: 'binary', contentType: USUAL_TYPES.pdf, bytes, job };
  // A string is decoded already, whatever charset it declares.
  const charset = typeof input === 'string' ? 'utf-8' : type.charset;
  const { utf8, encoding } = decode(bytes, {
    charset,
    markup: declared === 'html',
    strict: job.settings.strict === true,
  });
  const format = actualFormat(declared, type, utf8, job.url.pathname);
  return { format, encoding, contentType: type.essence || USUAL_TYPES[format], bytes: utf8, job };
}

async function openPdf({ bytes, job }: Recognised): Promise<Opened> {
  return (await import('./formats/pdf.js')).openPdf(bytes, job);
}

function finish(opened: Opened, { format, encoding, contentType, job }: Recognised): Extraction {
  const { markdown, metadata, forms, extractor, limitations } = opened.content();
  // A PDF may wait for its turn, so its reader keeps the time.
  if (format !== 'pdf' && job.deadline.hasPassed) throw job.deadline.error();
  if (format !== 'html' && (job.settings.selector !== undefined || job.settings.readability)) {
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
