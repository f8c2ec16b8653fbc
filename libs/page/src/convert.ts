import type { ExtractionSettings } from '@pagemill/core';
import { languageTag, type Reading, readPage } from '@pagemill/extract';
import type { Redirect } from '@pagemill/fetch';
import type { Capture } from './capture.js';

/**
 * Turns a capture into a page, by the format that claims it. What is wrong with the page comes back as a value; a body
 * that fails to arrive throws its `FetchError`.
 */
export async function convert(capture: Capture, settings: ExtractionSettings): Promise<Reading> {
  const { body, url, baseUrl, contentType, contentLanguage, refresh, metadata } = capture;
  const reading = await readPage(body, { ...settings, url: baseUrl ?? url, contentType, refresh });
  if (reading.kind === 'content') {
    const language = reading.extraction.metadata.language ?? languageTag(contentLanguage);
    Object.assign(reading.extraction.metadata, language && { language }, metadata, baseUrl && { url });
  }
  reading.noindex ||= capture.noindex;
  return reading;
}

/** As search engines have it, a refresh without delay is a permanent redirect, and any other a temporary one. */
export function redirectOf({ url, seconds }: Extract<Reading, { kind: 'redirect' }>, { cookies }: Capture): Redirect {
  return { kind: 'redirect', location: url, permanent: seconds === 0, cookies };
}
