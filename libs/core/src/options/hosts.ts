import { OptionError } from './error.js';

/** A host as URLs spell it, from what people type: `Example.com`, `https://example.com/`, `bücher.example`. */
export function parseHost(typed: string): string {
  const url = URL.parse(typed.includes('://') ? typed.trim() : `https://${typed.trim()}`);
  if (!url?.host || url.pathname !== '/' || url.host.includes('*')) {
    throw new OptionError(`${JSON.stringify(typed)} is not a host; write it as example.com`);
  }
  return url.host;
}
