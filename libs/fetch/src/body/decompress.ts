import { pipeline } from 'node:stream';
import zlib from 'node:zlib';
import { type Compressed, type Failure, FetchError, failure, overLimit, TRUNCATED } from '../fetched.js';
import type { ResponseHeaders } from '../response-head.js';

const CODECS = {
  gzip: { whole: zlib.gunzipSync, stream: zlib.createGunzip },
  zlib: { whole: zlib.inflateSync, stream: zlib.createInflate },
  raw: { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw },
  br: { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress },
};

const MAX_CODINGS = 3;
const CHUNK_BYTES = 64 * 1024;
const MAX_COMMENT_BYTES = 16 * 1024;
const TAB = 9;

/** The codings to undo, in order. As in a browser, a mistaken label such as `utf-8` or `none` is passed over. */
export function codingsOf(headers: ResponseHeaders): string[] {
  const value = headers['content-encoding'];
  if (value === undefined) return [];
  const codings: string[] =
    String(value)
      .toLowerCase()
      .match(/\b(?:gzip|deflate|br|zstd|compress)\b/g) ?? [];
  if (codings.length > MAX_CODINGS || codings.includes('zstd') || codings.includes('compress')) {
    throw new FetchError(failure('bad-response', 'the body is compressed in a way that was not asked for'));
  }
  return codings.reverse();
}

function codecFor(coding: string, firstByte: number): (typeof CODECS)[keyof typeof CODECS] {
  if (coding === 'gzip' || coding === 'br') return CODECS[coding];
  // Servers send `deflate` both with and without its zlib header.
  return (firstByte & 0x8f) === 8 ? CODECS.zlib : CODECS.raw;
}

/**
 * Some caches append a comment to the gzip data. Browsers ignore it, but zlib takes it for a second, broken member.
 * gzip ends with the top byte of its inflated size, which below 144 MiB is lower than any byte of text.
 */
function commentStart(bytes: Buffer): number {
  const earliest = Math.max(bytes.length - MAX_COMMENT_BYTES, 0);
  let at = bytes.length;
  while (at > earliest && bytes[at - 1] >= TAB) at--;
  return at;
}

/**
 * The decompressed body, or undefined if it is larger than `maxBytes`. One synchronous call costs far less than a
 * stream and its trips to the thread pool.
 */
export function decompressWhole(body: Buffer, codings: string[], maxBytes: number): Buffer | undefined {
  let bytes = body;
  for (const coding of codings) {
    if (bytes.length === 0) break;
    if (coding === 'gzip') bytes = bytes.subarray(0, commentStart(bytes) || bytes.length);
    // gzip ends with its inflated size, so the output can be written into one buffer and never copied.
    const stated = coding === 'gzip' && bytes.length > 18 ? bytes.readUInt32LE(bytes.length - 4) : 0;
    if (stated > maxBytes) return undefined;
    const chunkSize = stated >= 64 ? Math.max(stated + 1, bytes.length) : CHUNK_BYTES;
    try {
      bytes = codecFor(coding, bytes[0]).whole(bytes, { maxOutputLength: maxBytes, chunkSize });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined;
      throw error;
    }
  }
  return bytes;
}

/** Gives nothing for a body that is large or damaged. Its stream deals with either. */
export function tryDecompress({ bytes, codings, maxBytes }: Compressed): Buffer | undefined {
  try {
    return decompressWhole(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), codings, maxBytes);
  } catch {
    return undefined;
  }
}

/** Throws `FetchError`. */
export async function* decompressStream(
  raw: AsyncGenerator<Buffer>,
  headers: ResponseHeaders,
  maxBytes: number,
): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    for await (const chunk of codingsOf(headers).reduce(inflate, raw)) {
      size += chunk.length;
      if (size > maxBytes) throw new FetchError(overLimit(maxBytes));
      yield chunk;
    }
  } catch (error) {
    throw new FetchError(decompressionFailure(error));
  }
}

async function* inflate(compressed: AsyncGenerator<Buffer>, coding: string): AsyncGenerator<Buffer> {
  let size = 0;
  const input = coding === 'gzip' ? withoutComment(compressed, () => size) : compressed;
  const first = await input.next();
  if (first.done) return;
  const output = codecFor(coding, first.value[0]).stream({ chunkSize: CHUNK_BYTES });
  output.write(first.value);
  for await (const chunk of pipeline(input, output, () => {})) {
    size += chunk.length;
    yield chunk;
  }
}

async function* withoutComment(input: AsyncGenerator<Buffer>, inflatedBytes: () => number): AsyncGenerator<Buffer> {
  let tail: Buffer = Buffer.alloc(0);
  let isStarted = false;
  for await (const chunk of input) {
    const bytes = Buffer.concat([tail, chunk]);
    const end = commentStart(bytes);
    tail = bytes.subarray(end);
    if (end > 0) yield bytes.subarray(0, end);
    isStarted ||= end > 0;
  }
  // Text alone is no gzip, which zlib will say. The last bytes of a very large body may be its size.
  if (tail.length > 0 && (!isStarted || inflatedBytes() > 2 ** 25)) yield tail;
}

export function decompressionFailure(error: unknown): Failure {
  if (error instanceof FetchError) return error.failure;
  const { code } = error as NodeJS.ErrnoException;
  return code === 'Z_BUF_ERROR' ? TRUNCATED : failure('bad-response', 'the compressed body is corrupt');
}
