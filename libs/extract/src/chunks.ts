import { ExtractError } from './errors.js';
import { bytesOf, checkSettings, contextOf, extract, type Input } from './extract.js';
import { checkInputSize } from './limits.js';
import type { Extraction, ExtractOptions } from './types.js';

export interface Extractor {
  /** Takes the next chunk, and throws `input-limit` as soon as there is too much. The chunk may be reused afterwards. */
  write(chunk: Input): void;
  end(): Extraction;
}

/** `extract`, fed in chunks. Choosing the content takes the whole page, so the work is done by `end`. */
export function createExtractor(options: ExtractOptions): Extractor {
  const { limits } = contextOf(options);
  checkSettings(options);
  let chunks: (Buffer | string)[] = [];
  let size = 0;
  let result: Extraction | undefined;
  return {
    write(chunk) {
      if (result) throw new ExtractError('unexpected', 'write was called after end');
      const copy = typeof chunk === 'string' ? chunk : Buffer.from(bytesOf(chunk));
      // Half of a surrogate pair counts as three bytes, and is two of the pair's four.
      size += typeof copy === 'string' ? Buffer.byteLength(copy) - splitSurrogates(copy) : copy.length;
      checkInputSize(size, limits);
      if (copy.length > 0) chunks.push(copy);
    },
    end() {
      checkInputSize(size, limits);
      result ??= extract(
        chunks.every((chunk) => typeof chunk === 'string') ? chunks.join('') : Buffer.concat(chunks.map(bytesOf)),
        options,
      );
      chunks = [];
      return result;
    },
  };
}

function splitSurrogates(text: string): number {
  return Number(/^[\udc00-\udfff]/.test(text)) + Number(/[\ud800-\udbff]/.test(text.slice(-1)));
}
