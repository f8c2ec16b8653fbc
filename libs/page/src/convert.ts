import type { ExtractionSettings } from '@pagemill/core';
import { type ForCrawlers, languageTag, type Reading, readPage } from '@pagemill/extract';
import type { Redirect } from '@pagemill/fetch';
import type { Capture } from './capture.js';

/**
 * Turns a capture into a page, by the format that claims it. What is wrong with the page comes back as a value; a body
 * that fails to arrive throws its `FetchError`. `gate` is as for `readPage`.
 */
export async function convert<Stopped extends { kind: 'stopped' } = never>(
  capture: Capture,
  settings: ExtractionSettings,
  gate?: (digest: string) => Stopped | undefined,
): Promise<Reading | (NoInfer<Stopped> & ForCrawlers)> {
  const { body, url, baseUrl, contentType, contentLanguage, refresh, metadata } = capture;
  // The digest knows only the body, so it can't speak for a loader's metadata.
  const withLanguage =
    gate && !metadata ? (digest: string) => gate(digest + (languageTag(contentLanguage) ?? '')) : undefined;
  const reading = await readPage(body, { ...settings, url: baseUrl ?? url, contentType, refresh }, withLanguage);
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
