export type { Capture, Loaded } from './capture.js';
export { convert, redirectOf } from './convert.js';
export { type FetchedPage, type FetchPageOptions, fetchPage, fetchPageWith } from './fetch-page.js';
export { load } from './load.js';
export { isShell, type Rendering } from './loaders/browser.js';
export { shortcutFor } from './loaders/github-urls.js';
export { detailsOf, EXTRAS, type Extra, type PageDetails } from './page-details.js';
