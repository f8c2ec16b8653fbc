import { hostOf } from '@pagemill/sources';
import { coversHost } from '../../options.js';
import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';
import { countBy } from './counting.js';

/** How many documents a loss is measured against. */
export interface Sizes {
  corpus: number;
  ofHost(host: string): number;
}

/** Where a deadline cut the run short, the pages that it never reached say nothing in a host's favour. */
export function sizesReached(run: Run, documents: Documents): Sizes {
  let corpus = documents.size;
  function* unreachedHosts(): Iterable<string> {
    for (const url of run.state.pendingUrls()) {
      if (!documents.get(url)) continue;
      corpus--;
      yield hostOf(url);
    }
  }
  const unreached = countBy(unreachedHosts());
  return { corpus, ofHost: (host) => documents.countOnHost(host) - (unreached.get(host) ?? 0) };
}

/** Whether the user has vouched for a host, by name or with `*`. */
export function isConfirmed(names: readonly string[] | undefined, host: string): boolean {
  return names?.some((name) => name === '*' || coversHost(name, host)) ?? false;
}
