/** A place in a page that a URL's fragment can open: an element's id, or `page=3` in a PDF. */
export interface Anchor {
  /** The line of the Markdown where it starts, from 0. */
  line: number;
  /** Holds no white space. */
  id: string;
}

export function pageAnchor(page: number): string {
  return `page=${page}`;
}

export function pageNamedBy(id: string): number | undefined {
  return Number(/^page=(\d+)$/.exec(id)?.[1]) || undefined;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether an id is made of its heading's words. Any other may be drawn afresh each time the page is built. */
export function isSpelledBy(id: string, heading: string): boolean {
  const letters = lettersOf(id);
  return letters.length > 3 && lettersOf(heading).includes(letters);
}
