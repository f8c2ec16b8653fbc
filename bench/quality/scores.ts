import { Parser } from 'htmlparser2';
import MarkdownIt from 'markdown-it';
import type { LabelledPage } from '../pages.js';

const parser = new MarkdownIt({ html: true });

/** What a reader of the Markdown sees: no addresses, no markup. */
export function textOfMarkdown(markdown: string): string {
  let text = '';
  new Parser({
    ontext: (part) => {
      text += part;
    },
  }).end(parser.render(markdown));
  return text;
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

export interface Overlap {
  precision: number;
  recall: number;
  f1: number;
}

function overlapOf(hits: number, found: number, wanted: number): Overlap {
  if (found + wanted === 0) return { precision: 1, recall: 1, f1: 1 };
  return { precision: hits / (found || 1), recall: hits / (wanted || 1), f1: (2 * hits) / (found + wanted) };
}

/** The overlap of two multisets. */
export function wordOverlap(found: string[], wanted: string[]): Overlap {
  const left = new Map<string, number>();
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
  let hits = 0;
  for (const word of found) {
    const count = left.get(word) ?? 0;
    if (count === 0) continue;
    left.set(word, count - 1);
    hits++;
  }
  return overlapOf(hits, found.length, wanted.length);
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function meanF1(overlaps: Overlap[]): number {
  return mean(overlaps.map(({ f1 }) => f1));
}

export const pageTypes: string[] = ['article', 'documentation', 'forum', 'service', 'product', 'listing', 'collection'];

/** A page is kept when it has this share of its labelled words. */
const keptRecall = 0.8;

/** Word F1 over `wcxb` and its page types, its pages kept, and snippet F1 over `multilingual`, given each page's text. */
export function scoreContent(pages: LabelledPage[], texts: string[]): Record<string, number> {
  const byType = new Map<string, Overlap[]>(pageTypes.map((type) => [type, []]));
  const labelled: (Overlap & { type?: string })[] = [];
  let hits = 0;
  let noise = 0;
  let wanted = 0;
  for (const [index, page] of pages.entries()) {
    if (page.set === 'wcxb') {
      const overlap = wordOverlap(wordsOf(texts[index]), wordsOf(page.text ?? ''));
      byType.get(page.type ?? '')?.push(overlap);
      if (page.text) labelled.push({ ...overlap, type: page.type });
      continue;
    }
    const text = collapse(texts[index]);
    const isFound = (snippet: string): boolean => text.includes(collapse(snippet));
    hits += page.with.filter(isFound).length;
    noise += page.without.filter(isFound).length;
    wanted += page.with.length;
  }
  return {
    wcxb: meanF1([...byType.values()].flat()),
    ...Object.fromEntries([...byType].map(([type, scores]) => [type, meanF1(scores)])),
    'pages kept': mean(labelled.map(({ recall }) => +(recall >= keptRecall))),
    'article precision': mean(labelled.filter(({ type }) => type === 'article').map(({ precision }) => precision)),
    multilingual: overlapOf(hits, hits + noise, wanted).f1,
  };
}
