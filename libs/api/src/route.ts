import type { ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import type { Context, Hono } from 'hono';
import * as z from 'zod';
import { readBody } from './body.js';
import { ApiError } from './errors.js';

export const MAX_BODY_BYTES = 2 ** 20;
const JSON_TIMEOUT_MS = 60_000;

/** One operation. Its checks and its part of the OpenAPI document both come from here. */
export interface Route<Query = unknown, Body = unknown> {
  method: 'get' | 'post' | 'delete';
  /** As Hono writes it: `/api/runs/:run`. */
  path: string;
  summary: string;
  /** A parameter that is an array may be repeated. */
  query?: z.ZodType<Query> & z.ZodObject;
  /** A JSON body, or `bytes` that the handler reads itself. */
  body?: z.ZodType<Body> | 'bytes';
  maxBodyBytes?: number;
  status?: 200 | 202;
  returns: z.ZodType;
  handle(request: { query: Query; body: Body; params: Record<string, string>; context: Context }): Promise<unknown>;
}

/** Ties a handler's types to its schemas. */
export function route<Query, Body>(described: Route<Query, Body>): Route {
  return described as Route;
}

export function check<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const checked = schema.safeParse(given);
  if (checked.success) return checked.data;
  const [issue] = checked.error.issues;
  const message = issue.code === 'unrecognized_keys' ? `${issue.keys.join(', ')} is not supported here` : issue.message;
  throw new ApiError(400, 'invalid-options', issue.path.length > 0 ? `${issue.path.join('.')}: ${message}` : message);
}

function queryOf(schema: z.ZodObject, context: Context): Record<string, unknown> {
  const given = Object.entries(context.req.queries()).map(([name, values]) => {
    const field = schema.shape[name];
    const isList = (field instanceof z.ZodOptional ? field.unwrap() : field) instanceof z.ZodArray;
    return [name, isList || values.length > 1 ? values : values[0]];
  });
  return Object.fromEntries(given);
}

/** Read from Node's own request: making a web `Request` of it costs more than all the rest of a route. */
async function jsonOf(context: Context, maxBytes: number): Promise<unknown> {
  const text = await readText(readBody(context.env.incoming, { maxBytes, timeoutMs: JSON_TIMEOUT_MS }));
  try {
    return JSON.parse(text || '{}');
  } catch {
    throw new ApiError(400, 'invalid-json', 'the body is not JSON');
  }
}

/** Aborts when the caller leaves without its answer. */
export function callerSignal(context: Context): AbortSignal {
  const outgoing: ServerResponse = context.env.outgoing;
  const left = new AbortController();
  if (outgoing.closed) left.abort();
  outgoing.once('close', () => outgoing.writableEnded || left.abort());
  return left.signal;
}

export function mount(app: Hono, routes: Route[]): Hono {
  for (const { method, path, query, body, maxBodyBytes = MAX_BODY_BYTES, status = 200, handle } of routes) {
    const isJson = body !== undefined && body !== 'bytes';
    app.on(method, path, async (context) => {
      const answer = await handle({
        query: query && check(query, queryOf(query, context)),
        body: isJson ? check(body, await jsonOf(context, maxBodyBytes)) : undefined,
        params: context.req.param(),
        context,
      });
      return context.body(JSON.stringify(answer), status, { 'content-type': 'application/json' });
    });
  }
  return app;
}
