import { type ExtractOptions, type Metadata, readPage } from '@pagemill/extract';
import { hostOf, normalizeUrl } from '@pagemill/sources';
import type { ConvertedPage, Refusal } from '../messages.js';
import { hashPage } from '../page-hash.js';

/** A fetched page. It is plain data, so it can cross to a thread. */
export interface Conversion {
  body: Uint8Array;
  options: ExtractOptions;
  /** The document's identity. */
  url: string;
  /** What a site shortcut knows of the page. */
  metadata?: Partial<Metadata>;
  wantsLinks: boolean;
}

export interface Converted {
  page: ConvertedPage | ({ kind: 'skipped' | 'failed' } & Refusal);
  noindex: boolean;
  links?: string[];
}

function linksOnHost(outlinks: string[], host: string): string[] {
  const links = new Set<string>();
  for (const link of outlinks) if (hostOf(link) === host) links.add(normalizeUrl(link));
  return [...links];
}

/** Bytes to a page: all the CPU-heavy work on a page. */
export async function convert(conversion: Conversion): Promise<Converted> {
  const { body, options, url } = conversion;
  const reading = await readPage(body, options);
  const { noindex } = reading;
  const links = conversion.wantsLinks ? linksOnHost(reading.outlinks(), hostOf(url)) : undefined;
  if (reading.kind === 'refused') {
    const { reason, message } = reading;
    return { page: { kind: reason === 'unsupported-content' ? 'skipped' : 'failed', reason, message }, noindex, links };
  }
  const { markdown, extractor, contentType } = reading.extraction;
  const metadata = { ...reading.extraction.metadata, ...conversion.metadata, url };
  const hash = hashPage(markdown, metadata);
  return { page: { kind: 'page', markdown, metadata, hash, extractor, contentType }, noindex, links };
}
