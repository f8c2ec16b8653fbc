import { asExtractError, ExtractError } from './errors.js';
import { contextOf, finish, openLater, openNow, release } from './extract.js';
import type { Opened } from './formats/reader.js';
import { once } from './lazy.js';
import { type Input, NOTHING, type Received, Receiver } from './receiver.js';
import type { ExtractOptions, Reading } from './types.js';

/**
 * `extractAsync` for a pipeline: whatever is wrong with the page comes back as a value. Bad settings still throw, and
 * so does a stream, with its own error. A stream that is refused before its end is closed.
 */
export async function readPage(body: Input | AsyncIterable<Uint8Array>, options: ExtractOptions): Promise<Reading> {
  const context = contextOf(options);
  const receiver = new Receiver(context, options.contentType);
  if (isStream(body)) {
    context.deadline.pause();
    for await (const chunk of body) {
      try {
        receiver.write(chunk);
      } catch (error) {
        return refusal(error, undefined);
      }
    }
  }
  let received: Received | undefined;
  let opened: Opened | undefined;
  try {
    received = receiver.end(isStream(body) ? NOTHING : body);
    const opening = openLater(received, context);
    opened = opening ? await opening : openNow(received, context);
    return { kind: 'content', extraction: finish(opened, received, context), ...forCrawlers(opened) };
  } catch (error) {
    return refusal(error, opened);
  } finally {
    release(received);
  }
}

function isStream(body: Input | AsyncIterable<Uint8Array>): body is AsyncIterable<Uint8Array> {
  return typeof body === 'object' && body !== null && Symbol.asyncIterator in body;
}

function refusal(thrown: unknown, opened: Opened | undefined): Reading {
  const error = asExtractError(thrown);
  const { code, wall, message } = error;
  if (code === 'invalid-limits') throw error;
  return { kind: 'refused', reason: wall ?? code, message, error, ...forCrawlers(opened) };
}

function forCrawlers(opened: Opened | undefined): Pick<Reading, 'noindex' | 'outlinks'> {
  const outlinks = once((): string[] => {
    try {
      return opened?.outlinks() ?? [];
    } catch (error) {
      // Markdown is first parsed here, and may be over a limit.
      if (error instanceof ExtractError) return [];
      throw error;
    }
  });
  return { noindex: opened?.noindex ?? false, outlinks };
}
