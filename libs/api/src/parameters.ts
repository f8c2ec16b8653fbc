import { OptionError, values } from '@pagemill/core';
import type { Filter } from '@pagemill/corpus';
import * as z from 'zod';

const MAX_PAGE_SIZE = 1000;

export const wholeNumber = z.coerce.number().int().nonnegative();
export const limit = wholeNumber.min(1).max(MAX_PAGE_SIZE).default(100);
export const paging = { cursor: z.string().describe('The `next` of the page before').optional(), limit };

export const filtering = {
  source: z.array(z.string()).optional(),
  host: z.array(values.host.schema(z)).optional(),
  meta: z.array(z.string()).describe('KEY=VALUE').optional(),
};

export function filterOf({ source, host, meta }: { source?: string[]; host?: string[]; meta?: string[] }): Filter {
  if (!meta) return { source, host };
  const fields = new Map<string, string[]>();
  for (const pair of meta) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new OptionError('meta: give KEY=VALUE');
    fields.set(name, [...(fields.get(name) ?? []), value]);
  }
  return { source, host, meta: Object.fromEntries(fields) };
}
