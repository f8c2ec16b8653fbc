import type { VNode } from 'preact';
import type { Overview } from '../../overview.js';
import { count, whole } from '../../words.js';
import { percent } from '../format.js';
import { Empty, Meter, Panel, QUEUE_AWAY } from '../panel.js';

export function Workers({ overview: { workers, queue } }: { overview: Overview }): VNode {
  return (
    <Panel title="Workers" note={workers.length > 0 && `${whole(workers.length)} live`}>
      {workers.length === 0 && <Empty>{queue ? 'No worker is running.' : QUEUE_AWAY}</Empty>}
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
