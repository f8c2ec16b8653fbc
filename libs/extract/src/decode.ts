import { isUtf8 } from 'node:buffer';
import { labelToName, TextDecoder } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { ExtractError } from './errors.js';
import type { ExtractionSettings } from './types.js';

const BOM_BYTES = 3;
/** The search for a `<meta>` is slow, so it goes further than this only in bytes that cannot be UTF-8. */
const USUAL_PRESCAN_BYTES = 2048;
const PRESCAN_STEP = 128;
/** The share of a text that may be U+FFFD. Latin-script text in the wrong charset stays readable, and below it. */
const MOST_REPLACED_SHARE = 0.15;
const FEWEST_REPLACED = 4;

export interface DecodeOptions extends Pick<ExtractionSettings, 'charset' | 'strict'> {
  /** The charset named by the `Content-Type` header. */
  header: string | undefined;
  /** Whether a `<meta>` may declare the charset. In text and Markdown it is only an example. */
  markup: boolean;
}

/** Turns a page's chunks into UTF-8, by its BOM, the header, a `<meta>` or the `charset` setting, in that order. */
export class Decoder {
  readonly encoding: string;
  /** Whether the page or its header names the encoding. */
  readonly isDeclared: boolean;
  private readonly isGuessed: boolean;
  /** Absent for UTF-8, which is what the readers take. */
  private readonly decoder: InstanceType<typeof TextDecoder> | undefined;
  private readonly strict: boolean;
  private bomBytes: number;

  /** `opening` is the page's first bytes, as far as a declaration may lie. */
  constructor(opening: Buffer, { header, markup, charset, strict = false }: DecodeOptions) {
    const isNamed = header !== undefined && isCharset(header);
    const maxBytes = isNamed || !markup ? BOM_BYTES : isUtf8(opening) ? USUAL_PRESCAN_BYTES : opening.length;
    const sniffer = new Sniffer({ maxBytes, transportLayerEncodingLabel: header, defaultEncoding: charset ?? 'utf-8' });
    // The sniffer would read on after a `<meta>`, though nothing later can outrank it.
    for (let at = 0; at < Math.min(maxBytes, opening.length); at += PRESCAN_STEP) {
      sniffer.write(opening.subarray(at, at + PRESCAN_STEP));
      if (sniffer.resultType <= ResultType.META_TAG) break;
    }
    const { encoding, resultType } = sniffer;
    if (encoding === 'replacement' || (strict && header !== undefined && !isNamed)) throw unknownCharset();
    this.encoding = encoding;
    this.isDeclared = resultType !== ResultType.DEFAULT;
    this.isGuessed = !this.isDeclared && charset === undefined;
    this.decoder = encoding === 'UTF-8' && !strict ? undefined : new TextDecoder(encoding, { fatal: strict });
    this.strict = strict;
    this.bomBytes = resultType === ResultType.BOM ? BOM_BYTES : 0;
  }

  /** The result may share memory with the chunk. The first chunk is the opening. */
  decode(chunk: Buffer, isLast: boolean): Buffer {
    if (!this.decoder) {
      const utf8 = chunk.subarray(this.bomBytes);
      this.bomBytes = 0;
      return utf8;
    }
    let text: string;
    try {
      text = this.decoder.decode(chunk, { stream: !isLast });
    } catch {
      throw this.invalidBytes();
    }
    if (this.strict && text.includes('\0')) throw new ExtractError('invalid-content', 'The page has a NUL character');
    return Buffer.from(text);
  }

  /** Refuses a page that was only taken for UTF-8, and is not. */
  checkGuess(utf8: Buffer): void {
    if (this.isGuessed && !isUtf8(utf8)) throw this.invalidBytes();
  }

  private invalidBytes(): ExtractError {
    const message = this.isGuessed
      ? 'The page declares no known charset and is not valid UTF-8; set `charset` to its encoding, such as windows-1252'
      : `The page has bytes that are not valid ${this.encoding}`;
    return new ExtractError('invalid-content', message);
  }
}

export function isCharset(label: string): boolean {
  return (labelToName(label) ?? 'replacement') !== 'replacement';
}

export function unknownCharset(): ExtractError {
  return new ExtractError('invalid-content', 'The page declares a charset that is unknown or unsafe to decode');
}

/** Refuses a text that came out largely as U+FFFD, as one does that is labelled with another charset than its own. */
export function checkLegible(text: string, encoding: string): void {
  const characters = text.replace(/\s+/g, '');
  const replaced = characters.length - characters.replaceAll('\uFFFD', '').length;
  if (replaced < FEWEST_REPLACED || replaced <= characters.length * MOST_REPLACED_SHARE) return;
  const share = Math.round((100 * replaced) / characters.length);
  throw new ExtractError(
    'invalid-content',
    `The page is not really in ${encoding}: ${share}% of its text could not be decoded`,
  );
}
