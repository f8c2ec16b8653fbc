import { DOCUMENT_FORMATS, isBinaryFormat } from '@pagemill/core';
import { Deadline } from './deadline.js';
import { checkLegible } from './decode.js';
import { asExtractError, ExtractError } from './errors.js';
import { openHtml } from './formats/html.js';
import type { Content, Opened, ReadContext } from './formats/reader.js';
import { openBinary, TEXT_READERS } from './formats/readers.js';
import { load } from './lazy.js';
import { type Limits, limitsOf } from './limits.js';
import { type Input, type Received, Receiver } from './receiver.js';
import { compileSelector } from './selector.js';
import type { Extraction, ExtractionSettings, ExtractOptions } from './types.js';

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

/** Turns a page into Markdown and metadata. Throws `ExtractError`. A binary format needs `extractAsync`. */
export function extract(input: Input, options: ExtractOptions): Extraction {
  const context = contextOf(options);
  return extractRest(new Receiver(context, options.contentType), input, context);
}

/** Ends a document with its last chunk, and extracts it. */
export function extractRest(receiver: Receiver, lastChunk: Input, context: ReadContext): Extraction {
  let received: Received | undefined;
  try {
    received = receiver.end(lastChunk);
    return finish(openNow(received, context), received, context);
  } catch (error) {
    throw asExtractError(error);
  } finally {
    release(received);
  }
}

/** `extract`, for binary formats too. */
export async function extractAsync(input: Input, options: ExtractOptions): Promise<Extraction> {
  const context = contextOf(options);
  let received: Received | undefined;
  try {
    received = new Receiver(context, options.contentType).end(input);
    const opening = openLater(received, context);
    return finish(opening ? await opening : openNow(received, context), received, context);
  } catch (error) {
    throw asExtractError(error);
  } finally {
    release(received);
  }
}

export function openNow(received: Received, context: ReadContext): Opened {
  if (received.format === 'html') return openHtml(received.page, context);
  const { format, bytes } = received;
  if (!isBinaryFormat(format)) return TEXT_READERS[format](bytes, context);
  throw new ExtractError(
    'unsupported-content',
    `A ${DOCUMENT_FORMATS[format].name} file can only be read by extractAsync`,
  );
}

/** Opens a binary format, and no other. */
export function openLater(received: Received, context: ReadContext): Promise<Opened> | undefined {
  if (received.format === 'html' || !isBinaryFormat(received.format)) return undefined;
  return openBinary(received.format, received.bytes, context);
}

export function release(received: Received | undefined): void {
  if (received?.format === 'html') received.page.release();
}

/** Throws `invalid-limits` for a bad limit or a malformed selector, so that a run can refuse before it starts. */
export function checkSettings(settings: ExtractionSettings): Limits {
  for (const selector of [settings.selector, settings.excludeSelector])
    if (selector !== undefined) compileSelector(selector);
  return limitsOf(settings);
}

export function contextOf(options: ExtractOptions): ReadContext {
  const url = URL.parse(options?.url);
  if (!url)
    throw new ExtractError('invalid-limits', 'The url option must be an absolute URL, such as https://example.com/');
  if (url.username || url.password) url.username = url.password = '';
  const limits = checkSettings(options);
  return { url, refresh: options.refresh, settings: options, limits, deadline: new Deadline(limits) };
}

export function finish(opened: Opened, { format, encoding, contentType }: Received, context: ReadContext): Extraction {
  const { markdown, anchors, metadata, forms, extractor, limitations } = opened.content();
  if (!isBinaryFormat(format)) {
    if (context.deadline.hasPassed) throw context.deadline.error();
    if (markdown.includes('\uFFFD')) checkLegible(forms().text(), encoding);
  }
  const { selector, excludeSelector, readability } = context.settings;
  if (format !== 'html' && (selector ?? excludeSelector ?? readability)) {
    limitations.push('Selectors and Readability apply to HTML only, so this page is given whole.');
  }
  const extraction: Omit<Extraction, 'links' | 'images'> = {
    markdown,
    anchors,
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
