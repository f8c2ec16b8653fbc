import type { Problem, Store, Verification } from '@pagemill/corpus';
import type { List } from '@pagemill/tables';
import { formatCount } from './figures.js';

const MAX_PROBLEMS_SHOWN = 50;

export function describeProblems(problems: List<Problem>): string[] {
  const lines = [...problems.slice(0, MAX_PROBLEMS_SHOWN)].map(
    ({ key, fault, url }) => `${key} ${fault}${url ? ` (${url})` : ''}`,
  );
  const more = problems.length - lines.length;
  return more > 0 ? [...lines, `and ${formatCount(more)} more; --json lists them all`] : lines;
}

function hasDamagedDocument(problems: Iterable<Problem>): boolean {
  for (const { kind } of problems) if (kind === 'document') return true;
  return false;
}

export function describeVerdict(
  { location }: Store,
  { ok, documents, seq, problems, unfinishedBatch }: Verification<List<Problem>>,
  wasRepaired: boolean,
): string[] {
  const notes = unfinishedBatch ? ['A batch is being written, or waits for the next run to finish it.'] : [];
  if (ok)
    return [...notes, `${location} is sound: ${formatCount(documents, 'document')}, ${formatCount(seq, 'change')}.`];
  if (!wasRepaired) notes.push('pagemill verify --repair mends this.');
  else if (hasDamagedDocument(problems)) notes.push('The next refresh tries these documents again.');
  else notes.push('Correct or delete these files by hand.');
  return [`${location} is damaged: ${formatCount(problems.length, 'problem')}.`, ...notes];
}
