import { hashBytes, hashOf } from './hash.js';
import { Flag } from './page.js';

/** Hashes are shifted to fit small integers, which a Map holds without boxing. */
const classFlags = new Map<number, number>();
/** By first letter, a bit for each length of name. It rules out nearly every class before it is hashed. */
const classLengths = new Int32Array(256);

/** No name is shorter than six bytes, so each holds a whole trigram that starts on a multiple of four. */
const stride = 4;
/** The trigrams in the last six bytes of each name: by their first two bytes, a bit for the third. */
const trigrams = new Int32Array(1024);

function pairAt(bytes: Uint8Array, at: number): number {
  return ((bytes[at] & 31) << 5) | (bytes[at + 1] & 31);
}

function addClasses(names: string, flag: number): void {
  for (const name of names.split(' ')) {
    const tail = Buffer.from(name.slice(-stride - 2));
    for (let at = 0; at < stride; at++) trigrams[pairAt(tail, at)] |= 1 << tail[at + 2];
    classFlags.set(hashOf(name) >> 2, flag);
    classLengths[name.charCodeAt(0)] |= 1 << name.length;
  }
}

addClasses('sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only', Flag.Inert);
addClasses('screenreader-only element-invisible show-for-sr u-visually-hidden u-sr-only', Flag.Inert);
addClasses('hidden d-none is-hidden u-hidden', Flag.Undisplayed);

const shownOnWideScreens =
  /(?:^|\s)(?:(?:sm|md|lg|xl|dark):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table|not-sr)/;
const hidingStyle = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;

/** The flags that an element's class attribute, given as a range, stands for. */
export function flagsOfClasses(bytes: Buffer, start: number, stop: number): number {
  if (!mayHoldName(bytes, start, stop)) return 0;
  let flags = 0;
  for (let from = start, to = start; from < stop; from = ++to) {
    while (to < stop && bytes[to] > 32) to++;
    if (classLengths[bytes[from] | 0x20] & (1 << (to - from)))
      flags |= classFlags.get(hashBytes(bytes, from, to) >> 2) ?? 0;
  }
  return flags !== 0 && shownOnWideScreens.test(bytes.toString('latin1', start, stop)) ? 0 : flags;
}

function mayHoldName(bytes: Buffer, start: number, stop: number): boolean {
  let found = 0;
  for (let at = start + stride - 1; at + 2 < stop; at += stride) found |= trigrams[pairAt(bytes, at)] >>> bytes[at + 2];
  return (found & 1) === 1;
}

export function flagsOfStyle(style: string): number {
  return hidingStyle.test(style) ? Flag.Undisplayed : 0;
}
