import { listRuns, type RunSummary, readRunSummary, type Store } from '@pagemill/corpus';

export const KEPT_RUNS = 8;

/** The runs that ended last, in this process or before it. */
export class RunHistory {
  /** Newest first. */
  ended: RunSummary[] = [];
  /** When a run last completed within its `--max-failed`; 0 if none has. */
  lastSuccess = 0;
  isLoaded = false;

  record(summary: RunSummary): void {
    const others = this.ended.filter(({ run }) => run !== summary.run);
    this.ended = [summary, ...others].slice(0, KEPT_RUNS);
    if (isSuccess(summary)) this.lastSuccess = endOf(summary);
  }

  /** Reads back as far as the last success, so that a restart doesn't hide how stale the corpus is. */
  async load(store: Store, signal: AbortSignal): Promise<void> {
    for (const run of (await listRuns(store)).reverse()) {
      if (signal.aborted || (this.ended.length === KEPT_RUNS && this.lastSuccess > 0)) break;
      const summary = await readRunSummary(store, run);
      if (!summary || summary.state === 'running' || this.ended.some((known) => known.run === run)) continue;
      this.ended = [...this.ended, summary].slice(0, KEPT_RUNS);
      if (isSuccess(summary)) this.lastSuccess ||= endOf(summary);
    }
    this.isLoaded = true;
  }
}

/** Taking documents out by hand, or a run back, says nothing of whether the corpus is fresh. */
function isSuccess({ state, ok, kind }: RunSummary): boolean {
  return state === 'complete' && ok && kind !== 'remove' && kind !== 'undo';
}

function endOf({ ended, started }: RunSummary): number {
  return Date.parse(ended ?? started);
}
