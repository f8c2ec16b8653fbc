import type { Facts } from './facts.js';

/** Words count only in runs this long, so that common words don't match by chance. */
const RUN = 3;

/** The F1 of the words that both documents have in the same order. */
export function textInOrder(found: Facts, twin: Facts): number {
  const body = inOrder(found.words, twin.words);
  const rest = found.words.filter((_, at) => !body.found.has(at));
  const hits = body.hits + inOrder(rest, twin.footnoteWords).hits;
  return (2 * hits) / (found.words.length + twin.words.length + twin.footnoteWords.length);
}

interface Match {
  found: number;
  wanted: number;
  previous: Match | undefined;
}

/** The longest common subsequence of the two texts' runs, by Hunt and Szymanski's method. */
function inOrder(found: string[], wanted: string[]): { hits: number; found: Set<number> } {
  const places = new Map<string, number[]>();
  for (let at = wanted.length - RUN; at >= 0; at--) {
    const run = wanted.slice(at, at + RUN).join(' ');
    places.get(run)?.push(at) ?? places.set(run, [at]);
  }
  const ends: Match[] = [];
  for (let at = 0; at + RUN <= found.length; at++) {
    for (const place of places.get(found.slice(at, at + RUN).join(' ')) ?? []) {
      let [low, high] = [0, ends.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (ends[middle].wanted < place) low = middle + 1;
        else high = middle;
      }
      if (ends[low]?.wanted !== place) ends[low] = { found: at, wanted: place, previous: ends[low - 1] };
    }
  }
  const covered = { found: new Set<number>(), wanted: new Set<number>() };
  for (let match = ends.at(-1); match; match = match.previous) {
    for (let word = 0; word < RUN; word++) {
      covered.found.add(match.found + word);
      covered.wanted.add(match.wanted + word);
    }
  }
  return { hits: Math.min(covered.found.size, covered.wanted.size), found: covered.found };
}
