import { ApiError, callerSignal, type Route, readBody, route, shapes } from '@pagemill/api';
import { DEFAULTS, rowsFor } from '@pagemill/core';
import { EXTRAS } from '@pagemill/page';
import { type Backend, convertBytes, convertUrl } from '@pagemill/use-cases';
import pLimit from 'p-limit';
import * as z from 'zod';
import { MAX_LIST_BYTES, MAX_SOURCES, UPLOADS_AT_ONCE } from './limits.js';
import { allowed, optionsSchema, webUrl } from './remote-options.js';
import { ingestList, ingestSources, revisit } from './start-run.js';

const MAX_WAIT_SECONDS = 60;
const include = z.array(z.enum(EXTRAS)).describe('What to give beside the Markdown').optional();

const ingestBody = optionsSchema('ingest').extend({
  sources: z
    .array(webUrl)
    .min(1)
    .max(MAX_SOURCES)
    .describe('Pages, sitemaps, feeds or, with `crawl`, sites')
    .optional(),
  urls: z.array(webUrl).min(1).describe('Pages, as one source').optional(),
  list: z.string().describe('The text of a list in any format that a file may have, as one source').optional(),
});

/** In a query, extraction options are written as they would be typed: `maxInputBytes=2MiB`. */
const extractionQuery = Object.fromEntries(
  rowsFor('page')
    .filter(([, { group }]) => group === 'Extraction')
    .map(([name, { value, help }]) => [
      name,
      z
        .string()
        .describe(help)
        .transform((typed) => value.parse?.(typed))
        .optional(),
    ]),
);

/** The routes that fetch, convert or change something. */
export function workRoutes(backend: Backend): Route[] {
  const inTurn = pLimit(UPLOADS_AT_ONCE);
  return [
    route({
      method: 'post',
      path: '/api/convert',
      summary: "Fetch one URL and convert it, in its host's turn. Nothing is stored",
      body: optionsSchema('page').extend({ url: webUrl, include }),
      returns: shapes.page,
      handle: ({ body: { url, include, ...options }, context }) =>
        convertUrl(backend, url, allowed(backend, options), { extras: include, signal: callerSignal(context) }),
    }),
    route({
      method: 'post',
      path: '/api/convert/bytes',
      summary: "Convert the request's body, whose Content-Type is the page's",
      query: z.strictObject({
        ...extractionQuery,
        url: webUrl.describe('Where it came from; never requested').optional(),
        include,
      }),
      body: 'bytes',
      returns: shapes.page,
      handle({ query: { url = 'file:///upload', include, ...given }, context }) {
        const options = backend.withDefaults(allowed(backend, given));
        const { maxInputBytes: maxBytes, timeoutMs } = { ...DEFAULTS, ...options };
        // curl and its like say this of whatever they send.
        const contentType =
          context.req.header('content-type')?.replace('application/x-www-form-urlencoded', '') || undefined;
        const body = readBody(context.env.incoming, { maxBytes, timeoutMs });
        return inTurn(() => convertBytes({ body, url, contentType }, options, include));
      },
    }),
    route({
      method: 'post',
      path: '/api/runs',
      summary: 'Start an ingest of `sources`, `urls` or `list`',
      body: ingestBody,
      maxBodyBytes: MAX_LIST_BYTES,
      status: 202,
      returns: shapes.run,
      handle({ body: { sources, urls, list, ...options } }) {
        if ([sources, urls, list].filter((given) => given !== undefined).length !== 1) {
          throw new ApiError(400, 'invalid-options', 'give one of `sources`, `urls` and `list`');
        }
        return sources ? ingestSources(backend, sources, options) : ingestList(backend, urls ?? list ?? '', options);
      },
    }),
    route({
      method: 'post',
      path: '/api/refresh',
      summary: "Start a refresh, with each source's recorded options",
      body: optionsSchema('refresh'),
      status: 202,
      returns: shapes.run,
      handle: ({ body }) => revisit(backend, 'refresh', body),
    }),
    route({
      method: 'post',
      path: '/api/runs/:run/retry',
      summary: "Start a run that tries this one's failures again",
      body: optionsSchema('retry', ([name]) => name !== 'run'),
      status: 202,
      returns: shapes.run,
      async handle({ body, params }) {
        const { run } = await backend.status(params.run);
        return revisit(backend, 'retry', { ...body, run });
      },
    }),
    route({
      method: 'post',
      path: '/api/runs/:run/cancel',
      summary: "Drop a run's waiting work",
      returns: shapes.run,
      handle: ({ params }) => backend.cancel(params.run),
    }),
    route({
      method: 'get',
      path: '/api/runs/:run/wait',
      summary: 'How a run stands when it ends, or after `seconds`',
      query: z.strictObject({ seconds: z.coerce.number().min(0).max(MAX_WAIT_SECONDS).default(30) }),
      returns: shapes.run,
      handle: ({ params, query, context }) => backend.awaitEnd(params.run, query.seconds * 1000, callerSignal(context)),
    }),
  ];
}
