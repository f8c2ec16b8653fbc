import { createHash } from 'node:crypto';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { MiddlewareHandler } from 'hono';

/** Both are from RFC 6455. The frame closes with code 1000, a normal end. */
const HANDSHAKE_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const CLOSE_FRAME = Uint8Array.of(0x88, 2, 0x03, 0xe8);

/**
 * The SDK's watcher opens a WebSocket where its runtime has them. It gives up on one that is refused, but polls after
 * one that is closed.
 */
export const sendWatcherToPoll: MiddlewareHandler = async ({ req, env }, next) => {
  const key = req.header('sec-websocket-key');
  if (!key) return next();
  const protocol = req.header('sec-websocket-protocol')?.split(',')[0];
  const head = [
    'HTTP/1.1 101 Switching Protocols',
    'upgrade: websocket',
    'connection: upgrade',
    `sec-websocket-accept: ${createHash('sha1').update(`${key}${HANDSHAKE_GUID}`).digest('base64')}`,
    ...(protocol ? [`sec-websocket-protocol: ${protocol}`] : []),
  ];
  env.incoming.socket.end(Buffer.concat([Buffer.from(`${head.join('\r\n')}\r\n\r\n`), CLOSE_FRAME]));
  return RESPONSE_ALREADY_SENT;
};
