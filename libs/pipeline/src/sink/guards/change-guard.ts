import type { HeldChange, Suspicion } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { countBy, groupBy } from './counting.js';
import { areAlike, BANDS, bandOf } from './text-sketch.js';

/** A little short of a day, or a nightly run would miss it by seconds half the time. */
const SECOND_LOOK_MS = 86_400_000 - 10 * 60_000;
/** Pages have not shrunk on their own where at least so many did, and over this share of their host. */
const SEVERAL = 3;
const SHARE = 1 / 5;
/** So many pages turning into one text are suspect whatever their hosts: a proxy or a hosting firm answers for all. */
const MANY = 11;

export interface Suspect extends Suspicion {
  url: string;
  /** Where it redirected, if it did. */
  to?: string;
  /** Other stored pages redirect to the same place. */
  isShared?: boolean;
  /** What an earlier run held back from its document. */
  heldBefore?: HeldChange;
}

export interface Hold {
  why: string;
  /** For the document, so that a later run knows. */
  mark: HeldChange;
}

/** Copies of one page change together. So do pages that differ only in names and numbers, when their template is edited. */
function changedTogether(a: Suspect, b: Suspect): boolean {
  if (a.was.text === b.was.text) return true;
  const stayApart = a.edited !== undefined && b.edited !== undefined && a.edited !== b.edited;
  return (stayApart || a.was.title === b.was.title) && areAlike(a.was.sketch, b.was.sketch);
}

function haveConverged(a: Suspect, b: Suspect): boolean {
  // Pages that kept their own words only share a new template.
  const keptTheirOwn = a.kept !== undefined && b.kept !== undefined && !areAlike(a.kept, b.kept);
  const areSame = a.words !== undefined && a.words === b.words;
  return !changedTogether(a, b) && (areSame || (!keptTheirOwn && areAlike(a.sketch, b.sketch)));
}

/** Suspects that have converged nearly always agree in one of these. */
const GROUPINGS = [
  ({ words, url }: Suspect): string => words ?? url,
  ...Array.from({ length: BANDS }, (_, band) => (suspect: Suspect) => bandOf(suspect.sketch, band)),
];

/** Those that turned into nearly the same text, in groups of at least `least`. */
function* converging(suspects: Suspect[], least: number): Iterable<Suspect> {
  if (suspects.length < least) return;
  for (const keyOf of GROUPINGS) {
    for (const [first, ...others] of groupBy(suspects, keyOf).values()) {
      const group = others.filter((other) => haveConverged(first, other));
      if (group.length + 1 < least) continue;
      yield first;
      yield* group;
    }
  }
}

function isSameAsBefore({ heldBefore, sketch, to }: Suspect): boolean {
  if (to !== undefined && to === heldBefore?.to) return true;
  return heldBefore?.sketch !== undefined && areAlike(heldBefore.sketch, sketch);
}

/** Of a run's suspect changes, those that are held, by URL. `now` is when the run began. */
export function holdChanges(suspects: Suspect[], sizeOf: (host: string) => number, now: string): Map<string, Hold> {
  const hostOfSuspect = ({ document }: Suspect): string => hostOf(document);
  const converged = new Set(converging(suspects, MANY));
  for (const ofHost of groupBy(suspects, hostOfSuspect).values()) {
    for (const each of converging(ofHost, 2)) converged.add(each);
  }
  const shrunk = countBy(suspects.filter(({ hasShrunk, isAtRisk }) => hasShrunk && isAtRisk).map(hostOfSuspect));

  function holdOf(suspect: Suspect): Hold | undefined {
    const { sketch, to, hasShrunk, isAtRisk, isShared } = suspect;
    const before = isSameAsBefore(suspect) ? suspect.heldBefore : undefined;
    // A date in the future is a clock's fault, and would hold the page until then.
    const since = before && before.since < now ? before.since : now;
    const hold = (why: string, withOthers?: boolean): Hold => ({ why, mark: { since, sketch, to, withOthers } });
    if (converged.has(suspect) || isShared) return hold('it turned into nearly the same text as other pages did', true);
    const host = hostOfSuspect(suspect);
    const count = hasShrunk ? (shrunk.get(host) ?? 0) : 0;
    if (count >= SEVERAL && count > sizeOf(host) * SHARE) {
      return hold(`it shrank to a small part of its size, as ${count} pages of its host did`, true);
    }
    if (before?.withOthers) return hold('it still has the text that was held when other pages changed alike', true);
    if (!hasShrunk || !isAtRisk || Date.parse(now) - Date.parse(since) >= SECOND_LOOK_MS) return undefined;
    return hold('it shrank to a small part of its size, which is accepted if a run a day later finds the same');
  }

  const holds = new Map<string, Hold>();
  const byDocument = new Map<string, Hold>();
  // A copy waits as long as its document does.
  for (const suspect of suspects.toSorted((a, b) => Number(b.isAtRisk) - Number(a.isAtRisk))) {
    const ofDocument = byDocument.get(suspect.document);
    const hold = holdOf(suspect) ?? (areAlike(ofDocument?.mark.sketch ?? '', suspect.sketch) ? ofDocument : undefined);
    if (hold) holds.set(suspect.url, hold);
    if (hold && suspect.isAtRisk) byDocument.set(suspect.document, hold);
  }
  return holds;
}
