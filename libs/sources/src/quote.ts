import { MAX_URL_LENGTH } from './urls/parse.js';
import { redactUrl } from './urls/redact.js';

const MAX_QUOTED = 60;

/** A user's text, short and safe for a log or a terminal. */
export function quote(text: string): string {
  const safe = forMessage(text.trim().slice(0, MAX_URL_LENGTH));
  return `"${safe.length > MAX_QUOTED ? `${safe.slice(0, MAX_QUOTED)}…` : safe}"`;
}

export function forMessage(text: string): string {
  return redactUrl(text).replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, ' ');
}
