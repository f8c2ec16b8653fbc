import { values } from '@pagemill/core';
import { OUTCOMES, pageOfOutcomes, pageOfRunChanges, type RunSummary, type Store } from '@pagemill/corpus';
import { coversHost } from '@pagemill/pipeline';
import { hostOf } from '@pagemill/sources';
import { findRun, groupOutcomes, pageOfRuns, type QueuedRun, withReasons } from '@pagemill/use-cases';
import * as z from 'zod';
import { limit, paging } from './parameters.js';
import { type Route, route } from './route.js';
import * as shapes from './shapes.js';

/** The routes that read runs. `status` knows of those under way sooner than the store does. */
export function runRoutes(
  store: Store,
  status: (run: string) => Promise<RunSummary | QueuedRun> = (run) => findRun(store, run),
): Route[] {
  const known = async ({ run }: Record<string, string>): Promise<string> => (await status(run)).run;
  return [
    route({
      method: 'get',
      path: '/api/runs',
      summary: 'The runs, newest first',
      query: z.strictObject({ ...paging, limit: limit.unwrap().default(20) }),
      returns: shapes.paged(shapes.run),
      handle: ({ query }) => pageOfRuns(store, query),
    }),
    route({
      method: 'get',
      path: '/api/runs/:run',
      summary: 'How a run stands',
      returns: shapes.run,
      handle: ({ params }) => status(params.run),
    }),
    route({
      method: 'get',
      path: '/api/runs/:run/reasons',
      summary: "A run's failed, skipped and removed URLs, counted by reason and by host, with each reason's cure",
      returns: shapes.paged(shapes.outcomeGroup),
      handle: async ({ params }) => ({ items: await groupOutcomes(store, await known(params)) }),
    }),
    route({
      method: 'get',
      path: '/api/runs/:run/outcomes',
      summary: 'What became of each URL of a run',
      query: z.strictObject({
        ...paging,
        outcome: z.enum(OUTCOMES).optional(),
        reason: shapes.reason.optional(),
        host: values.host.schema(z).optional(),
      }),
      returns: shapes.paged(shapes.outcome),
      handle: async ({ params, query: { outcome, reason, host, ...page } }) =>
        pageOfOutcomes(
          store,
          await known(params),
          page,
          (record) =>
            (!outcome || record.outcome === outcome) &&
            (!reason || record.reason === reason) &&
            (!host || coversHost(host, hostOf(record.url))),
        ),
    }),
    route({
      method: 'get',
      path: '/api/runs/:run/changes',
      summary: "A run's changes to the corpus, each removal with its reason",
      query: z.strictObject(paging),
      returns: shapes.paged(shapes.explainedChange),
      async handle({ params, query }) {
        const { items, next } = await pageOfRunChanges(store, await known(params), query);
        return { items: await withReasons(store, params.run, items), next };
      },
    }),
  ];
}
