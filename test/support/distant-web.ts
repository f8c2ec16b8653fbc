import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { scratchFolder } from './cli.js';
import { serveDns } from './dns.js';
import type { Handler } from './site.js';
import { articles } from './watched-host.js';

export interface DistantWebOptions {
  dnsMs?: number;
  answerMs?: number;
  dnsPort?: number;
  scheme?: 'http' | 'https';
  /** Answers for the healthy hosts. */
  handler?: Handler;
}

/**
 * A `mute` host takes requests and never answers. A `drip` host has no robots.txt, and sends each page a byte at a
 * time. A `gone` name has no address, and a `dead` one gets no answer from DNS.
 */
export type HostKind = 'healthy' | 'mute' | 'drip' | 'gone' | 'dead';

export interface DistantWeb {
  /** Lets a process resolve the names and trust the certificate. */
  env: Record<string, string>;
  /** `pages` URLs on each of `hosts` hosts, host by host. */
  urls(kind: HostKind, hosts: number, pages: number): string[];
  /** How many requests for pages, robots.txt aside, each kind of host has had. */
  requests: Record<string, number>;
  close(): Promise<void>;
}

const DOMAIN = 'distant.test';

function certificate(): { key: Buffer; cert: Buffer; path: string } {
  const folder = scratchFolder();
  const [key, path] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const kind = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes'.split(' ');
  const subject = ['-subj', `/CN=${DOMAIN}`, '-addext', `subjectAltName=DNS:*.${DOMAIN}`];
  execFileSync('openssl', [...kind, '-keyout', key, '-out', path, ...subject], { stdio: 'ignore' });
  return { key: readFileSync(key), cert: readFileSync(path), path };
}

const kindOf = (host = ''): string => host.split('-')[0];

/** Any number of named hosts on one loopback server, behind slow DNS and with slow answers. */
export async function serveDistantWeb(options: DistantWebOptions = {}): Promise<DistantWeb> {
  const { dnsMs = 120, answerMs = 300, dnsPort, scheme = 'https', handler = articles } = options;
  const names = await serveDns(
    (name) => (kindOf(name) === 'dead' ? 'silence' : kindOf(name) === 'gone' ? [] : ['127.0.0.1']),
    { delayMs: dnsMs, port: dnsPort },
  );
  const requests: Record<string, number> = {};
  const answer: Handler = (request, response) => {
    const kind = kindOf(request.headers.host);
    const isPage = request.url !== '/robots.txt';
    if (isPage) requests[kind] = (requests[kind] ?? 0) + 1;
    if (kind === 'drip' && isPage) {
      const timer = setInterval(() => response.write(' '), 100);
      response.on('close', () => clearInterval(timer)).writeHead(200, { 'content-type': 'text/html' });
    } else if (kind !== 'mute') {
      setTimeout(handler, answerMs, request, response);
    }
  };
  const { path, ...tls } = certificate();
  const settings = { keepAliveTimeout: 60_000 };
  const server =
    scheme === 'https' ? createServer({ ...tls, ...settings }, answer) : createHttpServer(settings, answer);
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    env: { ...names.env, NODE_EXTRA_CA_CERTS: path },
    requests,
    urls: (kind, hosts, pages) =>
      Array.from({ length: hosts * pages }, (_, index) => {
        return `${scheme}://${kind}-${Math.floor(index / pages)}.${DOMAIN}:${port}/${index}`;
      }),
    close(): Promise<void> {
      server.close().closeAllConnections();
      return names.close();
    },
  };
}

/** Spreads `few` evenly among `many`. */
export function mixed(many: string[], few: string[]): string[] {
  const placed = (urls: string[]): [number, string][] => urls.map((url, index) => [index / urls.length, url]);
  return [...placed(many), ...placed(few)].sort(([a], [b]) => a - b).map(([, url]) => url);
}
