import { OUTCOMES, RUNS_KEPT, type RunSummary, type UrlStatus } from '@pagemill/corpus';
import type { CorpusStatus } from '@pagemill/use-cases';
import { formatCount } from './figures.js';
import { describeRun, doneOf } from './summary.js';

const MAX_HOSTS_SHOWN = 10;
const MAX_PROBLEMS_SHOWN = 5;

export function formatTime(time: string): string {
  return `${time.slice(0, 19)}Z`;
}

export function describeOverview({ corpus, documents, seq, sources, runs, failuresByHost }: CorpusStatus): string[] {
  const size = [formatCount(documents, 'document'), formatCount(seq, 'change'), formatCount(sources.length, 'source')];
  const lines = [`${corpus}: ${size.join(', ')}`];
  if (runs.length === 0) return [...lines, 'No runs yet.'];
  const [latest] = runs;
  lines.push('', ...columns([['run', 'kind', 'state', 'done', ...OUTCOMES], ...runs.map(rowOf)], 3));
  lines.push(
    '',
    `Run ${latest.run}, started ${formatTime(latest.started)}${latest.schedule ? ` by the schedule ${latest.schedule}` : ''}`,
  );
  // An interrupted run has no end, and the time since would not be its duration.
  const ended = latest.ended ?? (latest.state === 'running' ? undefined : endOf(latest));
  lines.push(
    ...describeRun({ ...latest, ended }),
    ...latest.problems.slice(0, MAX_PROBLEMS_SHOWN).map((problem) => `  ${problem}`),
  );
  if (failuresByHost.length === 0) return lines;
  const rows = failuresByHost.slice(0, MAX_HOSTS_SHOWN).map(({ host, count, reasons }) => {
    const why = Object.entries(reasons).map(([reason, times]) => `${reason} ${formatCount(times)}`);
    return `  ${host}: ${formatCount(count)} (${why.join(', ')})`;
  });
  const more = failuresByHost.length - rows.length;
  return [...lines, 'Failures by host', ...rows, ...(more > 0 ? [`  and ${formatCount(more, 'more host')}`] : [])];
}

export function describeUrl({ url, document, excluded, waitingIn, lastOutcome }: UrlStatus): string[] {
  const facts: string[][] = [];
  if (document) {
    if (document.url !== url) facts.push(['leads to', document.url]);
    facts.push(['document', `${document.key}${document.hash ? '' : ' (to be written again at its next fetch)'}`]);
    facts.push(
      ['source', document.source],
      ['last change', `${document.seq}`],
      ['last answered', formatTime(document.checked)],
    );
  } else facts.push(['document', excluded ? 'none; pagemill remove keeps it out' : 'none']);
  if (waitingIn) facts.push(['waiting in', `run ${waitingIn}`]);
  if (lastOutcome) {
    const { outcome, reason, message, at, run } = lastOutcome;
    facts.push(
      ['last outcome', `${outcome}${reason ? `, ${reason}` : ''}${message ? `: ${message}` : ''}`],
      ['', `at ${formatTime(at)} in run ${run}`],
    );
  } else if (!waitingIn) facts.push(['last outcome', `none in the last ${RUNS_KEPT} runs`]);
  return [url, ...columns(facts, 2).map((line) => `  ${line}`)];
}

function endOf(run: RunSummary): string {
  return new Date(
    Date.parse(run.started) + (run.pagesPerSecond && (1000 * doneOf(run)) / run.pagesPerSecond),
  ).toISOString();
}

function rowOf(run: RunSummary): string[] {
  const done = `${formatCount(doneOf(run))}/${formatCount(run.total)}${run.sealed ? '' : '+'}`;
  return [run.run, run.kind, run.stopped ?? run.state, done, ...OUTCOMES.map((outcome) => formatCount(run[outcome]))];
}

/** The first `words` columns are set left, and the figures after them right. */
function columns(rows: string[][], words: number): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string => cell[column < words ? 'padEnd' : 'padStart'](widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
