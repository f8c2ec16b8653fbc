import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { listFile } from '../../test/support/editable-site.js';

export interface Hosts {
  urls: string[];
  /** A text file of the URLs. */
  list: string;
  close(): void;
}

/** Serves `count` URLs from `hosts` loopback addresses. URL n has gzipped body n, round and round. */
export async function serveHosts(bodies: Buffer[], count: number, hosts: number, sendsEtags = true): Promise<Hosts> {
  const servers = Array.from({ length: hosts }, (_, index) =>
    createServer(({ url = '', headers }, response) => {
      const page = /^\/page\/(\d+)$/.exec(url)?.[1];
      if (page === undefined) return response.writeHead(404).end();
      const etag = `"${page}"`;
      if (headers['if-none-match'] === etag) return response.writeHead(304).end();
      const body = bodies[Number(page) % bodies.length];
      const head = { 'content-type': 'text/html', 'content-encoding': 'gzip', 'content-length': body.length };
      return response.writeHead(200, sendsEtags ? { ...head, etag } : head).end(body);
    }).listen(0, `127.0.${1 + (index >> 7)}.${1 + (index & 127)}`),
  );
  await Promise.all(servers.map((server) => new Promise((resolve) => server.once('listening', resolve))));
  const origins = servers
    .map((server) => server.address() as AddressInfo)
    .map(({ address, port }) => `http://${address}:${port}`);
  const urls = Array.from({ length: count }, (_, index) => `${origins[index % hosts]}/page/${index}`);
  return {
    urls,
    list: listFile(urls),
    close(): void {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}

/** Loopback hosts need no pacing. Robots.txt is still fetched and obeyed. */
export const UNPACED = ['--allow-private', '--host-rate', '0', '--host-concurrency', '4'];
