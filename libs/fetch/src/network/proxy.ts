import { isIP, isIPv4, type LookupFunction } from 'node:net';
import { type buildConnector, type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici';
import { FetchError, failure, lastingFailure } from '../fetched.js';
import { httpUrl } from '../urls.js';
import type { Connection, Network } from './connection.js';
import { proxyUnreachable } from './errors.js';
import type { NameResolver } from './resolver.js';
import { sharedSecureContext } from './tls.js';

const MISCONFIGURED = lastingFailure('proxy', 'HTTP_PROXY and HTTPS_PROXY must be http:// or https:// URLs');

/** Follows `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. The proxy itself may be at a private address. */
export function throughProxy(env: NodeJS.ProcessEnv): Network['route'] {
  const proxies = {
    httpProxy: proxyUrl(env.http_proxy || env.HTTP_PROXY),
    httpsProxy: proxyUrl(env.https_proxy || env.HTTPS_PROXY),
    noProxy: env.no_proxy || env.NO_PROXY || '',
  };
  if (![proxies.httpProxy, proxies.httpsProxy].every(isUsable)) {
    return () => ({ dispatch: (_, handler) => fail(handler, new FetchError(MISCONFIGURED)), destroy: async () => {} });
  }
  return (connection) => {
    const secureContext = sharedSecureContext();
    const options: EnvHttpProxyAgent.Options = {
      ...proxies,
      connect: connection.connectDirectly,
      factory: (origin, { connect }: { connect?: unknown }) =>
        connection.client(origin, connect as buildConnector.connector),
      requestTls: { secureContext },
      proxyTls: { secureContext, lookup: proxyLookup(connection.network.resolver) },
    };
    return connection.network.allowPrivate
      ? byName(connection, new EnvHttpProxyAgent({ ...options, proxyTunnel: false }))
      : new EnvHttpProxyAgent({
          ...options,
          clientFactory: (proxy, pool) => byAddress(connection, new Pool(proxy, pool)),
        });
  };
}

/** The proxy gets the name, which it alone may be able to resolve. What is link-local from here is still refused. */
function byName(connection: Connection, agent: Dispatcher): ReturnType<Network['route']> {
  let checked: Promise<unknown> | undefined;
  return {
    dispatch(request, handler): boolean {
      checked ??= connection.resolve().catch((error) => (isUnresolved(error) ? undefined : Promise.reject(error)));
      checked.then(() => agent.dispatch(request, handler)).catch((error) => fail(handler, error));
      return true;
    },
    destroy: () => agent.destroy(),
  };
}

/** Asks the proxy for a tunnel to the checked address. Given the name, it could resolve it to a private one. */
function byAddress(connection: Connection, pool: Pool): Dispatcher {
  const connect = pool.connect.bind(pool) as (options: object) => Promise<Dispatcher.ConnectData>;
  const { hostname } = connection.url;
  return Object.assign(pool, {
    async connect(tunnel: { path: string; headers: object }): Promise<Dispatcher.ConnectData> {
      const addresses = await connection.resolve().catch((error) => {
        if (!isUnresolved(error)) throw error;
        const message = `${hostname} does not resolve from here; set \`allowPrivate\` to let the proxy resolve it`;
        throw new FetchError(failure('dns', message, { host: 'unreachable' }));
      });
      const address = addresses.find((found) => isIPv4(found)) ?? `[${addresses[0]}]`;
      const path = address + tunnel.path.slice(tunnel.path.lastIndexOf(':'));
      const answer = await connect({ ...tunnel, path, headers: { ...tunnel.headers, host: path } });
      if (answer.statusCode !== 403) return answer;
      answer.socket.on('error', () => {}).destroy();
      const message = `the proxy refused a tunnel to ${path}; set \`allowPrivate\` to give it the name ${hostname} instead`;
      throw new FetchError(lastingFailure('proxy', message));
    },
  });
}

function proxyLookup(resolver: NameResolver): LookupFunction {
  return (host, { all }, callback) => {
    resolver.resolve(host).then(
      (found) =>
        callback(null, all ? found.map((address) => ({ address, family: isIP(address) })) : found[0], isIP(found[0])),
      () => callback(new FetchError(proxyUnreachable('its name does not resolve')), []),
    );
  };
}

function isUnresolved(error: unknown): boolean {
  return error instanceof FetchError && error.code === 'dns';
}

function fail(handler: Dispatcher.DispatchHandler, error: Error): boolean {
  handler.onResponseError?.(undefined as never, error);
  return true;
}

function proxyUrl(value = ''): string {
  return value === '' || value.includes('://') ? value : `http://${value}`;
}

/** undici's SOCKS support would go round the guard. */
function isUsable(url: string): boolean {
  return url === '' || httpUrl(url) !== undefined;
}
