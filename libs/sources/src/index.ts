export { mayBeList } from './list-formats.js';
export { locate } from './locate.js';
export { readSource } from './read-source.js';
export { createPathFilter, createScope, type Scope } from './scope.js';
export {
  type OpenedSource,
  SourceError,
} from './source.js';
export { hostOf, hostWithoutWww, normalizeUrl } from './urls/normalize.js';
export { isWebUrl, parseUrl } from './urls/parse.js';
export { redactUrl } from './urls/redact.js';
export { stripTracking } from './urls/strip-tracking.js';
export { normalizeTypedUrl } from './urls/typed-url.js';
