import { ExtractError, extract } from '@pagemill/extract';
import { bytesOf, type LabelledPage, loadPages } from '../pages.js';

export const FIELDS = ['title', 'author', 'date'] as const;

export type Field = (typeof FIELDS)[number];
export type Found = Partial<Record<Field, string | null>>;
/** Each field's share of labels matched, and the mean of the three. */
export type MetadataScore = Record<Field | 'mean', number>;

/** Case and punctuation aside, and dates by day. */
export function matches(field: Field, label: string, found: string | null | undefined): boolean {
  const normal = (text: string): string =>
    field === 'date' ? text.slice(0, 10) : (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
  return !!found && normal(label) === normal(found);
}

/** `found[i]` is what an extractor gave for `pages[i]`. */
export function scoreMetadata(pages: LabelledPage[], found: (Found | undefined)[]): MetadataScore {
  const [title, author, date] = FIELDS.map((field) => {
    const hits = pages.flatMap((page, index) => {
      const label = page[field];
      return label ? matches(field, label, found[index]?.[field]) : [];
    });
    return hits.filter(Boolean).length / hits.length;
  });
  return { title, author, date, mean: (title + author + date) / 3 };
}

/** A refused page scores as one with no metadata. */
export function metadataOf(page: LabelledPage): Found {
  try {
    return extract(bytesOf(page), { url: page.url }).metadata;
  } catch (error) {
    if (error instanceof ExtractError) return {};
    throw error;
  }
}

/** `tsx bench/quality/metadata.ts [title|author|date]`: the scores, and with a field, each page that it gets wrong. */
function main(shown: string | undefined): void {
  for (const set of ['multilingual', 'wcxb'] as const) {
    const pages = loadPages([set]);
    const found = pages.map(metadataOf);
    const score = scoreMetadata(pages, found);
    console.log(`${set}: ${score.mean.toFixed(3)}`);
    for (const field of FIELDS) {
      const missed = pages.flatMap((page, index) => {
        const [label, value] = [page[field], found[index][field]];
        return label && !matches(field, label, value) ? { file: page.file, label, value } : [];
      });
      const absent = missed.filter(({ value }) => !value).length;
      console.log(`  ${field}: ${score[field].toFixed(3)} (${missed.length - absent} differ, ${absent} absent)`);
      if (field === shown) for (const miss of missed) console.log(`    ${JSON.stringify(miss)}`);
    }
  }
}

if (process.argv[1] === import.meta.filename) main(process.argv[2]);
