import { findPath, type XmlElement } from '@pagemill/office';
import { escapeUTF8 } from 'entities';
import { linearMath } from './word-math.js';
import { type numbering, valueAt } from './word-numbering.js';

/** The styles of a document, by id. */
export type Styles = Map<string | undefined, XmlElement>;

/** Looks and revision data, which are most of a file and which mammoth would hold in memory for nothing. */
const IGNORED = new Set(
  `spacing ind jc tabs pBdr shd bidi widowControl keepNext keepLines suppressLineNumbers rFonts sz szCs bCs iCs lang color
  kern noProof proofErr lastRenderedPageBreak tcBorders tcMar tcW vAlign tblBorders tblGrid sectPr pPrChange rPrChange
  Choice docDefaults latentStyles tblStylePr`.split(/\s+/),
);
/** A list item that does not count on from the one above it starts with its number between these noncharacters. */
const [OPEN, CLOSE] = ['\ufdd1', '\ufdd2'];
const RESTART = new RegExp(`(<ol>)?(<li>)?${OPEN}(\\d+)${CLOSE}`, 'g');

/** A paragraph's property: its own, or that of its style or one that the style is based on. */
function propertyOf(owner: XmlElement | undefined, styles: Styles, ...path: string[]): string | undefined {
  for (let depth = 0; owner && depth < 10; depth++) {
    const value = valueAt(owner, 'pPr', ...path);
    if (value !== undefined) return value;
    owner = styles.get(valueAt(owner, 'pPr', 'pStyle') ?? valueAt(owner, 'basedOn'));
  }
  return undefined;
}

/** From 1; undefined for body text, which is the tenth level. */
export function headingLevel(owner: XmlElement, styles: Styles): number | undefined {
  const level = Number(propertyOf(owner, styles, 'outlineLvl')) + 1;
  return level < 10 ? Math.min(6, level) : undefined;
}

/**
 * Writes a part again as it is shown. By itself, mammoth gives hidden text, drops simple fields and equations, leaves
 * headings without their numbers, and counts every stretch of a list from 1.
 */
export function asShown(root: XmlElement, styles: Styles, numberOf: ReturnType<typeof numbering>): string {
  /** The counts of the list items that are open above. */
  let above: (number | undefined)[] = [];

  const leadOf = (paragraph: XmlElement): string => {
    if (findPath(paragraph, 'pPr', 'rPr', 'del')) return '';
    const depth = Number(propertyOf(paragraph, styles, 'numPr', 'ilvl') ?? 0);
    const number = numberOf(propertyOf(paragraph, styles, 'numPr', 'numId'), depth);
    if (!number || headingLevel(paragraph, styles)) {
      above = [];
      return number?.label ? runOf(`${number.label} `) : '';
    }
    const expected = (above[depth] ?? 0) + 1;
    above.length = depth;
    above.push(number.count);
    return number.count === undefined || number.count === expected ? '' : runOf(OPEN + number.count + CLOSE);
  };

  const write = (element: XmlElement): string => {
    const { name, tag, attributes, children, text } = element;
    if (IGNORED.has(name) || (name === 'r' && isHidden(element, styles))) return '';
    if (name === 'oMath') return runOf(linearMath(element));
    const inner = (name === 'p' ? leadOf(element) : '') + children.map(write).join('');
    if (name === 'oMathPara') return inner;
    if (name === 'fldSimple') {
      const instruction = `<w:instrText>${escapeUTF8(attributes['w:instr'] ?? '')}</w:instrText>`;
      return `<w:r>${fieldMark('begin')}${instruction}${fieldMark('separate')}</w:r>${inner}<w:r>${fieldMark('end')}</w:r>`;
    }
    if (name === 'rPr' && inner === '') return '';
    let written = '';
    for (const key in attributes)
      if (!key.includes('rsid')) written += ` ${key}="${escapeUTF8(attributes[key] ?? '')}"`;
    return `<${tag}${written}>${children.length > 0 ? inner : escapeUTF8(text)}</${tag}>`;
  };
  return write(root);
}

/** Turns the marks of `asShown` into lists that start at those numbers. */
export function restartLists(html: string): string {
  return html.replace(RESTART, (_, list, item, start) =>
    item ? `${list ? '' : '</ol>'}<ol start="${start}"><li>` : `${start}. `,
  );
}

const runOf = (text: string): string => `<w:r><w:t>${escapeUTF8(text)}</w:t></w:r>`;
const fieldMark = (type: string): string => `<w:fldChar w:fldCharType="${type}"/>`;

function isHidden(run: XmlElement, styles: Styles): boolean {
  const flag =
    findPath(run, 'rPr', 'vanish') ?? findPath(styles.get(valueAt(run, 'rPr', 'rStyle') ?? ''), 'rPr', 'vanish');
  return flag !== undefined && !/^(?:0|false|off)$/.test(valueAt(flag) ?? '');
}
