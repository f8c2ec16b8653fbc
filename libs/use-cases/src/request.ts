import { OPTION_ROWS, OptionError, type Options, pickOptions, rowsIn } from '@pagemill/core';
import type { RunRequest } from '@pagemill/pipeline';

/** Refuses a name that no option has, so that a misspelt one is never ignored. */
export function refuseUnknown(options: object): void {
  const unknown = Object.keys(options).find((given) => !OPTION_ROWS.some(([name]) => name === given));
  if (unknown !== undefined) throw new OptionError(`there is no option named ${JSON.stringify(unknown)}`);
}

/** Sorts options by their scope into a run's request. An ingest's sources are `options.sources`. */
export function requestOf<Kind extends RunRequest['kind']>(
  kind: Kind,
  options: Options,
): Extract<RunRequest, { kind: Kind }> {
  if (kind === 'ingest' && !options.crawl && (options.depth !== undefined || options.limit !== undefined)) {
    throw new OptionError('`depth` and `limit` are for a crawl; add `crawl`');
  }
  const recorded = kind === 'remove' || kind === 'undo' ? undefined : pickOptions(options, rowsIn('source', 'host'));
  const request = { kind, ...pickOptions(options, rowsIn('request', 'run')), options: recorded };
  return request as Extract<RunRequest, { kind: Kind }>;
}
