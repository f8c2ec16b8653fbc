import { isReason, REASONS } from '@pagemill/core';
import { OUTCOMES, type RunSummary } from '@pagemill/corpus';
import { formatBytes, formatCount, formatDuration } from './figures.js';

const STOPPED = {
  interrupted: 'Stopped before the end; run the same command to resume.',
  cancelled: 'The run was cancelled.',
  deadline: 'The run passed its deadline; what is left leads the next refresh.',
  abandoned: 'The run was abandoned.',
};

/** A finished run in a few lines, with its failures grouped by reason. */
export function describeRun(summary: RunSummary): string[] {
  const { total, bytes, started, ended = new Date().toISOString(), failures, skips, stopped, malformed } = summary;
  const counts = OUTCOMES.filter((outcome) => summary[outcome] > 0).map(
    (each) => `${formatCount(summary[each])} ${each}`,
  );
  const pace = `${formatDuration(Date.parse(ended) - Date.parse(started))}, ${summary.pagesPerSecond} pages/s, ${formatBytes(bytes)} written`;
  const lines = [`${formatCount(total, 'URL')}: ${counts.join(', ') || 'nothing done'} (${pace})`];
  for (const [reason, { count, examples }] of Object.entries(failures).sort(([, a], [, b]) => b.count - a.count)) {
    const cure = isReason(reason) ? REASONS[reason].cure : undefined;
    lines.push(
      `  failed, ${reason}: ${formatCount(count)}`,
      ...examples.map(({ url, message }) => `    ${url}  ${message}`),
      ...(cure ? [`    ${cure.replaceAll('`', '')}`] : []),
    );
  }
  for (const [reason, count] of Object.entries(skips)) lines.push(`  skipped, ${reason}: ${formatCount(count)}`);
  if (malformed > 0) lines.push(`  ${formatCount(malformed, 'malformed line')}`);
  return stopped ? [...lines, STOPPED[stopped]] : lines;
}

export function doneOf(run: RunSummary): number {
  return OUTCOMES.reduce((sum, outcome) => sum + run[outcome], 0);
}
