import type { Renderer, RendererSettings } from './renderer.js';

/** Playwright is loaded, and the browser started, by the first page. */
export function createRenderer(settings: RendererSettings = {}): Renderer {
  let loading: Promise<Renderer> | undefined;
  return {
    async render(shell, request) {
      loading ??= import('./chromium-renderer.js').then(({ ChromiumRenderer }) => new ChromiumRenderer(settings));
      return (await loading).render(shell, request);
    },
    close: async () => (await loading)?.close(),
  };
}
