import {
  extractionSettings,
  type NamedRow,
  OptionError,
  type Options,
  parseHost,
  pickOptions,
  type RunControls,
  rowsIn,
  type SourceOptions,
  schemaOfRows,
} from '@pagemill/core';
import { checkSettings } from '@pagemill/extract';
import * as z from 'zod';

function checker(rows: NamedRow[]): (given: unknown) => Options {
  const schema = schemaOfRows(z, rows);
  return (given) => {
    const parsed = schema.safeParse(given);
    // The round trip drops keys whose value is undefined, which would otherwise mask a wider setting.
    if (parsed.success) return JSON.parse(JSON.stringify(parsed.data));
    const [{ path, message }] = parsed.error.issues;
    throw new OptionError(`${path.length === 1 ? `\`${String(path[0])}\`` : path.join('.') || 'options'}: ${message}`);
  };
}

const CONTROL_ROWS = rowsIn('run');
const checkRecorded = checker(rowsIn('source', 'host'));
const checkRun = checker(CONTROL_ROWS);

export function checkSourceOptions(given: unknown): SourceOptions {
  const options = checkRecorded(given);
  const sites = Object.entries(options.sites ?? {});
  for (const each of [options, ...sites.map(([, site]) => site)]) checkSettings(extractionSettings(each));
  if (options.sites) options.sites = Object.fromEntries(sites.map(([host, site]) => [parseHost(host), site]));
  return options;
}

/** Picks a run's controls out of its request. */
export function checkControls(given: RunControls): RunControls {
  return checkRun(pickOptions(given, CONTROL_ROWS));
}
