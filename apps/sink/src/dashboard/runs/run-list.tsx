import type { RunSummary } from '@pagemill/corpus';
import type { VNode } from 'preact';
import type { Overview, RunView } from '../../overview.js';
import { viewRun } from '../../view-run.js';
import { count, whole } from '../../words.js';
import { ListEnd } from '../answers.js';
import { useList } from '../api.js';
import { ago, duration, rate } from '../format.js';
import { Panel } from '../panel.js';
import { to } from '../routes.js';

export function RunsPage({ overview: { runs, now } }: { overview: Overview }): VNode {
  const stored = useList<RunSummary>('runs');
  return (
    <Panel title="All runs" note="newest first">
      <ul class="runs">
        {stored.value?.map((summary) => (
          <RunCard key={summary.run} run={runs.find(({ run }) => run === summary.run) ?? viewRun(summary)} now={now} />
        ))}
      </ul>
      <ListEnd list={stored} empty="No run yet." />
    </Panel>
  );
}

export function RunCard({ run, now }: { run: RunView; now: number }): VNode {
  const { word, tone } = resultOf(run);
  return (
    <li class="run" data-run={run.run}>
      <div class="line">
        <span class={`badge ${tone}`}>{word}</span>
        <a class="clip" href={to.run(run.run)}>
          <strong>{run.schedule ?? run.kind}</strong> <code>{run.run}</code>
        </a>
        <span class="progress">
          {whole(run.done)} / {whole(run.total)}
          {!run.sealed && '+'}
        </span>
      </div>
      <div class="bar" aria-hidden="true">
        {Object.entries(run.outcomes).map(([outcome, amount]) => (
          <span key={outcome} class={outcome} style={{ width: `${(100 * amount) / Math.max(1, run.total)}%` }} />
        ))}
      </div>
      <div class="line wrapping">
        {Object.entries(run.outcomes)
          .filter(([, amount]) => amount > 0)
          .map(([outcome, amount]) => (
            <span key={outcome} class={`outcome ${outcome}`}>
              <b>{whole(amount)}</b> {outcome}
            </span>
          ))}
        {run.malformed > 0 && <span>{count(run.malformed, 'malformed line')}</span>}
        <span class="pace">{paceOf(run, now)}</span>
      </div>
    </li>
  );
}

function resultOf({ state, ok }: RunView): { word: string; tone: string } {
  if (state === 'running') return { word: state, tone: 'changed' };
  if (state !== 'complete') return { word: state, tone: 'skipped' };
  return ok ? { word: state, tone: 'added' } : { word: 'failed', tone: 'failed' };
}

function paceOf({ started, ended, secondsLeft, pagesPerSecond }: RunView, now: number): string {
  if (ended !== undefined) return `took ${duration((ended - started) / 1000)} · ${ago(ended, now)}`;
  return secondsLeft === undefined
    ? `began ${ago(started, now)}`
    : `${rate(pagesPerSecond)}/s · ${duration(secondsLeft)} left`;
}
