import type { Change, RunSummary } from '@pagemill/corpus';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview, RunView } from '../../overview.js';
import { viewRun } from '../../view-run.js';
import { count } from '../../words.js';
import { ListEnd, Pending, Prose } from '../answers.js';
import { useAnswer, useList } from '../api.js';
import { placeOf } from '../command.js';
import { ChangeRow } from '../documents/change.js';
import { moment } from '../format.js';
import { Panel } from '../panel.js';
import { Reasons } from './reasons.js';
import { RunCard } from './run-list.js';

interface RunPageProps {
  id: string;
  host?: string;
  overview: Overview;
}

/** Its lists are read again when the run ends, and until then on demand: each reading goes through the run's log. */
export function RunPage(props: RunPageProps): VNode {
  const [updates, setUpdates] = useState(0);
  const live = props.overview.runs.find(({ run }) => run === props.id);
  return (
    <Run
      key={`${live?.state === 'running'} ${updates}`}
      {...props}
      live={live}
      onUpdate={() => setUpdates(updates + 1)}
    />
  );
}

function Run({ id, host, overview, live, onUpdate }: RunPageProps & { live?: RunView; onUpdate(): void }): VNode {
  const answer = useAnswer<RunSummary | { state: 'queued' }>(`runs/${id}`);
  const stored = answer.value && answer.value.state !== 'queued' ? viewRun(answer.value) : undefined;
  const run = live ?? stored;
  if (!run) {
    return <Panel title="Run">{answer.value ? 'It waits for a sink.' : <Pending answer={answer} />}</Panel>;
  }
  const { failed, skipped } = run.outcomes;
  return (
    <>
      <Panel title="Run" note={`began ${moment(run.started, overview.now)}`}>
        <ul class="runs single">
          <RunCard run={run} now={overview.now} />
        </ul>
        {run.state === 'complete' && !run.ok && (
          <p class="aside">
            <Prose text="It reached its end, but more failed than `maxFailed` allows, or a source could not be read whole." />
          </p>
        )}
        {run.state === 'running' && (
          <p class="aside">
            The lists below stand still while you read.{' '}
            <button type="button" class="button" onClick={onUpdate}>
              Update
            </button>
          </p>
        )}
      </Panel>
      {stored && (
        <>
          {stored.problems.length > 0 && <Problems run={stored} />}
          {failed + skipped > 0 && <Reasons run={run} host={host} place={placeOf(overview)} />}
          <RunChanges run={id} />
        </>
      )}
    </>
  );
}

function Problems({ run: { problems, malformed } }: { run: RunView }): VNode {
  const first = malformed > problems.length ? `; the first ${problems.length} are listed` : '';
  return (
    <Panel title="Sources" note={malformed > 0 && count(malformed, 'malformed line') + first}>
      <ul class="rows">
        {problems.map((problem) => (
          <li key={problem} class="message">
            <Prose text={problem} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function RunChanges({ run }: { run: string }): VNode {
  const changes = useList<Change>(`runs/${run}/changes`, { limit: 50 });
  return (
    <Panel title="Changes" note={Boolean(changes.value?.length) && 'open one to see its diff'}>
      <ul class="rows">
        {changes.value?.map((change) => (
          <ChangeRow key={change.seq} change={change} />
        ))}
      </ul>
      <ListEnd list={changes} empty="This run changed nothing." />
    </Panel>
  );
}
