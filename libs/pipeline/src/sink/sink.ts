import { EventEmitter } from 'node:events';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { DistrustedHosts, openWriter, type RunSummary, readExclusions, type Store } from '@pagemill/corpus';
import { type Message, type PipelineQueue, Topic } from '../messages.js';
import { announce } from '../presence.js';
import { Documents } from './documents.js';
import { BATCH_BYTES, BATCH_PAGES } from './ending/pace.js';
import type { Sink, SinkEvents } from './port.js';
import { RunCoordinator } from './runs/coordinator.js';
import { type WebhookOptions, Webhooks } from './webhooks.js';

/** A batch is committed after this long, even if it is not full. */
const BATCH_MS = 1000;
const WATCH_MS = 1000;
const READ_WAIT_MS = 200;
/** In a large run, a short nap between reads turns many small round trips into one. */
const NAP_MS = 25;
const LARGE_RUN = 500;

export interface SinkOptions extends Pick<WebhookOptions, 'allowPrivate' | 'onProblem'> {
  store: Store;
  queue: PipelineQueue;
  /** The queue outlives this process, so runs go on across a restart. Without it, stopping interrupts them. */
  resume: boolean;
  /** Take up this unfinished run alone, and leave the others as they are for the fleet's sink. */
  only?: string;
  /** How long to wait for a failing store. */
  patienceMs: number;
  /** Ends the waiting on a failing store or on another writer's claim. */
  signal?: AbortSignal;
  /** To hear of events from the very start. */
  events?: EventEmitter<SinkEvents>;
}

function sizeOf(message: Message): number {
  if (message.type === 'seeds') return message.seeds.urls.length * 200;
  return message.type === 'result' && message.answer.kind === 'page' ? message.answer.markdown.length : 0;
}

/** Takes a corpus as its one writer, and works through its inbox until it is stopped. */
export async function startSink(options: SinkOptions): Promise<Sink> {
  const { store, queue, resume, patienceMs, events = new EventEmitter<SinkEvents>() } = options;
  const impatience = new AbortController();
  options.signal?.addEventListener('abort', () => impatience.abort(), { once: true });
  let isTroubled = false;
  let isStopping = false;
  const writer = await openWriter(store, {
    patienceMs,
    signal: impatience.signal,
    onIndexing: (message) => events.emit('indexing', message),
    onTrouble(error: Error | undefined): void {
      isTroubled = error !== undefined;
      if (isTroubled && isStopping) impatience.abort();
      events.emit('trouble', error);
    },
  });
  const hurry = new AbortController();
  const signal = AbortSignal.any([hurry.signal, impatience.signal]);
  const webhooks = new Webhooks(store, { allowPrivate: options.allowPrivate, onProblem: options.onProblem, signal });
  let coordinator!: RunCoordinator;
  try {
    coordinator = new RunCoordinator(
      writer,
      new Documents(writer, await readExclusions(writer.store), await DistrustedHosts.load(writer)),
      queue,
      events,
      resume,
    );
    events.on('ended', (summary) => webhooks.ended(summary));
    await coordinator.open(options.only);
  } catch (error) {
    coordinator?.close();
    await writer.close();
    throw error;
  }
  if (resume) webhooks.catchUp();
  const withdraw = announce(queue.cache, Topic.sinks, store.location, () => true);

  async function work(): Promise<void> {
    const inbox = queue.inbox(store.location);
    let batch = { messages: 0, bytes: 0, since: 0 };
    let watched = -WATCH_MS;
    const commit = async (): Promise<void> => {
      await coordinator.commit();
      if (batch.messages > 0) await inbox.acknowledge();
      batch = { messages: 0, bytes: 0, since: 0 };
    };
    while (!isStopping) {
      const messages = await inbox.read(BATCH_PAGES - batch.messages, coordinator.canDispatch ? 0 : READ_WAIT_MS);
      await coordinator.accept(messages);
      for (const message of messages) {
        batch.messages++;
        batch.bytes += sizeOf(message);
        batch.since ||= performance.now();
      }
      await coordinator.dispatch();
      if (performance.now() - watched >= WATCH_MS) {
        await coordinator.watch();
        watched = performance.now();
      }
      const isDue =
        batch.messages >= BATCH_PAGES || batch.bytes >= BATCH_BYTES || performance.now() - batch.since >= BATCH_MS;
      if (isDue || coordinator.hasEnding) await commit();
      if (coordinator.canDispatch) await setImmediate();
      else if (!isDue && messages.length < 100 && coordinator.pending > LARGE_RUN) await sleep(NAP_MS);
    }
    if (!resume) {
      // This inbox dies with the process, so what it holds is stored now.
      for (let rest = await inbox.read(BATCH_PAGES, 0); rest.length > 0; rest = await inbox.read(BATCH_PAGES, 0)) {
        await coordinator.accept(rest);
      }
      coordinator.interrupt();
    }
    await commit();
  }

  const stopped = work()
    .catch((error: unknown) => {
      // What could not be committed was never acknowledged either, so the next sink gets it.
      if (!impatience.signal.aborted) throw error;
    })
    .finally(() => {
      withdraw();
      coordinator.close();
      // A service's next start posts what is cut short here. A command has no next start, and waits.
      if (resume) hurry.abort();
      return writer.close().finally(() => webhooks.settled());
    });

  return {
    store,
    events,
    stopped,
    runs: (): RunSummary[] => coordinator.summaries(),
    undispatched: (): number => coordinator.undispatched,
    documentCount: (): number => writer.manifest.size,
    stop(): Promise<void> {
      isStopping = true;
      if (isTroubled) impatience.abort();
      return stopped;
    },
  };
}
