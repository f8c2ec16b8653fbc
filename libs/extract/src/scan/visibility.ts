import { hashBytes, hashOf } from './hash.js';
import { Flag } from './page.js';

/** Hashes are shifted to fit small integers, which a Map holds without boxing. */
const classFlags = new Map<number, number>();
/** By first letter, a bit for each length of name. It rules out nearly every class before it is hashed. */
const classLengths = new Int32Array(256);

function addClasses(names: string, flag: number): void {
  for (const name of names.split(' ')) {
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
  let flags = 0;
  for (let from = start, to = start; from < stop; from = ++to) {
    while (to < stop && bytes[to] > 32) to++;
    if (classLengths[bytes[from] | 0x20] & (1 << (to - from)))
      flags |= classFlags.get(hashBytes(bytes, from, to) >> 2) ?? 0;
  }
  return flags !== 0 && shownOnWideScreens.test(bytes.toString('latin1', start, stop)) ? 0 : flags;
}

export function flagsOfStyle(style: string): number {
  return hidingStyle.test(style) ? Flag.Undisplayed : 0;
}
