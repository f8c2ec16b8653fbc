import { hashOf, hashSeed, hashStep } from '../scan/hash.js';
import type { IntList } from './int-list.js';

enum Kind {
  Space,
  Alphanumeric,
  Comma,
  FullStop,
  Symbol,
  Ampersand,
  Multibyte,
}

const byteKinds = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte <= 32) return Kind.Space;
  if (byte >= 0x80) return Kind.Multibyte;
  if (/[a-z\d]/i.test(character)) return Kind.Alphanumeric;
  if (/[.!?]/.test(character)) return Kind.FullStop;
  return character === '&' ? Kind.Ampersand : /[,;]/.test(character) ? Kind.Comma : Kind.Symbol;
});

/** The opening words of a text tell the model as much as all of them. */
export const sampledWords = 24;

const blankEntities = ['nbsp', '#160', '#xa0', '#8203', 'zwnj', 'zwj', 'shy', 'emsp', 'ensp'].map(hashOf);
const ellipsisEntities = ['hellip', '#8230', '#x2026'].map(hashOf);

/** How a text ends. */
export enum Ending {
  Word,
  Symbol,
  Colon,
  Ellipsis,
  Question,
  Sentence,
}

/** Counts a text straight from its UTF-8 bytes, and hashes its words. */
export class TextMeter {
  /** Characters other than white space. An ideograph counts as three, since it says as much. */
  chars = 0;
  words = 0;
  sentences = 0;
  /** The words before the first colon. */
  labelWords = 0;
  /** The bytes of letters beyond their first. */
  extraBytes = 0;
  ending: number = Ending.Word;
  /** Of all the words, digits and symbols, in order. */
  hash = 0;

  private symbols = 0;

  constructor(
    private readonly maxWords: number,
    private readonly wordHashes?: IntList,
  ) {}

  get isFull(): boolean {
    return this.words >= this.maxWords;
  }

  reset(): void {
    this.chars = this.words = this.sentences = this.symbols = this.extraBytes = this.labelWords = 0;
    this.ending = Ending.Word;
    this.hash = 0;
  }

  /** Returns where it stopped, which is short of `stop` once it is full. */
  read(bytes: Uint8Array, start: number, stop: number): number {
    let at = start;
    while (at < stop && !this.isFull) {
      while (bytes[at] <= 32) if (++at === stop) return at;
      const kind = byteKinds[bytes[at]];
      if (kind === Kind.Alphanumeric) at = this.readWord(bytes, at, stop);
      else if (kind === Kind.Multibyte) at = this.readMultibyte(bytes, at, stop);
      else if (kind === Kind.Ampersand) at = this.readEntity(bytes, at, stop);
      else this.readPunctuation(bytes, at++, stop);
    }
    return at;
  }

  private readWord(bytes: Uint8Array, start: number, stop: number): number {
    let hash = hashSeed;
    let at = start;
    let wide = 0;
    for (; at < stop; at++) {
      const byte = bytes[at];
      if (((byte | 0x20) - 0x61) >>> 0 < 26) {
        hash = hashStep(hash, byte);
        continue;
      }
      if (byte < 0x30) break;
      if (byte <= 0x39) {
        // All digits hash alike, so that the model knows a year or a price by its shape.
        hash = hashStep(hash, 0x30);
        this.mix(byte);
      } else if (byte >= 0x80 && byte !== 0xc2 && (byte < 0xe2 || byte > 0xf4)) {
        hash = hashStep(hash, byte);
        if (byte < 0xc0) wide++;
      } else break;
    }
    this.chars += at - start - wide;
    this.extraBytes += wide;
    this.addWord(hash);
    return at;
  }

  private readMultibyte(bytes: Uint8Array, at: number, stop: number): number {
    const lead = bytes[at];
    if (lead !== 0xc2 && (lead < 0xe2 || lead > 0xf4)) return this.readWord(bytes, at, stop);
    const next = at + (lead === 0xc2 ? 2 : lead < 0xf0 ? 3 : 4);
    const code = (lead << 16) | (bytes[at + 1] << 8) | (lead === 0xc2 ? 0 : bytes[at + 2]);
    if (code === 0xc2a000 || code === 0xc2ad00 || code === 0xefbbbf || (code >= 0xe28080 && code <= 0xe2808f))
      return next;
    this.chars++;
    if (code === 0xe38082 || code === 0xefbc81 || code === 0xefbc9f) {
      this.sentences++;
      this.ending = Ending.Sentence;
    } else if (code === 0xe280a6) this.ending = Ending.Ellipsis;
    else if (code >= 0xe38180 && lead < 0xee) {
      this.chars += 2;
      this.addWord(code);
    } else if (code !== 0xe38081 && code !== 0xefbc8c && (code < 0xe28098 || code > 0xe2809f)) this.addSymbol(code);
    return next;
  }

  private readEntity(bytes: Uint8Array, start: number, stop: number): number {
    let hash = hashSeed;
    for (let at = start + 1; at < stop && at < start + 10 && bytes[at] > 32; at++) {
      if (bytes[at] === 0x3b) {
        if (!blankEntities.includes(hash)) {
          this.chars++;
          this.mix(hash);
        }
        if (ellipsisEntities.includes(hash)) this.ending = Ending.Ellipsis;
        return at + 1;
      }
      hash = hashStep(hash, bytes[at]);
    }
    this.chars++;
    return start + 1;
  }

  private readPunctuation(bytes: Uint8Array, at: number, stop: number): void {
    const byte = bytes[at];
    const kind = byteKinds[byte];
    this.chars++;
    if (kind === Kind.FullStop) {
      if (bytes[at - 1] === 0x2e) this.ending = Ending.Ellipsis;
      else {
        this.ending = byte === 0x3f ? Ending.Question : Ending.Sentence;
        if (at + 1 === stop || bytes[at + 1] <= 32) this.sentences++;
      }
    } else if (byte === 0x3a) {
      this.ending = Ending.Colon;
      this.labelWords ||= this.words;
    } else if (kind !== Kind.Comma && byte !== 0x22 && byte !== 0x27 && byte !== 0x29 && byte !== 0x5d)
      this.addSymbol(byte);
  }

  private mix(code: number): void {
    this.hash = Math.imul(this.hash ^ code, 0x01000193) ^ (this.hash >>> 15);
  }

  private addWord(hash: number): void {
    this.words++;
    this.wordHashes?.push(hash);
    this.mix(hash);
    this.ending = Ending.Word;
  }

  private addSymbol(code: number): void {
    this.mix(code);
    if (this.symbols++ < 2) this.wordHashes?.push(code);
    this.ending = Ending.Symbol;
  }
}
