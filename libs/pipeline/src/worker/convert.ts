import { type ExtractionSettings, sniffFormat } from '@pagemill/core';
import { type Compressed, type Redirect, tryDecompress } from '@pagemill/fetch';
import { type Capture, convert as convertCapture, detailsOf, type Extra, redirectOf } from '@pagemill/page';
import { hostOf, normalizeUrl } from '@pagemill/sources';
import type { ConvertedPage, Refused } from '../messages.js';
import { hashesOf } from '../page-hash.js';

export interface Conversion {
  /** Its `url` is the document's identity. */
  capture: Capture;
  /** Present where the capture's body is still compressed. */
  compression?: Omit<Compressed, 'bytes'>;
  settings: ExtractionSettings;
  wantsLinks: boolean;
  /** `noindex` and `nofollow` count. */
  obeysRobots: boolean;
  /** Asks for the scan's digest. A page that has the known one is not converted. */
  digest?: { known?: string };
  /** Asks for the page's details, with these among them. */
  extras?: Extra[];
}

/** Plain data, so it can come back from a thread. */
export interface Converted {
  page: ConvertedPage | Refused | Redirect | { kind: 'not-modified' };
  links?: string[];
  /** The size of a body that came compressed. */
  decompressedBytes?: number;
}

const NOINDEX: Refused = { kind: 'refused', reason: 'noindex', message: 'it asks not to be indexed' };

/** Such a file waits its turn at a thread of its own, and would hold up a batch of pages. */
export function isBinaryFile({ buffer, byteOffset, length }: Uint8Array): boolean {
  return sniffFormat(Buffer.from(buffer, byteOffset, length)) !== undefined;
}

function linksOnHost(outlinks: string[], host: string): string[] {
  const links = new Set<string>();
  for (const link of outlinks) if (hostOf(link) === host) links.add(normalizeUrl(link));
  return [...links];
}

/**
 * All the CPU-heavy work on a page: a capture, to what the sink needs of it. Gives nothing for a compressed body that
 * has to be read as a stream.
 */
export async function convert(conversion: Conversion): Promise<Converted | undefined> {
  const { capture, compression } = conversion;
  if (!compression) return convertBody(conversion);
  const body = tryDecompress({ ...compression, bytes: capture.body as Uint8Array });
  // Only a stream counts against the memory that bodies share, which matters for one that has to wait.
  if (!body || isBinaryFile(body)) return undefined;
  return { ...(await convertBody({ ...conversion, capture: { ...capture, body } })), decompressedBytes: body.length };
}

export async function convertBody({
  capture,
  settings,
  wantsLinks,
  obeysRobots,
  digest,
  extras,
}: Conversion): Promise<Converted> {
  const { url } = capture;
  let scanDigest: string | undefined;
  const stopIfKnown = (found: string): { kind: 'stopped' } | undefined => {
    scanDigest = found;
    return found === digest?.known ? { kind: 'stopped' } : undefined;
  };
  const reading = await convertCapture(capture, settings, digest && stopIfKnown);
  if (reading.kind === 'redirect') return { page: redirectOf(reading, capture) };
  const isFollowed = wantsLinks && !(obeysRobots && capture.nofollow);
  const links = isFollowed ? linksOnHost(reading.outlinks(), hostOf(url)) : undefined;
  // A wall outranks noindex: bot challenges carry it, and must not remove a good document.
  if (reading.kind === 'refused') {
    return { page: { kind: 'refused', reason: reading.reason, message: reading.message }, links };
  }
  if (obeysRobots && reading.noindex) return { page: NOINDEX, links };
  if (reading.kind === 'stopped') return { page: { kind: 'not-modified' }, links };
  const { markdown, anchors, extractor, contentType } = reading.extraction;
  const metadata = { ...reading.extraction.metadata, url };
  const details = extras && { ...detailsOf(reading, extras), status: capture.status };
  const hashes = extras ? { hash: '', textHash: '' } : hashesOf(markdown, metadata, anchors);
  return {
    page: { kind: 'page', markdown, metadata, anchors, ...hashes, scanDigest, extractor, contentType, details },
    links,
  };
}
