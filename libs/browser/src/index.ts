export { findBrowser, requireBrowser } from './chromium/find.js';
export { createRenderer } from './create-renderer.js';
export type { Rendered, Renderer, RenderRequest } from './renderer.js';
