import { DOCUMENT_FORMATS, type Format, isBinaryFormat, isZip, type TextFormat } from '@pagemill/core';
import { Decoder, isCharset, unknownCharset } from './decode.js';
import { ExtractError } from './errors.js';
import { actualFormat, declaredFormat, type MediaType, parseMediaType } from './formats/detect.js';
import type { ReadContext } from './formats/reader.js';
import { checkInputSize } from './limits.js';
import type { Page } from './scan/page.js';
import { Scanner } from './scan/scan.js';
import type { Extraction } from './types.js';

export type Input = Uint8Array | ArrayBuffer | string;

/** A whole document, ready for its reader. Its `bytes` are UTF-8, unless it is binary. The caller releases a `page`. */
export type Received = Pick<Extraction, 'encoding' | 'contentType'> &
  ({ format: 'html'; page: Page } | { format: Exclude<Format, 'html'>; bytes: Buffer });

/** The format and the encoding are told from this much, however it arrives. */
export const OPENING_BYTES = 64 * 1024;
/** The last chunk of a document whose chunks have all been written. */
export const NOTHING: Buffer = Buffer.alloc(0);

/** A text whose opening has been seen. Only HTML has a scanner. */
interface Text {
  format: TextFormat;
  decoder: Decoder;
  scanner: Scanner | undefined;
}

/** Takes a document in chunks. HTML is scanned as it comes, and any other format is collected. */
export class Receiver {
  private readonly type: MediaType;
  private size = 0;
  private collected: Buffer[] = [];
  private text: Text | undefined;
  private isBinary = false;
  /** A string is decoded already, whatever charset it declares. */
  private isDecoded = false;
  /** The first half of a surrogate pair that ended the last string. */
  private halfPair = '';

  constructor(
    private readonly context: ReadContext,
    contentType: string | undefined,
  ) {
    this.type = parseMediaType(contentType);
  }

  /** The chunk may be reused afterwards. The wait for the next one does not count against the time limit. */
  write(chunk: Input): void {
    this.context.deadline.resume();
    this.take(this.bytesOf(chunk, false), false);
    this.context.deadline.pause();
  }

  end(lastChunk: Input): Received {
    this.context.deadline.resume();
    this.take(this.bytesOf(lastChunk, true), true);
    if (!this.text) {
      const bytes = joined(this.collected);
      const format = declaredFormat(this.type, bytes, this.context.url.pathname) as Exclude<Format, TextFormat>;
      return { format, bytes, encoding: 'binary', contentType: DOCUMENT_FORMATS[format].mediaTypes[0] };
    }
    const { format, decoder, scanner } = this.text;
    const { encoding } = decoder;
    const contentType = this.type.essence || DOCUMENT_FORMATS[format].mediaTypes[0];
    if (!scanner) {
      const bytes = joined(this.collected);
      decoder.checkGuess(bytes);
      return { format: format as Exclude<TextFormat, 'html'>, bytes, encoding, contentType };
    }
    const page = scanner.end();
    decoder.checkGuess(page.bytes);
    if (this.context.settings.strict && !decoder.isDeclared && namesUnknownCharset(page)) throw unknownCharset();
    return { format: 'html', page, encoding, contentType };
  }

  private bytesOf(chunk: Input, isLast: boolean): Buffer {
    if (typeof chunk === 'string') {
      checkInputSize(chunk.length, this.context.limits);
      this.isDecoded ||= this.size === 0;
      const text = this.halfPair + chunk;
      this.halfPair = !isLast && /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
      return Buffer.from(text.slice(0, text.length - this.halfPair.length));
    }
    if (chunk === NOTHING) return Buffer.from(this.halfPair);
    if (ArrayBuffer.isView(chunk)) return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    if (chunk instanceof ArrayBuffer) return Buffer.from(chunk);
    throw new ExtractError('invalid-content', 'The page must be given as bytes or as a string');
  }

  private take(bytes: Buffer, isLast: boolean): void {
    this.size += bytes.length;
    checkInputSize(this.size, this.context.limits);
    if (this.text) this.readText(this.text, bytes, isLast);
    else if (this.isBinary || (this.size < OPENING_BYTES && !isLast)) this.collect(bytes, isLast);
    else this.begin(joined([...this.collected.splice(0), bytes]), isLast);
  }

  private begin(bytes: Buffer, isLast: boolean): void {
    const { type } = this;
    const { url, settings } = this.context;
    const opening = bytes.subarray(0, OPENING_BYTES);
    // A ZIP file lists its parts at its end, so its format shows only once it is whole.
    const declared = isZip(opening) ? undefined : declaredFormat(type, opening, url.pathname);
    if (declared === undefined || isBinaryFormat(declared)) {
      this.isBinary = true;
      this.collect(bytes, isLast);
      return;
    }
    const { charset, strict } = settings;
    const header = this.isDecoded ? 'utf-8' : type.charset;
    const decoder = new Decoder(opening, { header, markup: declared === 'html', charset, strict });
    const utf8 = decoder.decode(opening, false);
    const format = actualFormat(declared, type, utf8, url.pathname);
    this.text = { format, decoder, scanner: format === 'html' ? new Scanner() : undefined };
    this.pass(this.text, utf8);
    this.readText(this.text, bytes.subarray(OPENING_BYTES), isLast);
  }

  /** A large chunk is taken in steps, which bounds both the decoder's output and the time between looks at the clock. */
  private readText(text: Text, bytes: Buffer, isLast: boolean): void {
    const { deadline } = this.context;
    for (let at = 0; at < bytes.length; at += OPENING_BYTES) {
      if (deadline.hasPassed) throw deadline.error();
      this.pass(text, text.decoder.decode(bytes.subarray(at, at + OPENING_BYTES), false));
    }
    if (isLast) this.pass(text, text.decoder.decode(NOTHING, true));
  }

  private pass({ scanner }: Text, utf8: Buffer): void {
    if (scanner) scanner.write(utf8);
    else this.collect(utf8, false);
  }

  private collect(bytes: Buffer, isLast: boolean): void {
    if (bytes.length > 0) this.collected.push(isLast ? bytes : Buffer.from(bytes));
  }
}

function joined(chunks: Buffer[]): Buffer {
  return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
}

function namesUnknownCharset(page: Page): boolean {
  return page.landmarks.metas.some((meta) => {
    const label = page.attribute(meta, 'charset') ?? parseMediaType(page.attribute(meta, 'content')).charset;
    return label !== undefined && !isCharset(label);
  });
}
