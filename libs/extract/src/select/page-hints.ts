import { hashOf } from '../scan/hash.js';
import type { Page } from '../scan/page.js';
import type { Arena } from './arena.js';
import { IntList } from './int-list.js';
import { listNameTokens } from './markup.js';
import { TextMeter } from './text.js';

const mask = 4095;
const contentHash = hashOf('content');
const manualGenerators =
  /antora|asciidoc|docbook|docfx|docusaurus|docutils|doxygen|gitbook|javadoc|makeinfo|mkdocs|pandoc|rustdoc|sphinx|starlight|texi|vitepress|vuepress/i;

/** What a page says it is about, outside its body: the words of its title, and signs of its type. */
export class PageHints {
  titleWords = 0;
  /** The hashes of the words before the title's first separator, where it has one. */
  leadingWords: number[] = [];
  isGeneratedManual = false;
  /** The words of its address, and the names of its `meta` tags. */
  readonly tokens: IntList;
  readonly slugWords: number;
  private readonly titleHashes = new Uint8Array(mask + 1);

  constructor(page: Page, url: string, arena: Arena) {
    this.tokens = new IntList(arena);
    const { offsets, stops, valueOffsets, valueStops } = page.columns;
    const [title] = page.landmarks.titles;
    if (title !== undefined && page.end(title) > title + 1) {
      this.titleWords = this.markTitle(page, offsets[title + 1], stops[title + 1]);
      const separator = page.latin1
        .slice(offsets[title + 1], stops[title + 1])
        .search(/ (?:[|-]|\xe2\x80[\x93\x94]|\xc2\xb7|&(?:[mn]dash|#821[12]|middot);) /);
      if (separator > 0) {
        const words = this.markTitle(page, offsets[title + 1], offsets[title + 1] + separator);
        this.leadingWords = [...this.tokens.values.subarray(0, words)];
      }
    }
    for (const meta of page.landmarks.metas) {
      const name = page.attribute(meta, 'property') ?? page.attribute(meta, 'name');
      const row = page.findAttribute(meta, contentHash);
      if (name === undefined || row < 0) continue;
      this.tokens.push(hashOf(name));
      if (name === 'og:type') this.tokens.push(hashOf(`type:${page.attribute(meta, 'content')}`));
      else if (name === 'generator')
        this.isGeneratedManual ||= manualGenerators.test(page.attribute(meta, 'content') ?? '');
      else if (name === 'og:title') this.titleWords = this.markTitle(page, valueOffsets[row], valueStops[row]);
    }
    const address = url.slice(url.indexOf('//') + 2, 300).replace(/[?#].*/, '');
    const segments = address.split('/').filter(Boolean).slice(1);
    this.slugWords = Math.max(0, ...segments.map((segment) => segment.split(/[-_]/).length));
    const first = this.tokens.length;
    listNameTokens(Buffer.from(address, 'latin1'), 0, address.length, this.tokens);
    // Set apart from the same words in class names.
    for (let at = first; at < this.tokens.length; at++) this.tokens.values[at] ^= 0x5bd1e995;
  }

  inTitle(wordHash: number): number {
    return this.titleHashes[wordHash & mask];
  }

  private markTitle(page: Page, start: number, stop: number): number {
    const { tokens } = this;
    const first = tokens.length;
    new TextMeter(tokens, 48).read(page.bytes, start, stop);
    for (let at = first; at < tokens.length; at++) this.titleHashes[tokens.values[at] & mask] = 1;
    const words = tokens.length - first;
    tokens.length = first;
    return words;
  }
}
