import type { RunSummary } from '@pagemill/corpus';
import type { RunView } from './overview.js';

/** The dashboard calls it too, for the runs that it reads from the API. */
export function viewRun(summary: RunSummary, pagesPerSecond = summary.pagesPerSecond): RunView {
  const { run, kind, schedule, ok, total, sealed, skips, problems } = summary;
  const { added, changed, unchanged, removed, skipped, failed } = summary;
  const outcomes = { added, changed, unchanged, removed, skipped, failed };
  const done = Object.values(outcomes).reduce((sum, amount) => sum + amount);
  return {
    ...{ run, kind, schedule, ok, total, sealed, skips, problems, outcomes, done, pagesPerSecond },
    state: summary.stopped ?? summary.state,
    started: Date.parse(summary.started),
    ended: summary.ended === undefined ? undefined : Date.parse(summary.ended),
    secondsLeft: summary.state === 'running' && pagesPerSecond > 0 ? (total - done) / pagesPerSecond : undefined,
    failures: Object.entries(summary.failures)
      .map(([reason, failure]) => ({ reason, ...failure }))
      .sort((a, b) => b.count - a.count),
    malformed: summary.malformed ?? 0,
  };
}
