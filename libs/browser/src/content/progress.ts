import { attributeOf, type Element, type Frame, framedBody } from './snapshot.js';

/**
 * How finished a page looks.
 * - `blank`: nothing but navigation.
 * - `placeholder`: next to nothing but a sign that it is loading.
 * - `thin`: little text.
 * - `partial`: text, and a sign that more is loading.
 */
export type Stage = 'blank' | 'placeholder' | 'thin' | 'partial' | 'full';

export interface Progress {
  stage: Stage;
  /** All that it shows. Every number is the same here, or a clock would be news each second. */
  text: string;
}

/** Characters outside links and navigation. */
const ENOUGH_PROSE = 150;
const NAVIGATION = new Set(['nav', 'header', 'footer', 'aside']);
const LOADING = /^(?:(?:loading|please wait)\W*|(?:loading|fetching) [\w ]{1,30}(?:\.\.\.|…))$/i;

export function progressOf({ root }: Frame): Progress {
  const parts: string[] = [];
  const size = { navigation: 0, link: 0, prose: 0 };
  let isLoading = false;

  const visit = (element: Element, outer: keyof typeof size): void => {
    const isLink = element.name === 'a' && outer === 'prose';
    const kind = NAVIGATION.has(element.name) ? 'navigation' : isLink ? 'link' : outer;
    isLoading ||= attributeOf(element, 'aria-busy') === 'true';
    for (const child of (framedBody(element) ?? element).children) {
      if (!child.isShown) continue;
      if (child.kind === 'element') visit(child, kind);
      else {
        const text = child.text.trim();
        parts.push(text);
        size[kind] += text.length;
        isLoading ||= kind === 'prose' && !/^(?:h\d|code|th|td)$/.test(element.name) && LOADING.test(text);
      }
    }
  };
  visit(root, 'prose');

  const text = parts.join(' ').replace(/\d+/g, '0');
  if (size.prose >= ENOUGH_PROSE) return { stage: isLoading ? 'partial' : 'full', text };
  return { stage: isLoading ? 'placeholder' : size.prose + size.link === 0 ? 'blank' : 'thin', text };
}
