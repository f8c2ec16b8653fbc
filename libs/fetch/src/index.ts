export { collectBody } from './body/collect.js';
export { tryDecompress } from './body/decompress.js';
export type { Cookies } from './cookies.js';
export { createFetcher } from './create-fetcher.js';
export {
  ABORTED,
  type Body,
  type Compressed,
  type Failure,
  FetchError,
  type Fetched,
  type FetchReason,
  failure,
  type PageResponse,
  type Redirect,
  type Relayed,
  type Validators,
} from './fetched.js';
export type { Fetcher, Opened } from './fetcher.js';
export {
  type FetcherSettings,
  type FetchOptions,
  MAX_REDIRECTS,
  type OpenOptions,
} from './options.js';
export { followRedirects } from './redirects.js';
export { fetchRobots, type RobotsFile } from './robots/file.js';
export { parseRobots, type Robots } from './robots/rules.js';
export { publicUrl } from './urls.js';
