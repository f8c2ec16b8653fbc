import type { Relayed } from '@pagemill/fetch';
import type { Shell } from '../renderer.js';

/** As the browser takes it. */
export interface PageResponse {
  responseCode: number;
  /** Chromium refuses a status that it has no phrase for. */
  responsePhrase: string;
  responseHeaders: { name: string; value: string }[];
  /** Base64. */
  body: string;
}

/** No pop-ups, downloads, dialogs or other programs' protocols, in the page or any frame of it. */
const SANDBOX = 'sandbox allow-scripts allow-same-origin allow-forms';
/** The body comes decoded, and a frame must stay in its page's process. */
const DROPPED_HEADERS = /^(?:content-encoding|content-length|transfer-encoding|origin-agent-cluster)$/;

export function responseOf({ status, headers, body }: Pick<Relayed, 'status' | 'headers' | 'body'>): PageResponse {
  const responseHeaders = Object.entries(headers).flatMap(([name, values = []]) =>
    DROPPED_HEADERS.test(name) ? [] : [values].flat().map((value) => ({ name, value })),
  );
  const base64 = Buffer.from(body.buffer, body.byteOffset, body.length).toString('base64');
  return { responseCode: status, responsePhrase: 'Relayed', responseHeaders, body: base64 };
}

export function shellResponse({ url, body, contentType, cookies = [] }: Shell): PageResponse {
  const ownCookies = cookies.filter((cookie) => new URL(cookie.url).hostname === url.hostname).map(({ line }) => line);
  const headers = { 'content-type': contentType, 'content-security-policy': SANDBOX, 'set-cookie': ownCookies };
  return responseOf({ status: 200, headers, body });
}
