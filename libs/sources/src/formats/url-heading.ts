const HEADING =
  /^(?:[\p{L}\d]+[ _-]){0,3}(?:ur[li]s?|links?|loc|href|address(?:es)?|(?:web ?)?(?:sites?|pages?)|domains?):?$/iu;

/** Whether a cell or a line is the heading of a column of URLs. `not a url` is a mistake, not a heading. */
export function isUrlHeading(text: string, column?: string): boolean {
  const bare = text.replace(/["',;]/g, '').trim();
  if (bare.toLowerCase() === column?.trim().toLowerCase()) return true;
  return (
    bare.length < 60 &&
    HEADING.test(bare) &&
    !/\b(?:not?|an?|bad|invalid|broken|malformed)\b/i.test(bare.replaceAll('_', ' '))
  );
}
