const LINK_TARGET = /\]\([^()\s]{0,2000}\)/g;

/** Markdown without its links' addresses. */
export function visibleText(markdown: string): string {
  return markdown.replace(LINK_TARGET, ']');
}
