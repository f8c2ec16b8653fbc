import { REASONS } from '@pagemill/core';
import type { VNode } from 'preact';
import type { Overview } from '../../overview.js';
import { count, refusalIn, whole } from '../../words.js';
import { Prose } from '../answers.js';
import { duration, milliseconds, moment, percent } from '../format.js';
import { Empty, Meter, Panel } from '../panel.js';
import { to } from '../routes.js';

const UNKNOWN = 'Unknown while Redis is away.';
const TROUBLES = { 'no-producer': 'no producer is running', failed: 'its last tick failed' };

export function Hosts({ overview: { slowHosts, throttledHosts, queue, now } }: { overview: Overview }): VNode {
  return (
    <>
      <Panel title="Slowest hosts" note="mean fetch time">
        {slowHosts.length === 0 && <Empty>No request in the last ten minutes.</Empty>}
        <ul class="entries">
          {slowHosts.map(({ host, fetchMs, requests }) => (
            <li key={host} class="line" title={`${host}: ${count(requests, 'request')}`}>
              <a class="clip" href={to.documents({ host })}>
                {host}
              </a>
              <Meter share={fetchMs / Math.max(1, slowHosts[0].fetchMs)} />
              <b>{milliseconds(fetchMs)}</b>
            </li>
          ))}
        </ul>
      </Panel>
      <Panel title="Throttled hosts">
        {throttledHosts.length === 0 && <Empty>{queue ? 'No host is paused.' : UNKNOWN}</Empty>}
        <ul class="entries">
          {throttledHosts.map(({ host, until, cause, down }) => (
            <li key={host}>
              <div class="line">
                <span class="clip" title={host}>
                  {host}
                </span>
                <span class={`badge ${down ? 'failed' : 'skipped'}`}>
                  {down ? 'given up' : until > now ? `paused ${duration((until - now) / 1000)}` : 'trying again'}
                </span>
              </div>
              <Cause cause={cause} />
            </li>
          ))}
        </ul>
      </Panel>
    </>
  );
}

function Cause({ cause }: { cause: string }): VNode {
  const { reason, message } = refusalIn(cause);
  return (
    <p class="note">
      <Prose text={`${message}. ${REASONS[reason].cure ?? ''}`} />
    </p>
  );
}

export function Workers({ overview: { workers, queue } }: { overview: Overview }): VNode {
  return (
    <Panel title="Workers" note={workers.length > 0 && `${whole(workers.length)} live`}>
      {workers.length === 0 && <Empty>{queue ? 'No worker is running.' : UNKNOWN}</Empty>}
      <ul class="entries">
        {workers.map(({ id, hostname, busy, concurrency, load, pages, rssBytes }) => (
          <li key={id} title={id}>
            <div class="line">
              <span class="clip">{hostname}</span>
              <Meter share={load} />
              <b>{percent(load)}</b>
            </div>
            <div class="note">
              {busy}/{concurrency} slots · {count(pages, 'page')} · {whole(rssBytes / 1e6)} MB
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Schedules({ overview: { schedules, queue, now } }: { overview: Overview }): VNode {
  return (
    <Panel title="Schedules">
      {schedules.length === 0 && <Empty>{queue ? 'Nothing is scheduled.' : UNKNOWN}</Empty>}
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
