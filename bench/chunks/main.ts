/** Chunks of five manuals: their sizes, their anchors, and what an index finds in them beside LangChain's. */
import { parseArgs } from 'node:util';
import { MarkdownTextSplitter } from '@langchain/textsplitters';
import { extract } from '@pagemill/extract';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { DomUtils, parseDocument } from 'htmlparser2';
import MiniSearch from 'minisearch';
import { type Chunk, splitIntoChunks } from '../../libs/corpus/src/export/chunks/index.js';
import { withoutLinks } from '../../libs/corpus/src/export/without-links.js';
import { heldOutManuals, loadManual, type Manual, tuningManuals } from '../manuals.js';
import { seededRandom } from '../train/random.js';
import { lettersOf, type Question, questionsOf } from './questions.js';

const FIVE = ['python3.11-doc', 'postgresql-doc-15', 'nodejs-doc', 'git-doc', 'apache2-doc'];
const TOP = 5;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tokens: { type: 'string', default: '512' },
    pages: { type: 'string', default: '100000' },
    questions: { type: 'string', default: '400' },
    links: { type: 'boolean', default: false },
  },
});
const size = Number(flags.tokens);
const tokensIn = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });
const langChain = new MarkdownTextSplitter({ chunkSize: size, chunkOverlap: 0, lengthFunction: tokensIn });
const share = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
const proseOf = (markdown: string): string => lettersOf(flags.links ? withoutLinks(markdown) : markdown);

interface Passage {
  url: string;
  text: string;
}

function answered(passages: Passage[], questions: Question[]): number {
  const index = new MiniSearch({ fields: ['text'] });
  index.addAll(passages.map(({ text }, id) => ({ id, text })));
  return questions.filter(({ url, query, answer }) =>
    index
      .search(query)
      .slice(0, TOP)
      .some(({ id }) => passages[id].url === url && proseOf(passages[id].text).includes(answer)),
  ).length;
}

function idsIn(html: string): Set<string> {
  const elements = DomUtils.findAll(() => true, parseDocument(html).children);
  return new Set(
    elements.flatMap(({ name, attribs }) => [attribs.id, name === 'a' ? attribs.name : '']).filter(Boolean),
  );
}

/** How many chunks are new once a paragraph is put before a random one. */
function churnOf(markdown: string, chunksOf: (markdown: string) => Chunk[], random: () => number): number[] {
  const places = [...markdown.matchAll(/(?<=\.\n\n)(?=\p{Lu})/gu)];
  if (places.length === 0) return [];
  const { index } = places[Math.floor(random() * places.length)];
  const paragraph = `${random().toString(36)} ${'is a sentence that the author has added since. '.repeat(6).trim()}\n\n`;
  const before = new Set(chunksOf(markdown).map(({ text }) => text));
  return [
    chunksOf(markdown.slice(0, index) + paragraph + markdown.slice(index)).filter(({ text }) => !before.has(text))
      .length,
  ];
}

async function measure(manual: Manual): Promise<Record<string, number>> {
  const random = seededRandom(1);
  const ours: (Passage & Chunk)[] = [];
  const theirs: Passage[] = [];
  const all: Question[] = [];
  const churn: number[] = [];
  let anchored = 0;
  for (const { url, html } of loadManual(manual, Number(flags.pages))) {
    let page: ReturnType<typeof extract>;
    try {
      page = extract(html, { url });
    } catch {
      continue;
    }
    const markdown = flags.links ? page.markdown : withoutLinks(page.markdown);
    const chunks = splitIntoChunks(markdown, { unit: 'tokens', size }, page.anchors);
    const ids = idsIn(html);
    anchored += chunks.filter(({ anchor = '' }) => ids.has(anchor) || ids.has(anchor.replaceAll('%20', ' '))).length;
    for (const chunk of chunks) ours.push({ url, ...chunk });
    for (const text of await langChain.splitText(markdown)) theirs.push({ url, text });
    const prose = proseOf(markdown);
    all.push(...questionsOf(url, html, random).filter(({ answer }) => prose.includes(answer)));
    churn.push(...churnOf(markdown, (text) => splitIntoChunks(text, { unit: 'tokens', size }), random));
  }
  const count = Math.min(all.length, Number(flags.questions));
  const questions = Array.from({ length: count }, (_, at) => all[Math.floor((at * all.length) / count)]);
  const sizes = ours.map(({ text }) => tokensIn(text));
  return {
    chunks: ours.length,
    theirChunks: theirs.length,
    over: sizes.filter((tokens) => tokens > size).length,
    small: sizes.filter((tokens) => tokens < 32).length,
    anchored,
    edits: churn.length,
    calmEdits: churn.filter((changed) => changed <= 3).length,
    questions: count,
    ours: answered(ours, questions),
    theirs: answered(theirs, questions),
  };
}

function rowOf(name: string, counts: Record<string, number>): Record<string, string | number> {
  const { chunks, theirChunks, over, small, anchored, edits, calmEdits, questions, ours, theirs } = counts;
  return {
    manual: name,
    chunks,
    over,
    'under 32': share(small, chunks),
    anchor: share(anchored, chunks),
    'edit ≤ 3 ids': share(calmEdits, edits),
    questions,
    [`recall@${TOP}`]: share(ours, questions),
    LangChain: share(theirs, questions),
    'its chunks': theirChunks,
  };
}

const total: Record<string, number> = {};
const rows = [];
for (const name of positionals.length > 0 ? positionals : FIVE) {
  const manual = [...tuningManuals, ...heldOutManuals].find(({ debianPackage }) => debianPackage === name);
  if (!manual) throw new Error(`${name} is not among the manuals of bench/manuals.ts`);
  const counts = await measure(manual);
  for (const [key, count] of Object.entries(counts)) total[key] = (total[key] ?? 0) + count;
  rows.push(rowOf(name, counts));
}
console.table([...rows, rowOf('all', total)]);
