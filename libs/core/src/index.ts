export type { Metadata } from './metadata.js';
export * from './reasons.js';
