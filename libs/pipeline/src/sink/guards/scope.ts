import { hostOf } from '@pagemill/sources';
import { yielding } from '@pagemill/tables';
import { coversHost } from '../../options.js';
import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';

/** How many documents a loss is measured against. */
export interface Sizes {
  corpus: number;
  ofHost(host: string): number;
}

/** Where a deadline cut the run short, the pages that it never reached say nothing in a host's favour. */
export async function sizesReached(run: Run, documents: Documents): Promise<Sizes> {
  let corpus = documents.size;
  const unreached = run.scratch.counts();
  for await (const url of yielding(run.state.pendingUrls())) {
    if (!documents.get(url)) continue;
    corpus--;
    unreached.add(hostOf(url));
  }
  return { corpus, ofHost: (host) => documents.countOnHost(host) - unreached.of(host) };
}

/** Whether the user has vouched for a host, by name or with `*`. */
export function isConfirmed(names: readonly string[] | undefined, host: string): boolean {
  return names?.some((name) => name === '*' || coversHost(name, host)) ?? false;
}
