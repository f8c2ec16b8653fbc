import { unreadableType } from '@pagemill/core';
import { codingsOf, decompress, decompressionFailure } from './decompress.js';
import type { Receiver } from './exchange.js';
import { type Fetched, overLimit } from './fetched.js';
import { DEFAULT_MAX_BYTES, DEFAULT_USER_AGENT, type FetchOptions } from './options.js';
import { header, judge, type ResponseHeaders, robotsTag, validatorsOf } from './response-head.js';

/** Collects a response into a whole page. */
export function pageReceiver(url: URL, options: FetchOptions): Receiver<Fetched> {
  const { maxBytes = DEFAULT_MAX_BYTES, userAgent = DEFAULT_USER_AGENT, validators } = options;
  const chunks: Buffer[] = [];
  let size = 0;
  let headers: ResponseHeaders = {};
  return {
    head(status, received): Fetched | undefined {
      headers = received;
      if (status === 304 && (validators?.etag || validators?.lastModified)) return { kind: 'not-modified' };
      const verdict = judge(status, headers, url);
      if (verdict) return verdict;
      const type = unreadableType(header(headers, 'content-type'), url.pathname);
      if (type) return { kind: 'unsupported', message: `${type} can't be turned into Markdown` };
      return Number(headers['content-length']) > maxBytes ? overLimit(maxBytes) : undefined;
    },
    data(chunk): Fetched | undefined {
      size += chunk.length;
      chunks.push(chunk);
      return size > maxBytes ? overLimit(maxBytes) : undefined;
    },
    end(): Fetched {
      try {
        const received = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks, size);
        return {
          kind: 'page',
          body: decompress(received, codingsOf(headers), maxBytes),
          contentType: header(headers, 'content-type'),
          validators: validatorsOf(headers),
          ...robotsTag(headers, userAgent),
        };
      } catch (error) {
        return decompressionFailure(error, maxBytes);
      }
    },
  };
}
