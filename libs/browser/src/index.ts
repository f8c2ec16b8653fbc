export { findBrowser, requireBrowser } from './chromium/find.js';
export { createRenderer } from './create-renderer.js';
export type { HostTurns, Rendered, Renderer, RendererSettings, RenderRequest, Shell } from './renderer.js';
