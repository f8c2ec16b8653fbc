export { createExtractor, type Extractor } from './create-extractor.js';
export { ExtractError } from './errors.js';
export { checkSettings, extract, extractAsync } from './extract.js';
export { htmlTypeOf } from './html-type.js';
export { languageTag } from './metadata/values.js';
export { readPage } from './read-page.js';
export type { Input } from './receiver.js';
export type * from './types.js';

/** Raise it with any change that can alter a page's Markdown or metadata: the next refresh then refetches every page. */
export const EXTRACTOR_VERSION = '2';
