import type { IncomingMessage } from 'node:http';
import { ApiError, tooLarge } from '@pagemill/api';

/** A request's body as it arrives. Its time runs from the first read, since others wait for their turn meanwhile. */
export async function* readUpload(
  incoming: IncomingMessage,
  { maxBytes, timeoutMs }: { maxBytes: number; timeoutMs: number },
): AsyncGenerator<Uint8Array> {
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
