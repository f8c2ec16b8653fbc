import { hashBytes, hashOf } from '../scan/hash.js';
import type { Page } from '../scan/page.js';
import type { Arena } from './arena.js';
import { IntList } from './int-list.js';
import { listNameTokens } from './markup.js';
import { sampledWords, TextMeter } from './text.js';

const mask = 2047;
/** A word's marks. They lie in separate bytes, so that one sum over a block's words counts both. */
export enum Mark {
  Title = 1,
  Description = 1 << 8,
}
const nameHash = hashOf('name');
const propertyHash = hashOf('property');
const [typeName, generatorName, titleName, ...descriptionNames] = [
  'og:type',
  'generator',
  'og:title',
  'description',
  'og:description',
].map(hashOf);
const contentHash = hashOf('content');
const manualGenerators =
  /antora|asciidoc|docbook|docfx|docusaurus|docutils|doxygen|gitbook|javadoc|makeinfo|mkdocs|pandoc|rustdoc|sphinx|starlight|texi|vitepress|vuepress/i;

/** What a page says it is about, outside its body: the words of its title and description, and signs of its type. */
export class PageHints {
  titleWords = 0;
  descriptionWords = 0;
  /** The hashes of the words before the title's first separator, where it has one. */
  leadingWords: number[] = [];
  isGeneratedManual = false;
  /** The words of its address, and the names of its `meta` tags. */
  readonly tokens: IntList;
  readonly slugWords: number;
  private readonly marks: Int32Array;

  constructor(page: Page, url: string, arena: Arena) {
    this.tokens = new IntList(arena, 256);
    this.marks = arena.integers(mask + 1);
    const { offsets, stops } = page.columns;
    const [title] = page.landmarks.titles;
    if (title !== undefined && page.end(title) > title + 1) {
      this.titleWords = this.mark(page, offsets[title + 1], stops[title + 1], Mark.Title);
      const separator = page.latin1
        .slice(offsets[title + 1], stops[title + 1])
        .search(/ (?:[|-]|\xe2\x80[\x93\x94]|\xc2\xb7|&(?:[mn]dash|#821[12]|middot);) /);
      if (separator > 0) {
        const words = this.mark(page, offsets[title + 1], offsets[title + 1] + separator, Mark.Title);
        this.leadingWords = [...this.tokens.values.subarray(0, words)];
      }
    }
    for (const meta of page.landmarks.metas) this.readMeta(page, meta);
    const address = url.slice(url.indexOf('//') + 2, 300).replace(/[?#].*/, '');
    const segments = address.split('/').filter(Boolean).slice(1);
    this.slugWords = Math.max(0, ...segments.map((segment) => segment.split(/[-_]/).length));
    const first = this.tokens.length;
    listNameTokens(Buffer.from(address, 'latin1'), 0, address.length, this.tokens);
    // Set apart from the same words in class names.
    for (let at = first; at < this.tokens.length; at++) this.tokens.values[at] ^= 0x5bd1e995;
  }

  marksOf(wordHash: number): number {
    return this.marks[wordHash & mask];
  }

  private readMeta(page: Page, meta: number): void {
    const { valueOffsets, valueStops } = page.columns;
    const property = page.findAttribute(meta, propertyHash);
    const key = property < 0 ? page.findAttribute(meta, nameHash) : property;
    const row = page.findAttribute(meta, contentHash);
    if (key < 0 || row < 0) return;
    const name = hashBytes(page.bytes, valueOffsets[key], valueStops[key]);
    const [start, stop] = [valueOffsets[row], valueStops[row]];
    this.tokens.push(name);
    if (name === typeName) this.tokens.push(~hashBytes(page.bytes, start, stop));
    else if (name === generatorName) this.isGeneratedManual ||= manualGenerators.test(page.latin1.slice(start, stop));
    else if (name === titleName) this.titleWords = this.mark(page, start, stop, Mark.Title);
    else if (descriptionNames.includes(name)) this.descriptionWords ||= this.mark(page, start, stop, Mark.Description);
  }

  private mark(page: Page, start: number, stop: number, mark: Mark): number {
    const { tokens } = this;
    const first = tokens.length;
    new TextMeter(sampledWords, tokens).read(page.bytes, start, stop);
    for (let at = first; at < tokens.length; at++) this.marks[tokens.values[at] & mask] |= mark;
    const words = tokens.length - first;
    tokens.length = first;
    return words;
  }
}
