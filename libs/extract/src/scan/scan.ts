import type { TokenizerCallbacks } from 'htmlparser2';
import { PageBuffers } from './buffers.js';
import { windowSize } from './latin1.js';
import type { Page } from './page.js';
import { DrawingEnd, type EndSearch, lookahead, RawTextEnd } from './skip.js';
import type { Source } from './source.js';
import { TableBuilder } from './table-builder.js';
import { Tag, tagSet } from './tags.js';
import { SkippingTokenizer } from './tokenizer.js';

const rawTextTags = tagSet('script style iframe noembed noframes textarea title xmp');

/** How many bytes are kept of a script or a style. A bot challenge shows in them. */
const keptOfCode = 128;
/** An attribute's value keeps its head and its tail, where a style may go on after a picture. */
const valueHead = 16 * 1024;
const dataUriHead = 128;
const valueTail = 256;
const dataUri = /^\s*data:[a-z]+\/|url\(.{0,6}data:/i;
/** A comment that is longer than this is dropped. */
const longestComment = 2;
/** Until a token ends, a few more of its bytes are kept, so that the last cut falls alike however it came. */
const margin = 8;

/** The body of a raw-text element or a drawing, whose end is still to be found. */
interface Body {
  end: EndSearch;
  offset: number;
  /** How many of its first bytes are kept. */
  kept: number;
}

/**
 * Reads UTF-8 HTML into a `Page`, as it arrives. Code, drawings, comments and inline pictures are dropped on the way.
 * How the bytes are cut into chunks makes no difference.
 */
export class Scanner implements TokenizerCallbacks {
  private readonly source: Source;
  private readonly table: TableBuilder;
  private readonly tokenizer: SkippingTokenizer = new SkippingTokenizer(this);
  private body: Body | undefined;
  /** The first byte that has not been read. */
  private position = 0;

  constructor() {
    const buffers = PageBuffers.take();
    this.source = buffers.source;
    this.table = new TableBuilder(buffers);
  }

  /** The chunk may be reused afterwards. */
  write(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length; at += windowSize) {
      this.source.append(chunk.subarray(at, at + windowSize));
      this.read(lookahead);
      this.shortenOpenToken();
      const moved = this.source.closeGap();
      this.position -= moved;
      this.tokenizer.tokenStart -= moved;
    }
  }

  /** Hands the scanner's buffers to the page. */
  end(): Page {
    const { source } = this;
    this.read(0);
    if (this.body) this.endBody(this.body, source.length);
    else this.tokenizer.end();
    source.closeGap();
    return this.table.finish();
  }

  /** A search leaves the last `unsure` bytes for the next chunk, where a tag among them may go on. */
  private read(unsure: number): void {
    const { source } = this;
    source.openText(this.position);
    const { text, textStart } = source;
    do {
      if (this.body) {
        const end = this.body.end.find(text, this.position - textStart, text.length - unsure);
        if (end < 0) {
          this.position = Math.max(this.position, source.length - unsure);
          return;
        }
        this.endBody(this.body, textStart + end);
      }
      this.position = this.tokenizer.read(source, this.position);
    } while (this.body);
  }

  private beginBody(start: number, hasSlash: boolean): void {
    const tag = this.table.endStartTag(start, hasSlash);
    if (tag !== Tag.Svg && !rawTextTags[tag]) return;
    const isCode = tag === Tag.Style || (tag === Tag.Script && !this.table.opensData(start));
    const offset = start - this.source.gap;
    this.body =
      tag === Tag.Svg
        ? { end: new DrawingEnd(), offset, kept: 0 }
        : { end: new RawTextEnd(tag), offset, kept: isCode ? keptOfCode : Number.POSITIVE_INFINITY };
    this.tokenizer.pause();
  }

  private endBody({ offset, kept }: Body, end: number): void {
    const { source } = this;
    const start = offset + source.gap;
    if (end - start > kept) source.drop(kept > 0 ? source.characterStart(start + kept) : start, end);
    this.table.addRawText(offset, end - source.gap);
    this.body = undefined;
    this.position = this.tokenizer.tokenStart = end;
  }

  /** Drops what is already sure to go of a body, value or comment that the next chunk goes on with. */
  private shortenOpenToken(): void {
    const { source, tokenizer, body, position } = this;
    const start = tokenizer.tokenStart;
    if (body) source.drop(body.offset + source.gap + body.kept + margin, position);
    else if (tokenizer.isInComment) tokenizer.tokenStart = source.shorten(start, position, margin, margin);
    else if (tokenizer.isInValue) tokenizer.tokenStart = this.shortenValue(start, position, margin);
  }

  private shortenValue(start: number, stop: number, extra: number): number {
    const head = dataUri.test(this.source.slice(start, Math.min(stop, start + dataUriHead))) ? dataUriHead : valueHead;
    return this.source.shorten(start, stop, head + extra, valueTail + extra);
  }

  ontext(start: number, stop: number): void {
    if (start >= 0) this.table.addText(start, stop);
  }

  onopentagname(start: number, stop: number): void {
    this.table.beginStartTag(start, stop);
  }

  onattribname(start: number, stop: number): void {
    this.table.addAttribute(start, stop);
  }

  onattribdata(start: number, stop: number): void {
    this.table.setValue(stop - start > dataUriHead + valueTail ? this.shortenValue(start, stop, 0) : start, stop);
  }

  onopentagend(at: number): void {
    this.beginBody(at + 1, false);
  }

  onselfclosingtag(at: number): void {
    this.beginBody(at + 1, true);
  }

  onclosetag(start: number, stop: number): void {
    this.table.addEndTag(start, stop);
  }

  oncomment(start: number, end: number, endLength: number): void {
    const stop = end - endLength;
    if (stop - start > longestComment) this.source.drop(start, stop);
  }

  /** Saying so keeps the tokenizer from looking for raw-text elements, whose bodies are skipped here. */
  isInForeignContext(): boolean {
    return true;
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}
}

/** Reads a whole page. */
export function scan(utf8: Uint8Array): Page {
  const scanner = new Scanner();
  scanner.write(utf8);
  return scanner.end();
}
