import { type Change, dryRunStore, openStore, type RunSummary } from '@pagemill/corpus';
import { type EmbeddedOptions, type RunRequest, runEmbedded } from '@pagemill/pipeline';
import { runOnFleet } from './fleet.js';

/** Where a run happens, and how to follow it. */
export interface RunContext extends Omit<EmbeddedOptions, 'onCommit' | 'onResult'> {
  /** The corpus: a folder or `s3://bucket/prefix`. Default `./corpus`. */
  to?: string;
  /** Do the work on the fleet at this Redis URL, and wait for it. By default it is done in this process. */
  redis?: string;
  /** Fetch and compare in this process, and write nothing. */
  dryRun?: boolean;
  /** In this process, told of each change once it is durable. */
  onChange?(change: Change): void;
}

export async function run(request: RunRequest, options: RunContext): Promise<RunSummary> {
  const { to = './corpus', redis, dryRun, onChange } = options;
  if (redis && !dryRun) return runOnFleet(request, { ...options, to, redis });
  const store = await openStore(to);
  return runEmbedded(dryRun ? { ...request, webhook: undefined } : request, dryRun ? dryRunStore(store) : store, {
    ...options,
    onCommit({ changes }): void {
      for (const change of changes) onChange?.(change);
    },
  });
}
