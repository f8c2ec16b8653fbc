/** Scores PDFs and DOCX files against their HTML twins: `main.ts [held-out|tuning] [KIND…] [--each]`. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { parseArgs } from 'node:util';
import { readPage } from '@pagemill/extract';
import MarkdownIt from 'markdown-it';
import { mean, wordOverlap } from '../quality/scores.js';
import { factsOf } from './facts.js';
import { textInOrder } from './order.js';
import { folderOf, KINDS, SPLITS } from './twins.js';

interface Scores {
  text: number;
  headings: number;
  cells: number;
  /** The pairs of neighbouring cells on both sides, by which `cells` is pooled. */
  pairs: number;
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { each: { type: 'boolean' } } });
const split = SPLITS.find((name) => positionals.includes(name)) ?? 'held-out';
const named = KINDS.filter((kind) => positionals.includes(kind));
const parser = new MarkdownIt({ html: true });

async function score(file: string): Promise<Scores> {
  const reading = await readPage(readFileSync(file), { url: 'https://example.com/', extractTimeoutMs: 300_000 });
  const found = factsOf(parser.render(reading.kind === 'content' ? reading.extraction.markdown : ''));
  const twin = factsOf(readFileSync(join(folderOf(split, 'html'), `${parse(file).name}.html`), 'utf8'));
  return {
    text: textInOrder(found, twin),
    headings: wordOverlap(found.headings, twin.headings).f1,
    cells: wordOverlap(found.neighbours, twin.neighbours).f1,
    pairs: found.neighbours.length + twin.neighbours.length,
  };
}

function print(label: string, { text, headings, cells, pairs }: Scores): void {
  const figures = [text, headings, cells].map((figure) => figure.toFixed(3));
  console.log(label.padEnd(32) + [...figures, String(pairs)].map((cell) => cell.padStart(10)).join(''));
}

console.log(split.padEnd(32) + ['text', 'headings', 'cells', 'pairs'].map((cell) => cell.padStart(10)).join(''));
for (const kind of named.length > 0 ? named : KINDS) {
  const all: Scores[] = [];
  for (const file of readdirSync(folderOf(split, kind))) {
    const scores = await score(join(folderOf(split, kind), file));
    if (values.each) print(`  ${file}`, scores);
    all.push(scores);
  }
  if (all.length === 0) throw new Error('There are no documents; run bench/documents/prepare.ts first');
  const meanOf = (read: (scores: Scores) => number): number => mean(all.map(read));
  print(`${kind}, ${all.length} files`, {
    text: meanOf(({ text }) => text),
    headings: meanOf(({ headings }) => headings),
    cells: meanOf(({ cells, pairs }) => cells * pairs) / meanOf(({ pairs }) => pairs),
    pairs: all.reduce((sum, { pairs }) => sum + pairs, 0),
  });
}
