export { type AddressClass, classifyAddress } from './address.js';
export { collectBody } from './body/collect.js';
export {
  type Body,
  type Failure,
  FetchError,
  type Fetched,
  type FetchReason,
  type PageResponse,
  type Validators,
} from './fetched.js';
export { createFetcher, type Fetcher, type FetcherSettings, type Followed, type Opened } from './fetcher.js';
export { type Shortcut, shortcutFor } from './github.js';
export {
  DEFAULT_MAX_BYTES,
  DEFAULT_TIMEOUT_MS,
  DEFAULT_USER_AGENT,
  type FetchOptions,
  MAX_REDIRECTS,
  MAX_WAIT_MS,
  type OpenOptions,
} from './options.js';
export { fetchRobots, type RobotsFile } from './robots-file.js';
export { parseRobots, type Robots } from './robots-rules.js';
