import { isCancelRequested, type Store } from '@pagemill/corpus';
import { type Check, type PipelineQueue, Topic } from '../../messages.js';
import type { Run } from './run.js';

/** On top of the time that its presence takes to expire. */
const PRODUCER_GRACE_MS = 5000;

/** Looks for what sends no message: a deadline, a cancellation, a dead producer, jobs that the queue has lost. */
export async function watch(run: Run, store: Store, queue: PipelineQueue): Promise<void> {
  const { state, settings, lastSeen, id } = run;
  const { stamp } = run.outbox;
  if (settings.deadline && Date.now() >= Date.parse(settings.deadline)) run.on('deadline');
  if (await isCancelRequested(store, id)) run.on('cancel');
  // A long line of URLs takes a while to sort, and has no job until then.
  if (state.pending > 0 && !run.canDispatch && (await queue.backlog(id)) === 0) {
    await queue.send(store.location, { type: 'check', run: id, noticed: 'no-backlog', stamp });
  }
  for (const ticket of state.producers.reading()) {
    if (!lastSeen.has(ticket) || (await queue.cache.get(Topic.producers, ticket)))
      lastSeen.set(ticket, performance.now());
    if (performance.now() - (lastSeen.get(ticket) ?? 0) > PRODUCER_GRACE_MS) {
      await queue.send(store.location, { type: 'check', run: id, noticed: 'no-producer', ticket });
    }
  }
}

/** Acts on what `watch` noticed, now that no message can still be on its way to explain it. */
export function acceptCheck(run: Run, check: Check): void {
  const reading = run.state.producers.reading();
  if (check.noticed === 'no-backlog') {
    if (check.stamp === run.outbox.stamp || run.awaitsEarlierResults) run.redoPending();
  } else if (reading.includes(check.ticket)) {
    // A later producer reads the same sources, and makes up for a dead one.
    if (check.ticket !== run.settings.ticket) run.record({ type: 'sealed', ticket: check.ticket });
    else if (reading.length === 1 && (run.state.pending === 0 || !run.hasSecrets || run.awaitsRows))
      run.on('input-lost');
  }
}
