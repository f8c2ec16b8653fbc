import type { FetcherSettings } from '../options.js';
import type { Network } from './connection.js';
import { ATTEMPTS_AT_ONCE } from './happy-eyeballs.js';
import { ConnectionPool } from './pool.js';
import type { NameResolver } from './resolver.js';
import { openFileLimit } from './system-config.js';

/** A host that has not been asked for this long has no more work, or too little to be worth a socket. */
const IDLE_MS = 5000;
const MAX_CONNECTIONS = 2048;
/** The rest is for the corpus's files, Redis, S3 and Node itself. */
const SOCKETS_SHARE_OF_FILES = 0.8;

const direct: Network['route'] = (connection) => connection.client(connection.origin, connection.connectDirectly);

export async function openPool(settings: FetcherSettings, resolver: NameResolver): Promise<ConnectionPool> {
  const { allowPrivate = false, env = process.env, idleMs = IDLE_MS } = settings;
  const proxied = env.http_proxy || env.HTTP_PROXY || env.https_proxy || env.HTTPS_PROXY;
  const route = proxied ? (await import('./proxy.js')).throughProxy(env) : direct;
  if (settings.shortLived) (await import('node:v8')).setFlagsFromString('--wasm-tiering-budget=2000000000');
  const room = Math.ceil((openFileLimit() * SOCKETS_SHARE_OF_FILES) / ATTEMPTS_AT_ONCE);
  const maxConnections = settings.maxConnections ?? Math.min(room, MAX_CONNECTIONS);
  return new ConnectionPool({ resolver, allowPrivate, route }, { maxConnections, idleMs });
}
