import type { Access } from '../overview.js';

/** Whoever can open the dashboard learns where Redis is, but no secret. */
export function fleetAccess(redis: string): Access {
  const { protocol, username, password, host, pathname, searchParams } = new URL(redis.trim());
  const address = `${protocol}//${username && `${username}@`}${host}${pathname}`;
  return { via: 'fleet', redis: address, hasPassword: password !== '' || searchParams.has('password') };
}
