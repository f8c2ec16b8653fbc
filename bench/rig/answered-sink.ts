// Refreshes one source of a corpus through a real sink, whose jobs are all answered 304 at once: answered-sink CORPUS SOURCE
import { EventEmitter, once } from 'node:events';
import { openStore } from '@pagemill/corpus';
import { type Job, type Message, type SinkEvents, startRun, startSink } from '@pagemill/pipeline';
import { createMemoryQueue } from '@pagemill/queue';

const [to, source] = process.argv.slice(2);
const store = await openStore(to);
const queue = createMemoryQueue<Job, Message>();
const events = new EventEmitter<SinkEvents>();
const sink = await startSink({ store, queue, events, resume: false, patienceMs: 0 });
const worker = queue.work(256, async ({ run, job }) => ({
  kind: 'done',
  host: { kind: 'answered' },
  message: { type: 'result', run, job, at: new Date().toISOString(), answer: { kind: 'not-modified' } },
}));
const ended = once(events, 'ended');
await (await startRun({ kind: 'refresh', sources: [source] }, { queue, corpus: store, isEmbedded: true })).seeded;
const [summary] = await Promise.race([ended, sink.stopped.then(() => ended)]);
console.log(JSON.stringify({ ...summary, documents: sink.documentCount() }));
await worker.stop(0);
await sink.stop();
await queue.close();
