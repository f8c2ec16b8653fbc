import type { Meta } from '@pagemill/core';

export interface OpenedSource {
  /** Where an http(s) source was found, after redirects. */
  url?: string;
  contentType?: string;
  body: AsyncIterable<Uint8Array>;
}

export interface ReadOptions {
  /** Is given the source's own location, and the http(s) URLs of child sitemaps. Nothing else. */
  open(location: string): Promise<OpenedSource>;
  /** The column or field that holds the URLs: its name, or its number counted from 1. */
  column?: string;
  /** The columns or fields to carry along with each URL. */
  meta?: string[];
}

export interface SourceProblem {
  /** `malformed`: one entry is no URL. `unreadable`: the source was not read whole, so it must not be pruned by. */
  kind: 'malformed' | 'unreadable';
  message: string;
}

export interface SourceBatch {
  /** Absolute http(s) URLs, not yet normalised or deduplicated. */
  urls: string[];
  /** Where `meta` was asked for, that of each URL. */
  meta?: (Meta | undefined)[];
  problems: SourceProblem[];
  /** Set where the source's URL answered with an ordinary page, and so stands for itself. */
  page?: true;
}

export type SourceErrorCode =
  | 'missing-source'
  | 'unreadable-source'
  | 'empty-source'
  | 'unsupported-source'
  | 'ambiguous-source'
  | 'unknown-column';

export class SourceError extends Error {
  override readonly name = 'SourceError';
  readonly code: SourceErrorCode;

  constructor(code: SourceErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
