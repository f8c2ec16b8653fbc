import { once } from 'node:events';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { type Site, serve } from './site.js';

export interface S3Request {
  method: string;
  /** The object's key, after the bucket; empty for a listing. */
  key: string;
  headers: IncomingMessage['headers'];
  /** Sends it on to the real server, and its answer back. With `cut`, the answer breaks off half way. */
  pass(options?: { cut?: boolean }): Promise<void>;
  refuse(status: number, code: string, headers?: Record<string, string>): void;
  body: Buffer;
  response: ServerResponse;
}

/** Stands before a real S3 server, and lets `habit` decide each request's fate. */
export function s3Proxy(endpoint: string, habit: (request: S3Request) => unknown): Promise<Site> {
  return serve(async (incoming, response) => {
    const { method = '', url = '', headers } = incoming;
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    await habit({
      method,
      key: decodeURIComponent(url.split('?')[0].split('/').slice(2).join('/')),
      headers,
      body,
      response,
      refuse(status, code, more) {
        response.writeHead(status, { 'content-type': 'application/xml', ...more });
        response.end(`<?xml version="1.0"?><Error><Code>${code}</Code><Message>${code}</Message></Error>`);
      },
      async pass({ cut } = {}) {
        try {
          const [answer] = await once(request(endpoint + url, { method, headers, agent: false }).end(body), 'response');
          const content = await buffer(answer);
          response.writeHead(answer.statusCode, answer.headers);
          if (cut) response.write(content.subarray(0, content.length >> 1), () => response.destroy());
          else response.end(content);
        } catch {
          // MinIO hangs up on a body that it has refused.
          response.destroy();
        }
      },
    });
  });
}
