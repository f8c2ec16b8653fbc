import type { ServerResponse } from 'node:http';
import { createFetcher } from '@pagemill/fetch';
import { afterAll, beforeEach } from 'vitest';
import { needChromium } from '../../../test/support/programs.js';
import { type Site, serve } from '../../../test/support/site.js';
import { createRenderer, type Rendered, type RenderRequest } from '../src/index.js';

export const PROSE = `<p>${'The miller sets the sluice each morning, by the rain of the night before. '.repeat(3)}</p>`;

type Route = string | ((response: ServerResponse) => unknown);
const TYPES = { js: 'text/javascript', css: 'text/css' };

/** One browser for a file's tests, which are skipped aloud where there is none. */
export function useRenderer() {
  const renderer = createRenderer({ browser: process.env.CHROMIUM });
  const fetcher = createFetcher({ allowPrivate: true, env: {} });
  const sites: Site[] = [];
  beforeEach((context) => void needChromium(context));
  afterAll(() => Promise.all([renderer.close(), fetcher.close(), ...sites.map((site) => site.close())]));

  async function site(routes: Record<string, Route> = {}, address?: string) {
    const served = await serve(({ url = '' }, response) => {
      const [path] = url.split('?');
      const route = routes[path];
      if (typeof route === 'function') return route(response);
      const headers = { 'content-type': TYPES[path.split('.')[1]] ?? 'text/html', 'access-control-allow-origin': '*' };
      return response.writeHead(route === undefined ? 404 : 200, headers).end(route);
    }, address);
    sites.push(served);
    return { ...served, routes, paths: () => served.requests.map(({ url }) => url) };
  }

  function render(url: string, html: string, request: Partial<RenderRequest> = {}): Promise<Rendered> {
    const shell = { url: new URL(url), body: Buffer.from(html), contentType: 'text/html; charset=utf-8' };
    return renderer.render(shell, { fetcher, session: 'one', turns: { atOnce: 6 }, timeoutMs: 60_000, ...request });
  }

  /** The HTML of a page that must render. */
  async function htmlOf(...args: Parameters<typeof render>): Promise<string> {
    const rendered = await render(...args);
    if (rendered.kind !== 'rendered') throw new Error(JSON.stringify(rendered));
    return rendered.html;
  }

  return { fetcher, site, render, htmlOf };
}
