import { OptionError } from '@pagemill/core';
import { normalizeUrl } from './normalize.js';
import { parseUrl } from './parse.js';

/** The identity of the document that a user names. */
export function normalizeTypedUrl(typed: string): string {
  const url = parseUrl(typed);
  if (!url) throw new OptionError(`${typed} is not an http or https URL`);
  return normalizeUrl(url);
}
