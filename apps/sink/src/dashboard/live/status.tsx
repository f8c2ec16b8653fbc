import { Fragment, type VNode } from 'preact';
import { serviceCommand } from '../../commands.js';
import type { Overview, Verdict } from '../../overview.js';
import { whole } from '../../words.js';
import { Prose } from '../answers.js';
import { Command, placeOf } from '../command.js';
import { percent } from '../format.js';

/** What is missing, when work has stalled at each of these. */
const SERVICES: Partial<Record<Verdict['limit'], 'sink' | 'worker' | 'producer'>> = {
  sink: 'sink',
  workers: 'worker',
  schedules: 'producer',
};

/** The verdict, beside the three stages that a page passes through. */
export function Status({ overview }: { overview: Overview }): VNode {
  const { verdict, queue, workers, storeLoad } = overview;
  const load = workers.reduce((sum, worker) => sum + worker.load / workers.length, 0);
  const working = workers.length > 0 ? `${whole(workers.length)} at ${percent(load)} CPU` : 'none';
  const stages = [
    { limit: 'hosts', name: 'Hosts', figure: queue ? `${whole(queue.waiting)} in line` : 'unknown' },
    { limit: 'workers', name: 'Workers', figure: queue ? working : 'unknown' },
    { limit: 'store', name: 'Store', figure: `${percent(storeLoad)} busy` },
  ];
  const missing = verdict.stalled && SERVICES[verdict.limit];
  const tone = verdict.limit === 'none' ? 'calm' : 'limited';
  return (
    <section class={`status ${verdict.stalled ? 'stalled' : tone}`} aria-label="Status">
      <div>
        <h2>{verdict.headline}</h2>
        <p>
          <Prose text={verdict.advice} />
        </p>
        {missing && <Command label={`Start a ${missing}`} text={serviceCommand(placeOf(overview), missing)} />}
      </div>
      <div class="stages">
        {stages.map(({ limit, name, figure }, index) => (
          <Fragment key={limit}>
            {index > 0 && <span class="arrow" />}
            <div class={limit === verdict.limit ? 'stage limiting' : 'stage'}>
              <strong>{name}</strong> {figure}
            </div>
          </Fragment>
        ))}
      </div>
    </section>
  );
}
