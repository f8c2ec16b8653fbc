import type { IncomingMessage } from 'node:http';
import { ApiError } from './errors.js';

interface BodyLimits {
  maxBytes: number;
  timeoutMs: number;
}

export function tooLarge(maxBytes: number): ApiError {
  return new ApiError(413, 'too-large', `the body is over the limit of ${maxBytes.toLocaleString('en-US')} bytes`);
}

/** A request's body as it arrives. Its time runs from the first read, since an upload may wait for its turn. */
export function readBody(incoming: IncomingMessage, limits: BodyLimits): AsyncGenerator<Uint8Array> {
  if (Number(incoming.headers['content-length']) > limits.maxBytes) throw tooLarge(limits.maxBytes);
  return chunksOf(incoming, limits);
}

async function* chunksOf(incoming: IncomingMessage, { maxBytes, timeoutMs }: BodyLimits): AsyncGenerator<Uint8Array> {
  // The connection must outlive a refusal, to carry it.
  const chunks = incoming.iterator({ destroyOnReturn: false });
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, timeoutMs, undefined);
  });
  try {
    for (let size = 0; ; ) {
      const next = await Promise.race([late, chunks.next()]);
      if (!next) throw new ApiError(408, 'timeout', `the body did not arrive within ${timeoutMs / 1000} s`);
      if (next.done) return;
      size += next.value.length;
      if (size > maxBytes) throw tooLarge(maxBytes);
      yield next.value;
    }
  } finally {
    clearTimeout(timer);
    void chunks.return?.();
  }
}
