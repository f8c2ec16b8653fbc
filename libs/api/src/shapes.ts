/** What the routes answer with, as far as the OpenAPI document promises it. Each may have more fields. */
import { REASONS } from '@pagemill/core';
import { OUTCOMES } from '@pagemill/corpus';
import * as z from 'zod';

const text = z.string();
const count = z.int();
const meta = z.record(text, z.array(text)).optional();
export const reason = z.enum(Object.keys(REASONS));
const metadata = z.looseObject({ url: text, title: text.optional(), author: text.optional(), date: text.optional() });

export const errorBody = z.object({ error: z.object({ code: text, message: text }) });

export const page = z.looseObject({ url: text, requestedUrl: text, redirected: z.boolean(), markdown: text, metadata });

export const run = z.looseObject({
  run: text,
  state: z.enum(['queued', 'running', 'complete', 'incomplete']),
  stopped: text.optional(),
  ok: z.boolean().optional(),
  total: count.optional(),
  ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, count.optional()])),
});

export const outcome = z.looseObject({
  url: text,
  outcome: z.enum(OUTCOMES),
  reason: reason.optional(),
  message: text.optional(),
  document: text.optional(),
});

export const outcomeGroup = z.looseObject({
  outcome: z.enum(OUTCOMES),
  reason,
  count,
  meaning: text,
  cure: text.optional(),
  hosts: z.array(z.object({ host: text, count })),
});

export const change = z.looseObject({
  seq: count,
  change: z.enum(['added', 'changed', 'removed']),
  url: text,
  run: text,
  meta,
});

export const explainedChange = change.extend({ reason: reason.optional() });

export const listedDocument = z.looseObject({ url: text, title: text.optional(), source: text, seq: count, meta });

export const document = z.looseObject({ markdown: text, metadata, hash: text, fetched: text, meta });

export const version = document.extend({ until: count });

export const changeDetail = explainedChange.extend({ before: document.optional(), after: document.optional() });

export const exported = z.looseObject({
  type: z.enum(['chunk', 'chunks', 'removed']),
  url: text,
  text: text.optional(),
});

export const paged = (item: z.ZodType): z.ZodType => z.object({ items: z.array(item), next: text.optional() });

export const fed = (item: z.ZodType): z.ZodType => z.object({ items: z.array(item), cursor: count, more: z.boolean() });
