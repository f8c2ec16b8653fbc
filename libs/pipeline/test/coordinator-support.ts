import { EventEmitter } from 'node:events';
import { memoryStore, openWriter, readExclusions, type Store } from '@pagemill/corpus';
import { createMemoryQueue } from '@pagemill/queue';
import { Documents } from '../src/sink/documents.js';
import { RunCoordinator } from '../src/sink/runs/coordinator.js';
import { urlOf } from './sink-support.js';

export interface Request {
  /** By name. */
  sources?: Record<string, { options?: object; paths?: string[]; meta?: object[] }>;
  settings?: object;
}

/** What a URL answers. Without an answer it stays pending. */
export type Site = (url: string) => object | undefined;

let tickets = 0;

/** The corpus as a kill would leave it now, once the claim has lapsed. */
export async function copyOf(corpus: Store): Promise<Store> {
  const copy = memoryStore();
  for await (const key of corpus.list('')) if (!key.startsWith('claims/')) await copy.put(key, await corpus.get(key));
  return copy;
}

/** A producer's messages. */
export function messagesOf({ sources = {}, settings = {} }: Request) {
  const ticket = `run-${++tickets}`;
  const given = Object.entries(sources).map(([name, { options = {} }]) => ({ name, location: name, options }));
  const signature = JSON.stringify([given, { ...settings, deadline: undefined }]);
  const started = new Date().toISOString();
  const seeds = Object.values(sources).flatMap(({ paths, meta }, source) =>
    paths ? { source, urls: paths.map(urlOf), meta } : [],
  );
  return [
    {
      type: 'begin',
      settings: { kind: 'ingest', ticket, signature, started, sources: given, ...settings },
      secrets: {},
    },
    ...seeds.map((each, index) => ({ type: 'seeds', ticket, sent: index + 1, seeds: each })),
    { type: 'sealed', ticket, sent: seeds.length + 1 },
  ];
}

/** A sink that is turned by hand. `afterCommit` is awaited after each batch. */
export async function openSink(corpus: Store, { onFleet = true, afterCommit = async () => {} } = {}) {
  const writer = await openWriter(corpus, { patienceMs: 0 });
  const commit = writer.commit.bind(writer);
  writer.commit = () => commit().finally(afterCommit);
  const queue = createMemoryQueue();
  const jobs = [];
  queue.push = async (_, run, groups) => {
    for (const group of groups) for (const job of group.jobs) jobs.push({ run, job });
  };
  const documents = new Documents(writer, await readExclusions(corpus));
  const coordinator = new RunCoordinator(writer, documents, queue, new EventEmitter(), onFleet);
  await coordinator.open();
  // What an earlier sink had sent out is lost.
  await coordinator.accept(coordinator.summaries().map(({ run }) => ({ type: 'check', run, noticed: 'no-backlog' })));

  async function answer(site: Site) {
    while (coordinator.canDispatch) {
      await coordinator.dispatch();
      const at = new Date().toISOString();
      const results = jobs.splice(0).map((sent) => ({ ...sent, answer: site(sent.job.hop?.url ?? sent.job.url) }));
      await coordinator.accept(results.flatMap((result) => (result.answer ? { type: 'result', at, ...result } : [])));
    }
  }

  return {
    writer,
    documents,
    coordinator,
    /** Takes the runs as far as the site's answers let them go. */
    async play(messages: object[], site: Site = () => undefined) {
      await coordinator.accept(messages);
      await answer(site);
      await coordinator.watch();
      await coordinator.commit();
    },
    async close() {
      coordinator.close();
      await writer.close();
      await queue.close();
    },
  };
}
