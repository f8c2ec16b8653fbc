import type { Fetched, Redirect } from './fetched.js';
import type { FetchOptions, OpenOptions } from './options.js';

export interface Followed {
  /** Where the last request went, without credentials. */
  url: string;
  redirected: boolean;
  fetched: Exclude<Fetched, Redirect>;
}

export interface Opened {
  /** Where the last request went, without credentials. */
  url: string;
  contentType?: string;
  body: AsyncIterable<Uint8Array>;
}

export interface Fetcher {
  /** Makes one request, and follows no redirect. It never throws. */
  request(url: string, options?: FetchOptions): Promise<Fetched>;
  /** Follows redirects to a page, within one time-out. It never throws. */
  follow(url: string, options?: FetchOptions): Promise<Followed>;
  /** Follows redirects to a body of any type, and streams it. The call and the body throw `FetchError`. */
  open(url: string, options?: OpenOptions): Promise<Opened>;
  /** Cancels what is running, and closes every connection. */
  close(): Promise<void>;
}
