import { createHash } from 'node:crypto';
import { article } from './site.js';

const WORDS =
  `river weir sluice wheel gear stone grain flour miller sack cart barn field oats rye barley wheat bread oven
  morning evening winter summer rain frost turns lifts holds carries grinds weighs mends opens follows the a of and with
  under beyond slowly often old heavy narrow warm wooden iron upper second village bridge market harvest loft`.split(
    /\s+/,
  );

/** A paragraph of about 300 characters that has next to no pair of words in common with that of another seed. */
export function paragraph(seed: string): string {
  const words = [...createHash('sha512').update(seed).digest().subarray(0, 48)].map(
    (byte) => WORDS[byte % WORDS.length],
  );
  return `The ${words.slice(0, 24).join(' ')}, ${words.slice(24).join(' ')}.`;
}

/** An article of its own words. `more` is HTML, and follows them. */
export function essay(title: string, { seed = title, paragraphs = 6, more = '' } = {}): string {
  return article(
    title,
    Array.from({ length: paragraphs }, (_, index) => `<p>${paragraph(`${seed} ${index}`)}</p>`).join('') + more,
  );
}

/** Essays at `/0`, `/1` and so on. */
export function essays(count: number, paragraphs?: number): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`/${index}`, essay(`Page ${index}`, { paragraphs })]),
  );
}
