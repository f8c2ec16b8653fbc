import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { Redis } from 'ioredis';
import { QueueError } from '../errors.js';
import { missingRights } from './rights.js';

/** `address` is the URL without its user and password, for messages. */
export function parseRedisUrl(text: string): { url: string; address: string; tls?: ConnectionOptions } {
  const url = URL.parse(text.trim());
  if (!url || !/^rediss?:$/.test(url.protocol) || !url.hostname || !/^\/?\d*$/.test(url.pathname) || url.hash) {
    // The text is left out, since there is no telling which part of it is a password.
    throw new QueueError(
      'redis-url',
      'the Redis address must look like redis://host:6379 or rediss://user:password@host:6379/0, with any symbols in the password percent-encoded',
    );
  }
  // A percent sign that starts no escape is itself.
  url.password = url.password.replace(/%(?![\da-f]{2})/gi, '%25');
  // Hosted servers pick their certificate, or the database, by the server name, which ioredis doesn't send by itself.
  const isNamed = !isIP(url.hostname.replace(/^\[|]$/g, ''));
  const tls = url.protocol === 'rediss:' && isNamed ? { servername: url.hostname } : undefined;
  return { url: url.href, address: `${url.protocol}//${url.host}${url.pathname}`, tls };
}

/** Refuses a server that could lose jobs or can't run the scripts. It asks INFO, as hosted ones often turn CONFIG off. */
export async function checkServer(client: Redis, address: string): Promise<void> {
  const missing = await missingRights(client);
  if (missing) throw new QueueError('redis-auth', `the user of Redis at ${address} ${missing}`);
  const info = await client.info();
  const field = (name: string): string => new RegExp(`^${name}:(.*)$`, 'm').exec(info)?.[1] ?? '';
  const eviction = field('maxmemory_policy');
  if (eviction && eviction !== 'noeviction') {
    throw new QueueError(
      'redis-evicts',
      `Redis at ${address} may evict keys (maxmemory-policy ${eviction}), which would lose jobs; set maxmemory-policy to noeviction`,
    );
  }
  const unsupported = (why: string): QueueError => new QueueError('redis-unsupported', `Redis at ${address} ${why}`);
  const version = field('redis_version');
  if (version && version.localeCompare('6.2', 'en', { numeric: true }) < 0) {
    throw unsupported(`is version ${version}; pagemill needs 6.2 or later`);
  }
  if (field('cluster_enabled') === '1') throw unsupported('is a cluster; pagemill needs a single primary');
  if (field('role') === 'slave') throw unsupported('is a replica; give the address of its primary');
}

export function describeFailure(error: unknown, address: string): QueueError {
  if (error instanceof QueueError) return error;
  const { name, message, code } = error as NodeJS.ErrnoException;
  const reason = (code ?? message).split('\n')[0];
  if (/^NOAUTH/.test(message)) {
    return new QueueError('redis-auth', `Redis at ${address} needs a password; give it as redis://:PASSWORD@host`);
  }
  if (/^WRONGPASS|invalid password/.test(message)) {
    return new QueueError('redis-auth', `Redis at ${address} refused the user or password`);
  }
  if (/CERT|SIGNATURE/.test(code ?? '')) {
    const advice = 'if it is right, name its authority in NODE_EXTRA_CA_CERTS';
    return new QueueError(
      'redis-unreachable',
      `the certificate of Redis at ${address} is not trusted (${code}); ${advice}`,
    );
  }
  if (name === 'ReplyError') return new QueueError('redis-refused', `Redis at ${address} refused a command: ${reason}`);
  return new QueueError(
    'redis-unreachable',
    `cannot reach Redis at ${address} (${reason}); check that it is running there`,
  );
}
