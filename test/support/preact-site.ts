import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import { type Site, serve } from './site.js';

const SHELL = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Mill Notes</title>
<link rel="stylesheet" href="/assets/style.css"><script type="module" src="/assets/app.js"></script></head>
<body><div id="app"></div></body></html>`;
const STYLE = `@font-face { font-family: Mill; src: url(/mill.woff2) } body { font-family: Mill, serif }
@media screen { .for-print { display: none } }`;

export interface PreactSite extends Site {
  /** `/`, `/about` and each note. */
  urls: string[];
  /** By path, a paragraph to add, or a status for the API to answer with. */
  edits: Map<string, string | number>;
  /** The most requests that were open at once. */
  mostAtOnce: number;
}

async function buildAssets(): Promise<Map<string, string>> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, '../fixtures/preact-site/app.jsx')],
    outdir: 'assets',
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    jsx: 'automatic',
    jsxImportSource: 'preact',
    write: false,
  });
  return new Map([['style.css', STYLE], ...outputFiles.map(({ path, text }) => [basename(path), text] as const)]);
}

/** Serves the built site as a static host would: one shell, with one ETag, for every route. */
export async function servePreactSite({ notes = 2, paragraphs = 3, latencyMs = 0 } = {}): Promise<PreactSite> {
  const assets = await buildAssets();
  const paths = Array.from({ length: notes }, (_, index) => `/notes/${index + 1}`);
  const state = { edits: new Map<string, string | number>(), mostAtOnce: 0 };
  let open = 0;

  function answer(path: string, etag?: string): [number, Record<string, string>, string?] {
    const asset = assets.get(path.replace('/assets/', ''));
    const type = path.endsWith('.css') ? 'text/css' : 'text/javascript';
    if (asset) return [200, { 'content-type': type, 'cache-control': 'max-age=3600' }, asset];
    if (path.includes('.')) return [404, {}];
    if (!path.startsWith('/api/')) {
      return etag === '"shell"' ? [304, {}] : [200, { 'content-type': 'text/html', etag: '"shell"' }, SHELL];
    }
    const route = path.slice('/api'.length);
    const edit = state.edits.get(route);
    if (typeof edit === 'number') return [edit, {}];
    const texts = Array.from(
      { length: paragraphs },
      (_, index) =>
        `On day ${index + 1} of ${route} the miller set the sluice by the rain, and the stones ran till dusk.`,
    );
    const note = {
      title: `Notes at ${route}`,
      paragraphs: texts.concat(edit ?? []),
      links: route === '/' ? paths : [],
    };
    return [200, { 'content-type': 'application/json' }, JSON.stringify(note)];
  }

  const site = await serve(async (request, response) => {
    state.mostAtOnce = Math.max(state.mostAtOnce, ++open);
    await sleep(latencyMs);
    open--;
    const [status, headers, body] = answer(request.url ?? '', request.headers['if-none-match']);
    response.writeHead(status, headers).end(body);
  });
  return Object.assign(state, site, { urls: ['/', '/about', ...paths].map((path) => site.origin + path) });
}
