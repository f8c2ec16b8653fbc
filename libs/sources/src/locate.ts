import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasKnownExtension } from './list-formats.js';
import { SourceError } from './source.js';
import { isWebUrl, parseUrl } from './urls/parse.js';
import { redactUrl } from './urls/redact.js';

/** A path, or a word with no dot. */
const PATH = /^[./~]|\\|^(?!localhost\b)[^./:]*(\/|$)/i;

/** What a user typed as an argument, as `-`, an `s3://` object, an absolute path or a URL. */
export function locate(typed: string): string {
  if (typed === '-' || typed.startsWith('s3://')) return typed;
  if (!isWebUrl(typed) && existsSync(typed)) return resolve(typed);
  const isFileName = PATH.test(typed) || (!typed.includes('/') && hasKnownExtension(typed));
  const url = isWebUrl(typed) || !isFileName ? parseUrl(typed) : undefined;
  if (url) return url;
  const problem = typed.includes('://') ? 'is not an http or https URL' : 'does not exist';
  throw new SourceError('missing-source', `${redactUrl(typed)} ${problem}`);
}
