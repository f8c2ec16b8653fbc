import { TEX_ATTRIBUTES } from '../../embeds.js';
import { Flag, type Page } from '../../scan/page.js';
import { Tag } from '../../scan/tags.js';
import { withoutControls } from './characters.js';
import { texOfMathml } from './mathml.js';

/** `tex` is empty for a rendering whose source comes next in the page. */
export interface Formula {
  tex: string;
  display: boolean;
}

export const MATH_CLASS = /math|katex|latex|(?:^|\s)tex(?:\s|$)/i;
const WRAPPER = /(?:^|\s)(?:katex|katex-display|mwe-math-element|MathJax(?:_\w+)?)(?:\s|$)/;
const SOURCE_HOLDER = /(?:^|\s)(?:math|arithmatex|math-container|math-tex|(?:js-)?(?:inline|display)-math)(?:\s|$)/;
const DISPLAY = /display|block/i;
const DELIMITED = /^(?:\\\((.*)\\\)|\\\[(.*)\\\]|\$\$([^$]*)\$\$|\$([^$]*)\$|(\\begin\{.*\}))$/s;

/** The formula that an element stands for, whichever library typeset it. */
export function formulaOf(page: Page, node: number): Formula | undefined {
  const tag = page.tag(node);
  const classes = page.classOf(node);
  if (tag === Tag.Math) return fromMathml(page, node, false);
  if (tag === Tag.Script) {
    const type = page.attribute(node, 'type') ?? '';
    return type.startsWith('math/tex') ? formula(page.textOf(node), DISPLAY.test(type)) : undefined;
  }
  if (tag === Tag.Img) return fromImage(page, node, classes);
  const name = tag === Tag.Other ? page.nameOf(node) : '';
  if (name.endsWith(':math')) return fromMathml(page, node, false);
  const display = DISPLAY.test(classes) || page.attribute(node, 'display') === 'true';
  for (const attribute of TEX_ATTRIBUTES) {
    const tex = page.attribute(node, attribute);
    if (tex) return fromDelimited(tex) ?? formula(tex, display);
  }
  if (name === 'mjx-container' || WRAPPER.test(classes)) return fromRendering(page, node, classes, display);
  if (!SOURCE_HOLDER.test(classes) || page.end(node) !== node + 2) return undefined;
  const text = page.textOf(node + 1).trim();
  return fromDelimited(text) ?? (/math-(?:inline|display)/.test(classes) ? formula(text, display) : undefined);
}

function fromRendering(page: Page, node: number, classes: string, display: boolean): Formula | undefined {
  if (classes.includes('MathJax') && precedesSource(page, node)) return { tex: '', display: false };
  let image: Formula | undefined;
  for (let inner = node + 1; inner < page.end(node); inner++) {
    if (page.tag(inner) === Tag.Math) return fromMathml(page, inner, display);
    if (page.tag(inner) === Tag.Img) image ??= fromImage(page, inner, 'math');
    const tex = page.tag(inner) === Tag.Other ? page.attribute(inner, 'data-latex') : undefined;
    if (tex) return formula(tex, display);
  }
  if (image || classes.includes('Preview')) return image;
  // With no source left in the page, the glyphs are better than a hole in the sentence.
  return formula(page.textOf(node).replaceAll('\u200b', ''), display);
}

/** MathJax 2 leaves a preview, then its rendering, then the script that it read. */
function precedesSource(page: Page, node: number): boolean {
  const end = page.end(page.parent(node));
  for (let next = page.end(node), seen = 0; next < end && seen < 4; next = page.end(next), seen++) {
    if (page.tag(next) === Tag.Script) return page.attribute(next, 'type')?.startsWith('math/tex') ?? false;
    if (!page.has(next, Flag.Blank) && !/MathJax/.test(page.classOf(next))) break;
  }
  return false;
}

function fromMathml(page: Page, math: number, inDisplay: boolean): Formula {
  const display = inDisplay || page.attribute(math, 'display') === 'block';
  for (let node = math + 1; node < page.end(math); node++) {
    const isSource =
      page.tag(node) === Tag.Other && /^(?:application\/x-)?(?:la)?tex$/i.test(page.attribute(node, 'encoding') ?? '');
    if (isSource && page.end(node) > node + 1) return formula(page.textOf(node), display);
  }
  return formula(page.attribute(math, 'alttext') || texOfMathml(page, math), display);
}

function fromImage(page: Page, node: number, classes: string): Formula | undefined {
  const inMath = page.hasClass(page.parent(page.parent(node)), 'math');
  const isFormula = inMath || /(?:^|\s)(?:math|latex|tex|ql-img-\w[\w-]*|mwe-math-[\w-]+)(?:\s|$)/.test(classes);
  const alt = isFormula ? page.attribute(node, 'alt') : undefined;
  return alt ? (fromDelimited(alt.trim()) ?? formula(alt, inMath || DISPLAY.test(classes))) : undefined;
}

function fromDelimited(text: string): Formula | undefined {
  const match = DELIMITED.exec(text);
  if (!match || match[1]?.includes('\\)') || match[2]?.includes('\\]')) return undefined;
  const inline = match[1] ?? match[4];
  return formula(inline ?? match[2] ?? match[3] ?? match[5], inline === undefined);
}

function formula(source: string, display: boolean): Formula {
  const bare = withoutControls(source)
    .replace(/^\s*% <!\[CDATA\[|%\]\]>\s*$/g, '')
    .trim()
    .replace(/^\{\\(?:display|text)style\s(.*)\}$/s, '$1');
  // Lines may be joined, and a comment would then swallow the rest of the formula.
  const lines = bare
    .split('\n')
    .map((line, at, all) => (at < all.length - 1 ? line.replace(/(?<!\\)%.*/, '') : line).trim());
  return { tex: lines.filter(Boolean).join(display ? '\n' : ' '), display };
}
