import type { Meta } from '@pagemill/core';
import { quote } from './quote.js';
import type { SourceBatch, SourceProblem } from './source.js';
import { MAX_URL_LENGTH } from './urls/parse.js';

const BATCH_SIZE = 1000;

/** What a format's reader has found in one file, until it is taken away in batches. */
export class Findings {
  /** The children that a sitemap index names. */
  readonly sitemaps: string[] = [];
  private urls: string[] = [];
  private meta: (Meta | undefined)[] = [];
  private problems: SourceProblem[] = [];

  /** `name` is the file's, fit for a message. */
  constructor(
    readonly name: string,
    readonly metaColumns: string[] = [],
  ) {}

  add(url: string, meta?: Meta): void {
    this.urls.push(url);
    if (this.metaColumns.length > 0) this.meta.push(meta);
  }

  /** `place` is such as `line 3`. */
  notUrl(place: string, text: string, kind: SourceProblem['kind'] = 'malformed'): void {
    this.problems.push({ kind, message: `${this.name}, ${place}: ${whyNotUrl(text)}` });
  }

  malformed(place: string, why: string): void {
    this.problems.push({ kind: 'malformed', message: `${this.name}, ${place}: ${why}` });
  }

  *take(): Generator<SourceBatch> {
    const { urls, meta, problems } = this;
    this.meta = [];
    this.urls = [];
    this.problems = [];
    for (let at = 0; at < Math.max(urls.length, problems.length); at += BATCH_SIZE) {
      const part = <Item>(items: Item[]): Item[] => items.slice(at, at + BATCH_SIZE);
      yield { urls: part(urls), problems: part(problems), ...(meta.length > 0 && { meta: part(meta) }) };
    }
  }
}

function whyNotUrl(text: string): string {
  if (text.length > MAX_URL_LENGTH) return `it is longer than the ${MAX_URL_LENGTH} characters that a URL may have`;
  if (text.includes('\ufffd')) return `${quote(text)} has bytes that are not UTF-8; save the file as UTF-8`;
  if (/^\s*https?:\/\/\S+\s+\S/i.test(text))
    return `${quote(text)} has a space; write it as %20, or start a note with #`;
  return `${quote(text)} is not an http(s) URL`;
}
