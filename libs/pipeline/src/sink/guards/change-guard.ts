import type { HeldChange, Suspicion } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { type List, type Scratch, type Table, yielding } from '@pagemill/tables';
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
  /** The run accepted it before a crash, so it is only evidence now. */
  wasAccepted?: boolean;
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

const hostOfSuspect = ({ document }: Suspect): string => hostOf(document);

/** Finds those that turned into nearly the same text: two of a host, or many of any. Each group is measured by its first. */
class Convergence {
  /** By key, the place of its first suspect, and how many have converged with that one, itself included. */
  readonly #groups: Table<[first: number, size: number]>;

  constructor(
    private readonly suspects: List<Suspect>,
    scratch: Scratch,
  ) {
    this.#groups = scratch.table();
  }

  add(suspect: Suspect, place: number): void {
    const joins = this.#joiner(suspect);
    for (const [key, least] of this.#keysOf(suspect)) {
      const [first, size] = this.#groups.get(key) ?? [place, 0];
      if (size < least && (size === 0 || joins(first))) this.#groups.set(key, [first, size + 1]);
    }
  }

  /** Ask once all are added. */
  includes(suspect: Suspect, place: number): boolean {
    const joins = this.#joiner(suspect);
    return this.#keysOf(suspect).some(([key, least]) => {
      const [first, size] = this.#groups.get(key) ?? [place, 0];
      return size >= least && (first === place || joins(first));
    });
  }

  /** Most of a suspect's groups have the same first one. */
  #joiner(suspect: Suspect): (first: number) => boolean {
    const known = new Map<number, boolean>();
    return (first) => {
      if (!known.has(first)) known.set(first, haveConverged(this.suspects.at(first) as Suspect, suspect));
      return known.get(first) === true;
    };
  }

  #keysOf(suspect: Suspect): [key: string, least: number][] {
    const host = hostOfSuspect(suspect);
    return GROUPINGS.flatMap((keyOf, grouping): [string, number][] => {
      const key = `${grouping} ${keyOf(suspect)}`;
      return [
        [`${host} ${key}`, 2],
        [` ${key}`, MANY],
      ];
    });
  }
}

function isSameAsBefore({ heldBefore, sketch, to }: Suspect): boolean {
  if (to !== undefined && to === heldBefore?.to) return true;
  return heldBefore?.sketch !== undefined && areAlike(heldBefore.sketch, sketch);
}

/** Of a run's suspect changes, those that are held, by URL. `now` is when the run began. */
export async function holdChanges(
  suspects: List<Suspect>,
  sizeOf: (host: string) => number,
  now: string,
  scratch: Scratch,
): Promise<Pick<Table<Hold>, 'get'>> {
  const convergence = new Convergence(suspects, scratch);
  const shrunk = scratch.counts();
  let added = 0;
  for await (const suspect of yielding(suspects)) {
    convergence.add(suspect, added++);
    if (suspect.hasShrunk && suspect.isAtRisk) shrunk.add(hostOfSuspect(suspect));
  }

  function holdOf(suspect: Suspect, place: number): Hold | undefined {
    const { sketch, to, hasShrunk, isAtRisk, isShared } = suspect;
    const before = isSameAsBefore(suspect) ? suspect.heldBefore : undefined;
    // A date in the future is a clock's fault, and would hold the page until then.
    const since = before && before.since < now ? before.since : now;
    const hold = (why: string, withOthers?: boolean): Hold => ({ why, mark: { since, sketch, to, withOthers } });
    if (isShared || convergence.includes(suspect, place))
      return hold('it turned into nearly the same text as other pages did', true);
    const host = hostOfSuspect(suspect);
    const count = hasShrunk ? shrunk.of(host) : 0;
    if (count >= SEVERAL && count > sizeOf(host) * SHARE) {
      return hold(`it shrank to a small part of its size, as ${count} pages of its host did`, true);
    }
    if (before?.withOthers) return hold('it still has the text that was held when other pages changed alike', true);
    if (!hasShrunk || !isAtRisk || Date.parse(now) - Date.parse(since) >= SECOND_LOOK_MS) return undefined;
    return hold('it shrank to a small part of its size, which is accepted if a run a day later finds the same');
  }

  const [holds, byDocument] = [scratch.table<Hold>(), scratch.table<Hold>()];
  // A copy waits as long as its document does, so those at risk go first.
  for (const isAtRisk of [true, false]) {
    let place = -1;
    for await (const suspect of yielding(suspects)) {
      place++;
      if (suspect.isAtRisk !== isAtRisk || suspect.wasAccepted) continue;
      const ofDocument = byDocument.get(suspect.document);
      const hold =
        holdOf(suspect, place) ?? (areAlike(ofDocument?.mark.sketch ?? '', suspect.sketch) ? ofDocument : undefined);
      if (hold) holds.set(suspect.url, hold);
      if (hold && isAtRisk) byDocument.set(suspect.document, hold);
    }
  }
  return holds;
}
