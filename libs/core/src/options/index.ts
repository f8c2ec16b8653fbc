export * from './derived.js';
export { OptionError } from './error.js';
export { expandHeaders, type HeaderVariable, type RequestHeaders, readVariable, variableOf } from './headers.js';
export { parseHost } from './hosts.js';
export { type OptionRow, type Scope, schemaOfRows, type Use } from './row.js';
export { OPTIONS, SITE_ROWS, type SiteOptions } from './table.js';
export type { ValueKind } from './values.js';
export * as values from './values.js';
