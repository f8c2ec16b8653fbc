import type { VNode } from 'preact';
import { ingestCommand, serviceCommand } from '../../commands.js';
import type { Overview } from '../../overview.js';
import { Command, placeOf } from '../command.js';
import { Empty, Panel } from '../panel.js';
import { to } from '../routes.js';
import { RunCard } from '../runs/run-list.js';
import { Changes } from './changes.js';
import { Chart } from './chart.js';
import { Failures } from './failures.js';
import { Figures } from './figures.js';
import { Hosts } from './hosts.js';
import { Schedules } from './schedules.js';
import { Status } from './status.js';
import { Workers } from './workers.js';

const SHOWN_RUNS = 3;

export function LivePage({ overview }: { overview: Overview }): VNode {
  const { runs, now, documents, verdict } = overview;
  const running = runs.filter(({ state }) => state === 'running').length;
  return (
    <>
      {documents === 0 && running === 0 && !verdict.stalled && <GettingStarted overview={overview} />}
      <Status overview={overview} />
      <Figures overview={overview} />
      <Chart throughput={overview.throughput} />
      <Panel title="Runs" note={runs.length > 0 && <a href={to.runs}>All runs</a>}>
        {runs.length === 0 && <Empty>No run yet.</Empty>}
        <ul class="runs">
          {runs.slice(0, Math.max(running, SHOWN_RUNS)).map((run) => (
            <RunCard key={run.run} run={run} now={now} />
          ))}
        </ul>
      </Panel>
      <div class="row">
        <Failures run={runs.at(0)} />
        <Changes changes={overview.changes} now={now} />
      </div>
      <div class="row fours">
        <Hosts overview={overview} />
        <Workers overview={overview} />
        <Schedules overview={overview} />
      </div>
    </>
  );
}

function GettingStarted({ overview }: { overview: Overview }): VNode {
  const place = placeOf(overview);
  return (
    <Panel title="This corpus is empty">
      {overview.workers.length === 0 && <Command label="Start a worker" text={serviceCommand(place, 'worker')} />}
      <Command label="Give it some URLs" text={ingestCommand(place)} />
    </Panel>
  );
}
