import { Flag, type Page } from './scan/page.js';
import { Tag } from './scan/tags.js';

// What is content although it has no visible text. Selection keeps these, and rendering writes them.

const PLAYER_ADDRESS = /\/\/(?:player|embed|video)s?\.|\/(?:embed\w*|player|videos?)(?:[/?.]|$)/i;
const NOTE_BODY =
  /(?:^|\s)(?:(?:side|margin)-?note|[\w-]*(?:foot|side)-?note[-_]+(?:content|text|body|note|popup|tooltip))(?:\s|$)/i;

export const TEX_ATTRIBUTES: string[] = ['data-tex', 'data-latex', 'data-math', 'data-formula', 'data-equation'];

/** The address of the recording or the player that an `iframe`, a `video` or an `audio` shows. */
export function playerSourceOf(page: Page, node: number): string | undefined {
  if (page.has(node, Flag.Undisplayed | Flag.Noscript) || page.has(page.parent(node), Flag.Inert)) return undefined;
  const isAddress = (value: string | undefined): boolean => !!value && !/^(?:about|data|blob):/.test(value);
  let source = ['data-src', 'data-lazy-src', 'src'].map((name) => page.attribute(node, name)).find(isAddress);
  if (page.tag(node) === Tag.Iframe) {
    const isPlayer = page.hasAttribute(node, 'allowfullscreen') || PLAYER_ADDRESS.test(source ?? '');
    return isPlayer && !/^[012](?:px)?$/.test(page.attribute(node, 'height') ?? '') ? source : undefined;
  }
  for (let inner = node + 1; !source && inner < page.end(node); inner++) {
    if (page.tag(inner) === Tag.Source) source = page.attribute(inner, 'src');
  }
  // One that plays by itself, with no controls, is a backdrop.
  return page.hasAttribute(node, 'autoplay') && !page.hasAttribute(node, 'controls') ? undefined : source;
}

/** Whether these are the classes of a footnote's text that stands at its mark, to pop up or to go in the margin. */
export function isPopupNote(classes: string): boolean {
  return classes.includes('ote') && NOTE_BODY.test(classes);
}

/** Whether an element draws a formula as a picture, and carries its TeX. */
export function isDrawnFormula(page: Page, node: number): boolean {
  const first = page.has(node + 1, Flag.Blank) ? node + 2 : node + 1;
  if (first >= page.end(node) || page.tag(first) !== Tag.Svg) return false;
  return TEX_ATTRIBUTES.some((name) => page.hasAttribute(node, name));
}
