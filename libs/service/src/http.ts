import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { hostname } from 'node:os';

export interface Address {
  /** 0 picks a free port. */
  port: number;
  /** The address to listen on; loopback by default. */
  bind?: string;
  /** Names that a browser may reach this server by, beside `localhost`, this machine's name and any IP address. */
  allowHosts?: string[];
}

/** What answers requests, such as a Hono app. */
export interface App {
  fetch(request: Request, bindings?: object): Response | Promise<Response>;
}

export interface Listening {
  url: string;
  close(): Promise<void>;
}

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};
/** Probes and scrapers on a network come under names that nobody can list beforehand. */
export const FOR_MACHINES = new Set(['/healthz', '/readyz', '/metrics']);
const CLOSE_GRACE_MS = 500;

export async function listen({ port, bind = '127.0.0.1', allowHosts = [] }: Address, app: App): Promise<Listening> {
  const { getRequestListener } = await import('@hono/node-server');
  const server = createServer();
  await once(server.listen(port, bind), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cure =
      error.code === 'EADDRINUSE' ? 'it is in use; choose another --port' : `${error.code}; check --bind and --port`;
    throw Object.assign(new Error(`cannot listen on ${bind} port ${port}: ${cure}`), { code: error.code });
  });
  const bound = server.address() as AddressInfo;
  const isOnLoopback = bound.address === '::1' || bound.address.startsWith('127.');
  const names = new Set(['localhost', hostname(), bind, ...allowHosts].map((name) => name.toLowerCase()));

  const answer = getRequestListener((request, bindings) => app.fetch(request, bindings));
  server.on('request', (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const url = URL.parse(`http://${request.headers.host}${request.url}`);
    // A web page can point its own name at this address and then read from it, but it can't hide that name.
    const isKnownName = url && (names.has(url.hostname) || isIP(url.hostname.replace(/^\[|\]$/g, '')) !== 0);
    if (isKnownName || (url && !isOnLoopback && FOR_MACHINES.has(url.pathname))) return answer(request, response);
    const message = `${url?.hostname} is not a name of this server; add it with --allow-host`;
    response
      .writeHead(403, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: { code: 'unknown-host', message } }));
  });

  return {
    url: `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close(): Promise<void> {
      const cutOff = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(cutOff);
    },
  };
}
