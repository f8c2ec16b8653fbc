/** Compares texts by their runs of words, in any script. Numbers and link addresses are left out: notices vary in those. */
import { createHash } from 'node:crypto';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** In a script without spaces, each character stands for a word. */
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, 'gu');
const DIGIT = /\d/;
/** A MinHash of one byte for each of so many hash functions. */
const SKETCH_BYTES = 63;
const BAND_BYTES = 3;
export const BANDS = SKETCH_BYTES / BAND_BYTES;
/** Sketches agree in about the share of their bytes that the texts have of their shingles in common. */
const ALIKE = 0.55;

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function hashOf(word: string): number {
  let hash = 0;
  for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193) + 1;
  return mix(hash);
}

/** A hash of each word. */
export function wordsOf(text: string): number[] {
  return (text.toLowerCase().match(WORD) ?? []).filter((word) => !DIGIT.test(word)).map(hashOf);
}

export function withoutPhrase(words: number[], phrase: number[]): number[] {
  if (phrase.length === 0) return words;
  const rest: number[] = [];
  for (let at = 0; at < words.length; at++) {
    if (phrase.every((word, offset) => words[at + offset] === word)) at += phrase.length - 1;
    else rest.push(words[at]);
  }
  return rest;
}

/** A hash of each run of so many words. */
export function shinglesOf(words: number[], length: number): Set<number> {
  const shingles = new Set<number>();
  for (let end = 0; end < words.length; end++) {
    let hash = 0;
    for (let index = Math.max(0, end + 1 - length); index <= end; index++) hash = mix(hash + 1) ^ words[index];
    shingles.add(hash);
  }
  return shingles;
}

export function sketchOf(shingles: Iterable<number>): string {
  const least = new Int32Array(SKETCH_BYTES).fill(2 ** 31 - 1);
  for (const shingle of shingles) {
    for (let index = 0; index < SKETCH_BYTES; index++) {
      const hash = mix(shingle + Math.imul(index, 0x9e3779b9));
      if (hash < least[index]) least[index] = hash;
    }
  }
  return Buffer.from(Uint8Array.from(least)).toString('base64url');
}

/** A sketch that is like no other but that of the very same text. */
export function exactSketchOf(text: string): string {
  return createHash('sha512').update(text).digest().toString('base64url', 0, SKETCH_BYTES);
}

export function areAlike(a: string, b: string): boolean {
  const [first, second] = [Buffer.from(a, 'base64url'), Buffer.from(b, 'base64url')];
  return first.filter((byte, index) => byte === second[index]).length >= SKETCH_BYTES * ALIKE;
}

/** Sketches that are alike nearly always have some band in common, so they are found without comparing all pairs. */
export function bandOf(sketch: string, band: number): string {
  const length = (BAND_BYTES * 4) / 3;
  return sketch.slice(band * length, (band + 1) * length);
}
