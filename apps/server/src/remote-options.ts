/** What a caller may ask for. It is trusted less than whoever started the server. */

import { ApiError } from '@pagemill/api';
import { DEFAULTS, type NamedRow, type Options, rowsFor, schemaOfRows, type Use, variableOf } from '@pagemill/core';
import { isWebUrl } from '@pagemill/sources';
import type { Backend } from '@pagemill/use-cases';
import * as z from 'zod';
import { MAX_TIMEOUT_MS, MIN_HOST_RATE } from './limits.js';

/** A request may lower these, and never raise them. */
const CEILINGS = ['hostRate', 'hostConcurrency', 'maxInputBytes', 'maxOutputBytes', 'extractTimeoutMs'] as const;

/** They hold for single hosts or for the whole corpus, and are the operator's to set. */
const WITHHELD = ['sites', 'keepHistoryMs'];

/** Anything else could be read as a file or an `s3://` object. */
export const webUrl = z
  .string()
  .trim()
  .refine((url) => isWebUrl(url) && URL.canParse(url), 'must be an http or https URL');

type OptionsSchema = z.ZodObject<{ [Name in keyof Options]-?: z.ZodOptional<z.ZodType<NonNullable<Options[Name]>>> }>;

/** The table's options for a use, less those that are withheld and those of a process. */
export function optionsSchema(use: Use, isOffered: (row: NamedRow) => boolean = () => true): OptionsSchema {
  const rows = rowsFor(use).filter(([name, { scope }]) => scope !== 'process' && !WITHHELD.includes(name));
  return schemaOfRows(z, rows.filter(isOffered)) as unknown as OptionsSchema;
}

function refuse(message: string): never {
  throw new ApiError(400, 'not-allowed', message);
}

/** Gives the options back, unless they reach past the server's own. */
export function allowed(backend: Backend, options: Options): Options {
  const own = { ...DEFAULTS, ...backend.parts.defaults };
  for (const name of CEILINGS) {
    const [asked, most] = [options[name], own[name]].map((value) => (value === 0 ? Number.POSITIVE_INFINITY : value));
    if (asked && most && asked > most) refuse(`\`${name}\` may not go past this server's own, which is ${most}`);
  }
  const longest = Math.max(own.timeoutMs, MAX_TIMEOUT_MS);
  if ((options.timeoutMs ?? 0) > longest) refuse(`\`timeoutMs\` may not go past ${longest}`);
  if (options.hostRate && options.hostRate < Math.min(own.hostRate || MIN_HOST_RATE, MIN_HOST_RATE)) {
    refuse('a request may not slow a host below one page a minute, since others wait for it too');
  }
  if (options.ignoreRobots && !own.ignoreRobots) refuse('`ignoreRobots` is for whoever starts the server to set');
  for (const [header, value] of Object.entries(options.headers ?? {})) {
    if (variableOf(value)) refuse(`the header ${header} names an environment variable, which a request may not`);
  }
  return options;
}
