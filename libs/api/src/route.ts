import type { Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import { ApiError } from './errors.js';

export const MAX_BODY_BYTES = 2 ** 20;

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

async function jsonOf(context: Context): Promise<unknown> {
  const text = await context.req.text();
  try {
    return JSON.parse(text || '{}');
  } catch {
    throw new ApiError(400, 'invalid-json', 'the body is not JSON');
  }
}

export function tooLarge(maxBytes: number): ApiError {
  return new ApiError(413, 'too-large', `the body is over the limit of ${maxBytes.toLocaleString('en-US')} bytes`);
}

export function limitBody(maxSize: number): ReturnType<typeof bodyLimit> {
  return bodyLimit({
    maxSize,
    onError(): never {
      throw tooLarge(maxSize);
    },
  });
}

export function mount(app: Hono, routes: Route[]): Hono {
  for (const { method, path, query, body, maxBodyBytes = MAX_BODY_BYTES, status = 200, handle } of routes) {
    const isJson = body !== undefined && body !== 'bytes';
    if (isJson) app.on(method, path, limitBody(maxBodyBytes));
    app.on(method, path, async (context) => {
      const answer = await handle({
        query: query && check(query, queryOf(query, context)),
        body: isJson ? check(body, await jsonOf(context)) : undefined,
        params: context.req.param(),
        context,
      });
      return context.body(JSON.stringify(answer), status, { 'content-type': 'application/json' });
    });
  }
  return app;
}
