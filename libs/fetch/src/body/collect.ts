import type { Body } from '../fetched.js';

/** A body's bytes in one piece, for a reader that needs them all at once. */
export async function collectBody(body: Body): Promise<Uint8Array> {
  if (body instanceof Uint8Array) return body;
  const chunks: Uint8Array[] = [];
  for await (const chunk of body) chunks.push(chunk);
  return Buffer.concat(chunks);
}
