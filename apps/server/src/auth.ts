import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { ApiError } from '@pagemill/api';
import { FOR_MACHINES } from '@pagemill/service';
import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';

function isSame(given: string | undefined, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(secret));
}

/**
 * Lets through the bearer of the token. `/?token=` trades it for a cookie that can only read: a browser sends a cookie
 * to every port of its host, and with requests that other sites cause.
 */
export function requireToken(token: string): MiddlewareHandler {
  const pass = createHmac('sha256', token).update('dashboard').digest('base64url');
  // Two servers on one host keep a cookie each.
  const cookie = `pagemill-${createHash('sha256').update(pass).digest('hex').slice(0, 8)}`;
  return async (context, next) => {
    const { path, method } = context.req;
    // A WebSocket can set no header of its own, and gives the token as its protocol.
    const bearer =
      /^Bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ??
      context.req.header('sec-websocket-protocol');
    if (FOR_MACHINES.has(path) || isSame(bearer, token)) return next();
    if (method === 'GET' && path === '/' && isSame(context.req.query('token'), token)) {
      setCookie(context, cookie, pass, { httpOnly: true, sameSite: 'Lax' });
      return context.redirect('/', 303);
    }
    if (method === 'GET' && isSame(getCookie(context, cookie), pass)) return next();
    throw new ApiError(401, 'no-token', 'send PAGEMILL_TOKEN as a bearer token, or open /?token= followed by it');
  };
}
