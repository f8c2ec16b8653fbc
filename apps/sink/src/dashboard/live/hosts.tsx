import { REASONS } from '@pagemill/core';
import type { VNode } from 'preact';
import type { Overview } from '../../overview.js';
import { count, refusalIn } from '../../words.js';
import { Prose } from '../answers.js';
import { duration, milliseconds } from '../format.js';
import { Empty, Meter, Panel, QUEUE_AWAY } from '../panel.js';
import { to } from '../routes.js';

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
        {throttledHosts.length === 0 && <Empty>{queue ? 'No host is paused.' : QUEUE_AWAY}</Empty>}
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
