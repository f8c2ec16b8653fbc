import { createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { type Handler, type Site, serve } from '../../../test/support/site.js';
import { collectBody, createFetcher, type Fetched, type Fetcher, type FetcherSettings } from '../src/index.js';

export async function site(handler: Handler, address?: string): Promise<Site> {
  const started = await serve(handler, address);
  onTestFinished(started.close);
  return started;
}

export function answering(status: number, headers = {}, body: string | Buffer = ''): Promise<Site> {
  return site((_, response) => response.writeHead(status, headers).end(body));
}

/** A server that writes its own bytes, for answers that node:http won't give. `count` numbers a socket's requests. */
export async function rawSite(onRequest: (socket: Socket, count: number, request: string) => void): Promise<string> {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    let count = 0;
    sockets.push(socket);
    socket.on('error', () => {}).on('data', (request) => onRequest(socket, ++count, String(request)));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${(server.address() as { port: number }).port}`;
}

export function fetcher(settings: FetcherSettings = {}): Fetcher {
  const created = createFetcher({ allowPrivate: true, env: {}, ...settings });
  onTestFinished(() => created.close());
  return created;
}

export async function textOf(body: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of body) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

/** The answer once its body has been read to the end. */
export async function whole(answer: Promise<Fetched>): Promise<Fetched> {
  const fetched = await answer;
  if (fetched.kind !== 'page') return fetched;
  return collectBody(fetched.body)
    .then(
      (body) => ({ ...fetched, body }),
      (error) => error.failure,
    )
    .finally(fetched.release);
}
