import { Fragment, type VNode } from 'preact';
import { serviceCommand } from '../../commands.js';
import type { Overview, Verdict } from '../../overview.js';
import { count, whole } from '../../words.js';
import { Prose } from '../answers.js';
import { Command, placeOf } from '../command.js';
import { ago, duration, moment, percent, rate } from '../format.js';
import { to } from '../routes.js';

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

export function Figures({ overview }: { overview: Overview }): VNode {
  const { runs, queue, documents, changes } = overview;
  const running = runs.filter((run) => run.state === 'running');
  const counted = running.length > 0 ? running : runs.slice(0, 1);
  const failed = counted.reduce((sum, run) => sum + run.outcomes.failed, 0);
  const done = counted.reduce((sum, run) => sum + run.done, 0);
  const failedShare = `${((100 * failed) / done).toFixed(1)}% of ${running.length > 0 ? 'the pages so far' : 'the last run'}`;
  return (
    <dl class="figures">
      <Figure
        name="Pages a second"
        value={rate(overview.pagesPerSecond)}
        note={queue ? `${count(queue.leased, 'request')} open` : ''}
      />
      <TimeLeft running={running} now={overview.now} />
      <Figure
        name="Failed"
        value={whole(failed)}
        href={failed > 0 ? to.run((counted.find((run) => run.outcomes.failed > 0) ?? counted[0]).run) : undefined}
        note={done > 0 ? failedShare : 'no pages yet'}
      />
      <Figure
        name="Documents"
        value={whole(documents)}
        href={to.documents()}
        note={changes.length > 0 ? `last change ${ago(changes[0].at, overview.now)}` : 'in the corpus'}
      />
    </dl>
  );
}

function TimeLeft({ running, now }: { running: Overview['runs']; now: number }): VNode {
  const seconds = Math.max(...running.map((run) => run.secondsLeft ?? Number.POSITIVE_INFINITY));
  if (!Number.isFinite(seconds)) {
    return (
      <Figure
        name="Time left"
        value="–"
        note={running.length > 0 ? 'unknown until pages move' : 'nothing is running'}
      />
    );
  }
  const isSealed = running.every((run) => run.sealed);
  const note = isSealed ? `at this pace, until ${moment(now + seconds * 1000, now)}` : 'or more: URLs are still coming';
  return <Figure name="Time left" value={duration(seconds)} note={note} />;
}

function Figure({ name, value, note, href }: { name: string; value: string; note: string; href?: string }): VNode {
  return (
    <div class="figure">
      <dt>{name}</dt>
      <dd class="value">{href ? <a href={href}>{value}</a> : value}</dd>
      <dd class="note">{note}</dd>
    </div>
  );
}
