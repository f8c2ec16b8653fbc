import {
  extractionSettings,
  type Metadata,
  OptionError,
  type Options,
  pickOptions,
  type Refusal,
  rowsIn,
} from '@pagemill/core';
import type { Body } from '@pagemill/fetch';
import { convert, detailsOf, type Extra, type PageDetails } from '@pagemill/page';
import { mayRender, type SinglePages } from '@pagemill/pipeline';
import { redactUrl } from '@pagemill/sources';
import type { Backend } from './backend.js';

const RECORDED_ROWS = rowsIn('host', 'source');

type LoadOptions = Parameters<SinglePages['load']>[2];

/** A page as plain data. */
export interface PageView extends PageDetails {
  markdown: string;
  metadata: Metadata;
  contentType: string;
  extractor: string;
  /** Where it was found, after redirects. */
  url: string;
  requestedUrl: string;
  redirected: boolean;
  /** The HTTP status. Uploaded bytes have none. */
  status?: number;
}

/** The page gave no content. `code` is the reason. */
export class PageError extends Error {
  override readonly name = 'PageError';
  readonly code: Refusal['reason'];

  constructor({ reason, message }: Refusal) {
    super(message);
    this.code = reason;
  }
}

/** Has a worker load and convert one URL, in its host's turn. */
export async function convertUrl(
  backend: Backend,
  url: string,
  given: Options,
  loading: Omit<LoadOptions, 'headers'> = {},
): Promise<PageView> {
  const options = pickOptions(backend.withDefaults(given), RECORDED_ROWS);
  if (given.waitFor && !mayRender(options)) throw new OptionError('`waitFor` is for a rendered page; add `render`');
  const { answer, ...arrival } = await backend.pages.load(url, options, { ...loading, headers: given.headers });
  if (answer.kind === 'refused') throw new PageError(answer);
  const { markdown, metadata, contentType, extractor, details } = answer;
  return {
    markdown,
    metadata,
    contentType,
    extractor,
    ...(details as PageDetails),
    ...arrival,
    requestedUrl: redactUrl(url),
  };
}

/** Converts bytes in this process. `url` says where they came from, and is never requested. */
export async function convertBytes(
  upload: { body: Body; url: string; contentType?: string },
  options: Options,
  extras: Extra[] = [],
): Promise<PageView> {
  const capture = { ...upload, status: 200, validators: {}, noindex: false, nofollow: false };
  const reading = await convert(capture, extractionSettings(options));
  if (reading.kind === 'refused') throw new PageError(reading);
  if (reading.kind !== 'content') throw new PageError({ reason: 'no-content', message: 'the page only redirects' });
  const { markdown, metadata, contentType, extractor } = reading.extraction;
  const { url } = metadata;
  return {
    markdown,
    metadata,
    contentType,
    extractor,
    ...detailsOf(reading, extras),
    url,
    requestedUrl: url,
    redirected: false,
  };
}
