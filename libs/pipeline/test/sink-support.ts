import { memoryStore, openWriter } from '@pagemill/corpus';
import { paragraph } from '../../../test/support/prose.js';
import { hashesOf } from '../src/page-hash.js';
import { Documents } from '../src/sink/documents.js';
import { finish } from '../src/sink/ending/finish.js';
import { acceptResult } from '../src/sink/outcomes/settle.js';
import { Run } from '../src/sink/runs/run.js';
import { SourceRecords } from '../src/sink/sources/source-records.js';

export const urlOf = (path: string) => new URL(path, 'https://a.example').href;

export function page(path: string, seed = path, more = '') {
  const markdown = `# Notes\n\n${paragraph(seed)}\n\n${paragraph(`${seed}.`)}${more}`;
  const metadata = { url: urlOf(path) };
  return { kind: 'page', markdown, metadata, ...hashesOf(markdown, metadata), validators: {}, recipe: 'r' };
}

export const refused = (reason: string) => ({ kind: 'refused', reason, message: reason });

/** A corpus in memory whose runs are given their answers by hand. */
export async function handFedSink(corpus = memoryStore()) {
  const writer = await openWriter(corpus, { patienceMs: 0 });
  const documents = new Documents(writer, { urls: [], hosts: [] });
  const active = new Set<Run>();
  const parts = { writer, documents, sourceRecords: new SourceRecords(writer, documents, () => active) };
  const commit = async () => void (await writer.commit());
  let runs = 0;

  function begin(paths: string[], settings = {}) {
    const sources = [{ name: 'list', location: '-', options: {} }];
    const started = new Date().toISOString();
    const run = new Run(
      `run-${++runs}`,
      { kind: 'refresh', started, sources, sinceSeq: writer.seq, ...settings },
      writer,
    );
    run.record({ type: 'found', source: 0, urls: paths.map(urlOf) });
    run.outbox.take();
    active.add(run);
    return {
      run,
      async answer(path: string, answer: object, job = {}) {
        await acceptResult(run, documents, {
          type: 'result',
          run: run.id,
          job: { url: urlOf(path), ...job },
          at: started,
          answer,
        });
        await commit();
      },
      /** Each outcome, with its reason if it has one. */
      async end() {
        active.add(run);
        await finish(run, parts, commit);
        active.delete(run);
        await commit();
        return run.markCommitted().map(({ outcome, reason }) => [outcome, reason].join(' ').trim());
      },
    };
  }

  async function store(path: string) {
    const { answer, end } = begin([path]);
    await answer(path, page(path));
    await end();
  }

  return { writer, documents, begin, store };
}
