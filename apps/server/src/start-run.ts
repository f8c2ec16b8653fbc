import { createHash } from 'node:crypto';
import { ApiError } from '@pagemill/api';
import type { Options } from '@pagemill/core';
import type { RunRequest } from '@pagemill/pipeline';
import { type Backend, type QueuedRun, requestOf } from '@pagemill/use-cases';
import { MAX_LIST_URLS, MAX_OPEN_RUNS } from './limits.js';
import { allowed } from './remote-options.js';

export async function startRun(backend: Backend, request: RunRequest): Promise<QueuedRun> {
  if (await backend.hasOpenRuns(MAX_OPEN_RUNS))
    throw new ApiError(429, 'too-many-runs', `${MAX_OPEN_RUNS} runs are open already`);
  return backend.start(request);
}

/** `sources` are web URLs. */
export function ingestSources(backend: Backend, sources: string[], options: Options): Promise<QueuedRun> {
  return startRun(backend, requestOf('ingest', { ...backend.withDefaults(allowed(backend, options)), sources }));
}

/** A source has one set of options, so lists with no name share a source only where their options are the same. */
export function ingestList(backend: Backend, list: string | string[], options: Options): Promise<QueuedRun> {
  if (Array.isArray(list) && list.length > MAX_LIST_URLS) {
    throw new ApiError(413, 'too-large', `a list may have ${MAX_LIST_URLS.toLocaleString('en-US')} URLs`);
  }
  const merged = backend.withDefaults(allowed(backend, options));
  const request = requestOf('ingest', { ...merged, sources: ['-'] });
  const traits = JSON.stringify([request.options, Object.keys(merged.headers ?? {})]);
  const name = merged.name ?? `list-${createHash('sha256').update(traits).digest('hex').slice(0, 8)}`;
  if (merged.prune && !merged.name) throw new ApiError(400, 'invalid-options', '`prune` needs the `name` of the list');
  const input = Array.isArray(list) ? list.map((url) => JSON.stringify({ url })).join('\n') : list;
  return startRun(backend, { ...request, name, input });
}
