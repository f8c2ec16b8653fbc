import { join } from 'node:path';
import { contentHash, formatDocument, openStore, openWriter } from '@pagemill/corpus';
import { extract } from '@pagemill/extract';
import { scratchFolder } from '../../test/support/cli.js';
import { bytesOf, loadPages } from '../pages.js';
import { runPagemill, type Usage } from '../rig/measured.js';
import { type Row, times } from './row.js';

const SMALL = 2_000;
const LARGE = 100_000;
const BATCH = 200;

function commandsFor(count: number): Record<string, string[]> {
  const discard = ['-o', '/dev/null'];
  return {
    changes: ['changes'],
    'changes, the last 100': ['changes', '--since', `${count - 100}`],
    status: ['status'],
    'status --url': ['status', '--url', 'https://site-1.example/articles/1'],
    verify: ['verify'],
    export: ['export', ...discard],
    'export, the last 100': ['export', '--since', `${count - 100}`, ...discard],
    'export of chunks': ['export', '-f', 'chunks', ...discard],
    'export of llms-full.txt': ['export', '-f', 'llms-full.txt', ...discard],
  };
}

function realDocuments(): ReturnType<typeof extract>[] {
  return loadPages().flatMap((page) => {
    try {
      return extract(bytesOf(page), { url: page.url });
    } catch {
      return [];
    }
  });
}

/** Writes real pages' Markdown, round and round, and gives the CPU time of a document in milliseconds. */
async function fill(to: string, count: number, pages: ReturnType<typeof extract>[]): Promise<number> {
  const writer = await openWriter(await openStore(to), { patienceMs: 0 });
  const checked = new Date().toISOString();
  writer.saveSource({ name: 'list', location: '-', options: {} });
  const listing = await writer.listings.open('list');
  const began = process.cpuUsage();
  for (let index = 0; index < count; index++) {
    const url = `https://site-${index % 30}.example/articles/${index}`;
    const { markdown, metadata: found } = pages[index % pages.length];
    const metadata = { ...found, url };
    const hash = contentHash(markdown, metadata);
    const text = formatDocument({ markdown, metadata, hash, fetched: checked });
    writer.put({ url, hash, text, source: 'list', checked }, 'run');
    listing.set(url, 0);
    writer.log('run', { type: 'outcome', url, outcome: 'added', at: checked });
    if ((index + 1) % BATCH === 0) await writer.commit();
  }
  await writer.close();
  const { user, system } = process.cpuUsage(began);
  return (user + system) / 1000 / count;
}

export async function measureCorpus(): Promise<Row[]> {
  const pages = realDocuments();
  const [small, large] = [join(scratchFolder(), 'small'), join(scratchFolder(), 'large')];
  const [writeSmall, writeLarge] = [await fill(small, SMALL, pages), await fill(large, LARGE, pages)];
  const rows: Row[] = [
    {
      what: 'hash and write 100,000 documents, CPU',
      pagemill: `${writeLarge.toFixed(2)} ms each`,
      against: `2,000: ${writeSmall.toFixed(2)} ms each`,
      result: times(writeLarge / writeSmall),
    },
  ];
  const describe = ({ cpuMs, peakMb }: Usage): string => `${(cpuMs / 1000).toFixed(2)} s, ${peakMb.toFixed(0)} MB`;
  for (const [name, args] of Object.entries(commandsFor(LARGE))) {
    const few = await runPagemill([...commandsFor(SMALL)[name], '--to', small]);
    const many = await runPagemill([...args, '--to', large]);
    rows.push({
      what: `${name}, CPU at 100,000 documents`,
      pagemill: describe(many),
      against: `2,000: ${describe(few)}`,
      result: times(many.cpuMs / few.cpuMs),
    });
  }
  return rows;
}
