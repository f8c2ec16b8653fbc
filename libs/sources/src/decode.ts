import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getEncoding } from 'encoding-sniffer/sniffer';
import type { ListFile } from './formats/reader.js';
import type { OpenedSource } from './source.js';

/** How much of a file its format is told from. */
const HEAD_BYTES = 64 * 1024;
const PIECE_BYTES = 64 * 1024;

export interface DecodedSource {
  head: Buffer;
  headText: string;
  /** Whether the head is the whole file. */
  whole: boolean;
  /** What stopped the reading within the head, if anything did. The content ends by throwing it. */
  failure?: unknown;
  /** All of the file, the head included. It throws past `maxBytes`. */
  content(maxBytes: number): ListFile;
  /** Lets go of the file, however far it was read. */
  close(): Promise<unknown>;
}

export async function decode({ body, contentType = '' }: OpenedSource): Promise<DecodedSource> {
  const start = await peek(bounded(body), 2);
  const isGzip = start.head[0] === 0x1f && start.head[1] === 0x8b;
  const { head, whole, failure, all, close } = await peek(isGzip ? gunzipped(start.all) : start.all, HEAD_BYTES);
  const transportLayerEncodingLabel = /charset=["']?([\w-]+)/i.exec(contentType)?.[1];
  const encoding = getEncoding(head, { defaultEncoding: 'utf-8', transportLayerEncodingLabel });
  return {
    head,
    headText: new TextDecoder(encoding).decode(head),
    whole,
    failure,
    content(maxBytes): ListFile {
      const bytes = limited(all, maxBytes);
      return { bytes, text: decoded(bytes, encoding) };
    },
    close,
  };
}

/** However the bytes arrive, no reader gets so many at once that its findings pile up. */
async function* bounded(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of body) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) yield chunk.subarray(at, at + PIECE_BYTES);
  }
}

async function* gunzipped(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* bounded(pipeline(bytes, createGunzip({ chunkSize: PIECE_BYTES }), () => {}));
}

export async function* limited(bytes: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes / 2 ** 20} MiB`);
    yield chunk;
  }
}

async function* decoded(bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

type Peeked = Pick<DecodedSource, 'head' | 'whole' | 'failure' | 'close'> & { all: AsyncGenerator<Uint8Array> };

/** Reads ahead. An error after the first piece waits its turn, so what came before it can still be used. */
async function peek(input: AsyncGenerator<Uint8Array>, length: number): Promise<Peeked> {
  const pieces: Uint8Array[] = [];
  let whole = false;
  let failure: unknown;
  try {
    for (let size = 0; size <= length && !whole; ) {
      const next = await input.next();
      if (next.done) whole = true;
      else size += pieces[pieces.push(next.value) - 1].length;
    }
  } catch (error) {
    if (pieces.length === 0) throw error;
    failure = error;
  }
  const close = (): Promise<unknown> => input.return(undefined);
  async function* all(): AsyncGenerator<Uint8Array> {
    try {
      yield* pieces;
      if (failure) throw failure;
      yield* input;
    } finally {
      await close();
    }
  }
  return { head: Buffer.concat(pieces).subarray(0, length), whole, failure, all: all(), close };
}
