import type { Metadata } from '@pagemill/core';
import type { Fetched, PageResponse } from '@pagemill/fetch';

/** What came back for a page. Unless its body is a stream it is plain data, and can cross to a thread. */
export interface Capture extends Omit<PageResponse, 'kind' | 'release'> {
  /** The page's address, without credentials. */
  url: string;
  /** What its relative links resolve against, where that is not `url`. */
  baseUrl?: string;
  /** What the loader knows of the page. It outranks what extraction finds. */
  metadata?: Partial<Metadata>;
}

/** A capture holds a connection and memory until it is released. */
export type Loaded = { kind: 'capture'; capture: Capture; release(): void } | Exclude<Fetched, PageResponse>;

/** Makes a capture of an answer that is a page, and leaves any other as it is. */
export function captured(fetched: Fetched, known: Pick<Capture, 'url'> & Partial<Capture>): Loaded {
  if (fetched.kind !== 'page') return fetched;
  const { kind, release, ...response } = fetched;
  return { kind: 'capture', capture: { ...response, ...known }, release };
}
