/** Searches for the end of an element's body that need not be tokenized. They go on from one chunk to the next. */

import { hashSeed, hashStep } from './hash.js';
import { blockTags, Tag, tagNames, tagOfHash, tagSet } from './tags.js';

/** More than any search reads past the start of a tag. */
export const lookahead = 16;

export interface EndSearch {
  /** Where the body ends, or -1 if that is not before `limit`. The next call goes on from there. */
  find(text: string, from: number, limit: number): number;
}

const slash = 0x2f;
const tagOrCommentEnd = /<|-->/g;
const startTagEnd = /\/?>/g;

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? -1;
}

function endsName(code: number): boolean {
  return code === 0x3e || code === slash || code <= 32;
}

function spells(text: string, at: number, name: string): boolean {
  if (at + name.length >= text.length) return false;
  for (let index = 0; index < name.length; index++) {
    if ((text.charCodeAt(at + index) | 0x20) !== name.charCodeAt(index)) return false;
  }
  return endsName(text.charCodeAt(at + name.length));
}

/** Finds the end tag of a raw-text element. Inside `<!-- -->`, a script may write a whole script without ending itself. */
export class RawTextEnd implements EndSearch {
  private isCommented = false;
  private isNested = false;

  constructor(private readonly tag: number) {}

  find(text: string, from: number, limit: number): number {
    const name = tagNames[this.tag];
    for (let at = from; ; at++) {
      at = this.isCommented ? search(tagOrCommentEnd, text, at) : text.indexOf('<', at);
      if (at < 0 || at >= limit) return -1;
      const next = text.charCodeAt(at + 1);
      if (next === slash) {
        if (!spells(text, at + 2, name)) continue;
        if (!this.isNested) return at;
        this.isNested = false;
      } else if (!this.isCommented) {
        this.isCommented = next === 0x21 && this.tag === Tag.Script && text.startsWith('<!--', at);
      } else if (text[at] === '-') this.isCommented = this.isNested = false;
      else this.isNested ||= spells(text, at + 1, name);
    }
  }
}

/** HTML's own elements, which end a drawing that was left open, as they do in a browser. */
const breakoutTags = tagSet('b big br code em i img meta small span strong sub sup u').map(
  (isListed, tag) => isListed | blockTags[tag],
);
/** Parts of a drawing that may hold HTML, or text that looks like it. */
const htmlHolders = ['foreignobject', 'desc', 'title', 'metadata', 'style', 'script'];

/** Finds the end of an `svg` element. */
export class DrawingEnd implements EndSearch {
  private drawings = 1;
  private holders = 0;
  /** What the start tag being read opens, unless it closes itself. */
  private opening: 'drawings' | 'holders' | undefined;

  find(text: string, from: number, limit: number): number {
    for (let at = from; ; at++) {
      at = this.opening ? search(startTagEnd, text, at) : text.indexOf('<', at);
      if (at < 0 || at >= limit) return -1;
      if (this.opening) {
        if (text[at] === '>') this[this.opening]++;
        this.opening = undefined;
      } else if (this.isEndedByTagAt(text, at)) return at;
    }
  }

  private isEndedByTagAt(text: string, at: number): boolean {
    const isEndTag = text.charCodeAt(at + 1) === slash;
    const start = isEndTag ? at + 2 : at + 1;
    const last = Math.min(at + lookahead, text.length);
    let hash = hashSeed;
    let stop = start;
    while (stop < last && !endsName(text.charCodeAt(stop))) hash = hashStep(hash, text.charCodeAt(stop++));
    const tag = tagOfHash(hash);
    if (tag === Tag.Svg) {
      if (isEndTag) return --this.drawings === 0;
      this.opening = 'drawings';
    } else if (breakoutTags[tag]) return this.holders === 0;
    else if (htmlHolders.some((name) => name.length === stop - start && spells(text, start, name))) {
      if (!isEndTag) this.opening = 'holders';
      else if (this.holders > 0) this.holders--;
    }
    return false;
  }
}
