export * from './anchors.js';
export * from './assets.js';
export * from './document-formats.js';
export * from './meta.js';
export type { Metadata } from './metadata.js';
export * from './options/index.js';
export * from './reasons.js';
