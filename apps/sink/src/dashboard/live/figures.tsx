import type { VNode } from 'preact';
import type { Overview } from '../../overview.js';
import { count, whole } from '../../words.js';
import { ago, duration, moment, rate } from '../format.js';
import { to } from '../routes.js';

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
