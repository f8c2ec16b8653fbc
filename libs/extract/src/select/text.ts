import { hashOf, hashSeed, hashStep } from '../scan/hash.js';
import type { IntList } from './int-list.js';

const space = 0;
const lower = 1;
const upper = 2;
const digit = 3;
const comma = 4;
const fullStop = 5;
const symbol = 6;
const ampersand = 7;
const multibyte = 8;

const byteKinds = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte <= 32) return space;
  if (byte >= 0x80) return multibyte;
  if (/[a-z]/.test(character)) return lower;
  if (/[A-Z]/.test(character)) return upper;
  if (/\d/.test(character)) return digit;
  if (/[.!?]/.test(character)) return fullStop;
  return character === '&' ? ampersand : /[,;]/.test(character) ? comma : symbol;
});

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

/** Counts a block's text straight from its UTF-8 bytes, and hashes its words. */
export class TextMeter {
  /** Characters other than white space. An ideograph counts as three, since it says as much. */
  chars = 0;
  words = 0;
  sentences = 0;
  ending: number = Ending.Word;
  /** Of all the words, digits and symbols, in order. */
  hash = 0;

  private symbols = 0;

  constructor(
    private readonly wordHashes: IntList,
    /** Only so many of a block's words are listed. */
    private readonly maxListed: number,
  ) {}

  reset(): void {
    this.chars = this.words = this.sentences = this.symbols = 0;
    this.ending = Ending.Word;
    this.hash = 0;
  }

  read(bytes: Uint8Array, start: number, stop: number): void {
    let at = start;
    while (at < stop) {
      const kind = byteKinds[bytes[at]];
      if (kind === space) at++;
      else if (kind <= digit) at = this.readWord(bytes, at, stop);
      else if (kind === multibyte) at = this.readMultibyte(bytes, at, stop);
      else if (kind === ampersand) at = this.readEntity(bytes, at, stop);
      else this.readPunctuation(bytes, at++, stop);
    }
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
      const kind = byteKinds[byte];
      if (kind === space) break;
      if (kind === digit) {
        // All digits hash alike, so that the model knows a year or a price by its shape.
        hash = hashStep(hash, 0x30);
        this.mix(byte);
      } else if (kind === multibyte && byte !== 0xc2 && (byte < 0xe2 || byte > 0xf4)) {
        hash = hashStep(hash, byte);
        if (byte < 0xc0) wide++;
      } else break;
    }
    this.chars += at - start - wide;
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
    if (kind === fullStop) {
      if (bytes[at - 1] === 0x2e) this.ending = Ending.Ellipsis;
      else {
        this.ending = byte === 0x3f ? Ending.Question : Ending.Sentence;
        if (at + 1 === stop || bytes[at + 1] <= 32) this.sentences++;
      }
    } else if (byte === 0x3a) this.ending = Ending.Colon;
    else if (kind !== comma && byte !== 0x22 && byte !== 0x27 && byte !== 0x29 && byte !== 0x5d) this.addSymbol(byte);
  }

  private mix(code: number): void {
    this.hash = Math.imul(this.hash ^ code, 0x01000193) ^ (this.hash >>> 15);
  }

  private addWord(hash: number): void {
    if (this.words++ < this.maxListed) this.wordHashes.push(hash);
    this.mix(hash);
    this.ending = Ending.Word;
  }

  private addSymbol(code: number): void {
    this.mix(code);
    if (this.symbols++ < 2) this.wordHashes.push(code);
    this.ending = Ending.Symbol;
  }
}
