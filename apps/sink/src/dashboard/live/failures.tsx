import type { VNode } from 'preact';
import type { RunView } from '../../overview.js';
import { count, whole } from '../../words.js';
import { Prose } from '../answers.js';
import { Empty, Meter, Panel } from '../panel.js';
import { to } from '../routes.js';

/** The latest run's, in brief. It needs no request, so it outlasts the process. */
export function Failures({ run }: { run?: RunView }): VNode {
  const { failures = [], skips = {}, malformed = 0 } = run ?? {};
  const skipped = Object.entries(skips).map(([reason, amount]) => `${whole(amount)} ${reason}`);
  const hasDetails = failures.length + skipped.length + malformed > 0;
  return (
    <Panel title="Failures" note={run && hasDetails && <a href={to.run(run.run)}>Every URL, with its cure</a>}>
      {failures.length === 0 && <Empty>No page has failed.</Empty>}
      <ul class="failures">
        {failures.map(({ reason, count: amount, examples: [example] }) => (
          <li key={reason}>
            <div class="line">
              <code class="reason">{reason}</code>
              <Meter share={amount / failures[0].count} />
              <b>{whole(amount)}</b>
            </div>
            <p class="message">
              <Prose text={example.message} />
            </p>
            <p class="note">
              {example.url}
              {amount > 1 && ` and ${whole(amount - 1)} more`}
            </p>
          </li>
        ))}
      </ul>
      {skipped.length > 0 && (
        <p class="aside">
          <strong>Skipped:</strong> {skipped.join(', ')}
        </p>
      )}
      {run && run.problems.length > 0 && (
        <p class="aside">
          <strong>Sources:</strong>{' '}
          {malformed > 0 ? count(malformed, 'malformed line') : <Prose text={run.problems[0]} />}
        </p>
      )}
    </Panel>
  );
}
