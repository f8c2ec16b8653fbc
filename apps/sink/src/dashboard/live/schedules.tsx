import type { VNode } from 'preact';
import type { Overview } from '../../overview.js';
import { count } from '../../words.js';
import { Prose } from '../answers.js';
import { duration, moment } from '../format.js';
import { Empty, Panel, QUEUE_AWAY } from '../panel.js';
import { to } from '../routes.js';

const TROUBLES = { 'no-producer': 'no producer is running', failed: 'its last tick failed' };

export function Schedules({ overview: { schedules, queue, now } }: { overview: Overview }): VNode {
  return (
    <Panel title="Schedules">
      {schedules.length === 0 && <Empty>{queue ? 'Nothing is scheduled.' : QUEUE_AWAY}</Empty>}
      <ul class="entries">
        {schedules.map(({ name, cron, tz, next, last, lastDue, lastRun, trouble, missed }) => (
          <li key={name}>
            <div class="line">
              <span class="clip">{name}</span>
              <b>{next > now ? `in ${duration((next - now) / 1000)}` : `due ${moment(next, now)}`}</b>
            </div>
            <div class="note">
              <code>{cron}</code> · {tz}
            </div>
            <div class="note">
              {lastDue ? `last ${moment(lastDue, now)} · ` : 'has not run yet'}
              {last && (lastRun ? <a href={to.run(lastRun)}>{last}</a> : <Prose text={last} />)}
              {missed > 0 && ` · ${count(missed, 'tick')} missed`}
            </div>
            {trouble && <span class="badge failed">{TROUBLES[trouble]}</span>}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
