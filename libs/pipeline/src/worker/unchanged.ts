/** Tells that a page which came whole is the stored one: by its bytes if they are the same, else by what is scanned. */
import { createHash } from 'node:crypto';
import type { Capture } from '@pagemill/page';
import type { Job } from '../messages.js';

const BODY_DIGEST_LENGTH = 16;

export interface Comparison {
  /** The answer is the stored one byte for byte, so it is neither decompressed nor scanned. */
  isSameBody: boolean;
  /** To store with the page. */
  bodyDigest?: string;
  /** Present where the scan's digest is wanted, with the stored one if there is any. */
  scan?: { known?: string };
}

/** Digests cost a little, so a page with validators has none until they have once failed to spare its download. */
export function compareWithStored(capture: Capture, { known, links, caller }: Job, recipe: string): Comparison {
  const { body, compressed, validators, cookies, ...headers } = capture;
  const hasValidators = validators.etag !== undefined || validators.lastModified !== undefined;
  // A page that a caller waits for is never stored.
  if (caller || (hasValidators && !known)) return { isSameBody: false };
  const stored = known?.recipe === recipe ? known : undefined;
  const scan = { known: stored?.scanDigest };
  const sent = compressed?.bytes ?? body;
  // Links take a scan in any case.
  if (links || !(sent instanceof Uint8Array)) return { isSameBody: false, scan };
  const hash = createHash('sha256').update(JSON.stringify(headers)).update(sent);
  const bodyDigest = hash.digest('base64url').slice(0, BODY_DIGEST_LENGTH);
  return { isSameBody: bodyDigest === stored?.bodyDigest, bodyDigest, scan };
}
