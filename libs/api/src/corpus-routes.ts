import {
  countByHost,
  type ExportRecord,
  exportRecords,
  pageOfChanges,
  pageOfDocuments,
  type Store,
} from '@pagemill/corpus';
import { openCorpus, readChangeDetail, readDocument, urlStatus } from '@pagemill/use-cases';
import * as z from 'zod';
import { filtering, filterOf, limit, paging, wholeNumber } from './parameters.js';
import { check, type Route, route } from './route.js';
import * as shapes from './shapes.js';

const byUrl = z.strictObject({ url: z.string() });
const fromCursor = { since: wholeNumber.describe('The `cursor` of the page before').default(0), limit, ...filtering };

/** The routes that read documents and the change feed. */
export function corpusRoutes(store: Store): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/documents',
      summary: 'The documents with each word of `q` in their title or URL',
      query: z.strictObject({ q: z.string().optional(), ...paging, ...filtering }),
      returns: shapes.paged(shapes.listedDocument),
      handle: ({ query }) =>
        pageOfDocuments(store, { cursor: query.cursor, limit: query.limit, ...filterOf(query), words: query.q }),
    }),
    route({
      method: 'get',
      path: '/api/hosts',
      summary: 'The hosts, with the most documents first',
      query: z.strictObject({ ...paging, cursor: wholeNumber.default(0) }),
      returns: shapes.paged(z.object({ host: z.string(), documents: z.int() })),
      async handle({ query: { cursor, limit: size } }) {
        const [hosts, end] = [await countByHost(store), cursor + size];
        return { items: hosts.slice(cursor, end), next: end < hosts.length ? `${end}` : undefined };
      },
    }),
    route({
      method: 'get',
      path: '/api/documents/read',
      summary: 'The document that a URL is, redirects to or is a copy of',
      query: byUrl,
      returns: shapes.document,
      handle: ({ query }) => readDocument(store, query.url),
    }),
    route({
      method: 'get',
      path: '/api/documents/history',
      summary: "A document's earlier versions, newest first; `until` is the change that replaced each",
      query: byUrl.extend({ cursor: wholeNumber.optional(), limit: limit.unwrap().default(10) }),
      returns: shapes.paged(shapes.version),
      async handle({ query: { url, cursor = Number.POSITIVE_INFINITY, limit: size } }) {
        const versions = await (await openCorpus(store)).versions(url);
        const older = versions.filter(({ until }) => until < cursor).reverse();
        return { items: older.slice(0, size), next: older.length > size ? `${older[size - 1].until}` : undefined };
      },
    }),
    route({
      method: 'get',
      path: '/api/documents/status',
      summary: 'What became of a URL',
      query: byUrl,
      returns: z.looseObject({ url: z.string(), excluded: z.boolean(), lastOutcome: shapes.outcome.optional() }),
      handle: ({ query }) => urlStatus(store, query.url),
    }),
    route({
      method: 'get',
      path: '/api/changes',
      summary: 'The change feed above a cursor',
      query: z.strictObject(fromCursor),
      returns: shapes.fed(shapes.change),
      handle: ({ query }) => pageOfChanges(store, { since: query.since, limit: query.limit, ...filterOf(query) }),
    }),
    route({
      method: 'get',
      path: '/api/changes/:seq',
      summary: 'One change, with the document before and after it while the history has them',
      returns: shapes.changeDetail,
      handle: ({ params }) => readChangeDetail(store, check(z.object({ seq: wholeNumber.min(1) }), params).seq),
    }),
    route({
      method: 'get',
      path: '/api/chunks',
      summary: 'The chunks of what changed above a cursor, as export gives them; `limit` counts documents',
      query: z.strictObject({
        ...fromCursor,
        chunkTokens: wholeNumber.optional(),
        chunkSize: wholeNumber.optional(),
        chunkOverlap: wholeNumber.optional(),
        links: z.stringbool().optional(),
      }),
      returns: shapes.fed(shapes.exported),
      async handle({ query: { source, host, meta, ...query } }) {
        const filter = filterOf({ source, host, meta });
        const { cursor, records } = await exportRecords(store, { ...query, ...filter, format: 'chunks' });
        const items: ExportRecord[] = [];
        for await (const record of records) if (record.type !== 'cursor') items.push(record);
        const { more } = await pageOfChanges(store, { ...filter, since: cursor, limit: 0 });
        return { items, cursor, more };
      },
    }),
  ];
}
