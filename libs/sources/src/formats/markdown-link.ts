export const MARKER = /^\s*(?:(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ x]\]\s+)?)?[*_]{0,2}/;
/** Brackets may nest once in the text, and parentheses once in the destination. */
const LINK = /^\[(?:\\.|[^[\]\\]|\[[^[\]]*\])*\]\(\s*(?:<([^<>]*)>|((?:\\.|[^\s()\\]|\([^\s()]*\))+))/;
const MAX_LINK_LENGTH = 16 * 1024;

/** The destination of the link that a line or a list item starts with. */
export function linkOfLine(line: string): string | undefined {
  if (!line.includes('](')) return undefined;
  const match = LINK.exec(line.slice(0, MAX_LINK_LENGTH).replace(MARKER, ''));
  return (match?.[1] ?? match?.[2])?.replace(/\\([^\w\s])/g, '$1').replaceAll('&amp;', '&');
}
