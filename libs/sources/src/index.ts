export { mayBeList } from './list-formats.js';
export { locate } from './locate.js';
export { readSource } from './read-source.js';
export { createPathFilter, createScope, type Scope, type ScopeOptions } from './scope.js';
export {
  type OpenedSource,
  type ReadOptions,
  type SourceBatch,
  SourceError,
  type SourceErrorCode,
  type SourceProblem,
} from './source.js';
export { hostOf, normalizeUrl } from './urls/normalize.js';
export { isWebUrl, parseUrl } from './urls/parse.js';
export { redactUrl } from './urls/redact.js';
export { stripTracking } from './urls/strip-tracking.js';
