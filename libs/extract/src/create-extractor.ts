import { asExtractError, ExtractError } from './errors.js';
import { contextOf, extractRest } from './extract.js';
import { type Input, NOTHING, Receiver } from './receiver.js';
import type { Extraction, ExtractOptions } from './types.js';

export interface Extractor {
  /** Scans the next chunk, which may be reused afterwards. Throws as soon as the page is known to be refused. */
  write(chunk: Input): void;
  end(): Extraction;
}

/** `extract`, fed in chunks. Once a call has thrown, each later one throws the same error. */
export function createExtractor(options: ExtractOptions): Extractor {
  const context = contextOf(options);
  context.deadline.pause();
  const receiver = new Receiver(context, options.contentType);
  let result: Extraction | undefined;
  let failure: ExtractError | undefined;
  function attempt<Value>(step: () => Value): Value {
    if (failure) throw failure;
    try {
      return step();
    } catch (error) {
      failure = asExtractError(error);
      throw failure;
    }
  }
  return {
    write(chunk) {
      if (result) throw new ExtractError('unexpected', 'write was called after end');
      attempt(() => receiver.write(chunk));
    },
    end() {
      result ??= attempt(() => extractRest(receiver, NOTHING, context));
      return result;
    },
  };
}
