/** What pdf.js finds among this thread's globals, which no other code shares. */
import zlib from 'node:zlib';

const DECOMPRESS = {
  deflate: zlib.inflateSync,
  'deflate-raw': zlib.inflateRawSync,
  gzip: zlib.gunzipSync,
  brotli: zlib.brotliDecompressSync,
};

/** pdf.js makes one for each page and font, and waits for all of it. Node's own makes several trips to the thread pool. */
class WholeDecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: keyof typeof DECOMPRESS) {
    const chunks: Uint8Array[] = [];
    super({
      transform: (chunk) => void chunks.push(chunk),
      flush: (output) => output.enqueue(DECOMPRESS[format](Buffer.concat(chunks))),
    });
  }
}

export function prepareGlobals(): void {
  Object.assign(globalThis, { DecompressionStream: WholeDecompressionStream });
  // pdf.js needs this to describe a font, and Node 20 lacks it.
  if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
    Object.assign(ArrayBuffer.prototype, {
      transferToFixedLength(this: ArrayBuffer, length: number): ArrayBuffer {
        return this.slice(0, length);
      },
    });
  }
}
