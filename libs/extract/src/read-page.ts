import { digestOf } from './digest.js';
import { asExtractError, ExtractError } from './errors.js';
import { contextOf, finish, openLater, openNow, release } from './extract.js';
import type { Opened, ReadContext } from './formats/reader.js';
import { once } from './once.js';
import { type Input, NOTHING, type Received, Receiver } from './receiver.js';
import { isPrompt, parseRefresh, type Refresh, RefreshError } from './refresh.js';
import type { ExtractOptions, ForCrawlers, Reading } from './types.js';

/**
 * `extractAsync` for a pipeline: whatever is wrong with the page comes back as a value. Bad settings still throw, and
 * so does a stream, with its own error. A stream that is refused before its end is closed.
 *
 * `gate` is given a digest of the scanned content, and spares the rest of the work by giving a value in its place.
 */
export async function readPage<Stopped = never>(
  body: Input | AsyncIterable<Uint8Array>,
  options: ExtractOptions,
  gate?: (digest: string) => Stopped | undefined,
): Promise<Reading | (NoInfer<Stopped> & ForCrawlers)> {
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
    const refresh = refreshOfEmpty(received, context);
    if (refresh) return { kind: 'redirect', ...refresh, ...forCrawlers(undefined) };
    const opening = openLater(received, context);
    opened = opening ? await opening : openNow(received, context);
    const stopped = gate?.(digestOf(received, options));
    if (stopped) return { ...stopped, ...forCrawlers(opened) };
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

/** Where a `Refresh` header leads from a body that is empty, whatever its type. */
function refreshOfEmpty(received: Received, { refresh: header, url }: ReadContext): Refresh | undefined {
  if (header === undefined || received.format === 'html' || received.bytes.some((byte) => byte > 32)) return undefined;
  const refresh = parseRefresh(header, url, url.href);
  return refresh && isPrompt(refresh) ? refresh : undefined;
}

function refusal(thrown: unknown, opened: Opened | undefined): Reading {
  if (thrown instanceof RefreshError) return { kind: 'redirect', ...thrown.refresh, ...forCrawlers(opened) };
  const error = asExtractError(thrown);
  const { code, wall, message } = error;
  if (code === 'invalid-limits') throw error;
  return { kind: 'refused', reason: wall ?? code, message, error, ...forCrawlers(opened) };
}

function forCrawlers(opened: Opened | undefined): ForCrawlers {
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
