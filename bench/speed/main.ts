// The speed table: npm run bench [-- extract ingest one-page cores refresh fleet s3 render auto api enqueue scale corpus ten-million]
import { cpus } from 'node:os';
import { cleanUp } from '../../test/support/cli.js';
import { measureApi } from './api.js';
import { measureCorpus } from './corpus.js';
import { measureEnqueue } from './enqueue.js';
import { measureExtract } from './extract.js';
import { measureAuto, measureCores, measureFleet, measureIngest, measureRefresh, measureS3 } from './ingest.js';
import { measureOnePage } from './one-page.js';
import { measureRender } from './render.js';
import { type Row, times } from './row.js';
import { measureScale, measureTenMillion } from './scale.js';

const BENCHMARKS: Record<string, () => Promise<Row[]>> = {
  extract: async () =>
    (await measureExtract()).map(({ set, pagemill, firecrawl, tokenizer, ratio }) => ({
      what: `extract, CPU, ${set}`,
      pagemill: `${pagemill.toFixed(2)} ms a page`,
      against: `Firecrawl's extractor: ${firecrawl.toFixed(2)} ms; bare tokenizer: ${tokenizer.toFixed(2)} ms`,
      result: times(ratio),
    })),
  ingest: measureIngest,
  'one-page': measureOnePage,
  cores: measureCores,
  refresh: measureRefresh,
  fleet: measureFleet,
  s3: measureS3,
  render: measureRender,
  auto: measureAuto,
  api: measureApi,
  enqueue: measureEnqueue,
  scale: measureScale,
  corpus: measureCorpus,
  'ten-million': () => measureTenMillion(),
};

// The largest needs 30 GB of disk, so it runs only by name.
const usual = Object.keys(BENCHMARKS).filter((name) => name !== 'ten-million');
const names = process.argv.length > 2 ? process.argv.slice(2) : usual;
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) throw new Error(`There is no benchmark ${unknown}; choose from ${Object.keys(BENCHMARKS).join(', ')}`);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log('| what | pagemill | against | result |\n|---|---|---|---|');
for (const name of names) {
  for (const row of await BENCHMARKS[name]().finally(cleanUp)) console.log(`| ${Object.values(row).join(' | ')} |`);
}
