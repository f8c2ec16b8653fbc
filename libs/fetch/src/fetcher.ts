import type { Failure, Fetched, Redirect, Relayed } from './fetched.js';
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

/** A request that a browser has made up. */
export interface BrowserRequest {
  method: string;
  headers: Record<string, string>;
  body?: Uint8Array;
}

export interface Fetcher {
  /** Makes one request, and follows no redirect. It never throws. */
  request(url: string, options?: FetchOptions): Promise<Fetched>;
  /** Follows redirects to a page, within one time-out. It never throws. */
  follow(url: string, options?: FetchOptions): Promise<Followed>;
  /** Follows redirects to a body of any type, and streams it. The call and the body throw `FetchError`. */
  open(url: string, options?: OpenOptions): Promise<Opened>;
  /** Makes one request on a browser's behalf, and follows no redirect. It never throws. */
  relay(url: URL, request: BrowserRequest, options: FetchOptions): Promise<Relayed | Failure>;
  /** Cancels what is running, and closes every connection. */
  close(): Promise<void>;
}
