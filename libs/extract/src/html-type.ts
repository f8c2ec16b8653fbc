import { isBinaryFormat } from '@pagemill/core';
import { Decoder } from './decode.js';
import { ExtractError } from './errors.js';
import { actualFormat, declaredFormat, parseMediaType } from './formats/detect.js';
import { OPENING_BYTES } from './receiver.js';

/**
 * The `Content-Type` under which a browser reads a page as pagemill does, or nothing if the page is not HTML that
 * pagemill can read.
 */
export function htmlTypeOf(body: Uint8Array, url: URL, contentType?: string, charset?: string): string | undefined {
  const opening = Buffer.from(body.subarray(0, OPENING_BYTES));
  const type = parseMediaType(contentType);
  try {
    const declared = declaredFormat(type, opening, url.pathname);
    if (isBinaryFormat(declared)) return undefined;
    const decoder = new Decoder(opening, { header: type.charset, markup: true, charset });
    if (actualFormat(declared, type, decoder.decode(opening, false), url.pathname) !== 'html') return undefined;
    return `${type.essence === 'application/xhtml+xml' ? type.essence : 'text/html'}; charset=${decoder.encoding}`;
  } catch (error) {
    if (error instanceof ExtractError) return undefined;
    throw error;
  }
}
