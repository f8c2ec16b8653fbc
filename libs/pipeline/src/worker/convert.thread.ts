export { convert as default } from './convert.js';

/** Answers once the thread has loaded the extractor. */
export function ready(): void {}
