import { Flag, type Page } from '../../scan/page.js';
import { blockTags, Tag } from '../../scan/tags.js';
import type { ContentNode } from '../content.js';
import { shortText, withoutControls } from './characters.js';
import { languageOf } from './code-language.js';
import { unmaskedText } from './masked-email.js';

/** Editors and highlighters that lay code out with no `pre` around it. */
const CONTAINER =
  /(?:^|\s)(?:CodeMirror-code|cm-content|view-lines|ace_text-layer|syntaxhighlighter|crayon-pre|urvanov-syntax-highlighter-pre|enlighter-code|react-code-lines|w3-code|codecolorer)(?:\s|$)/;
const LINE = /(?:^|\s)(?:(?:code|token|cm|ec|view|highlight|hljs|giallo)[-_]{1,2})?line(?:\s|$)|codeLine_/;
const GUTTER = /(?:^|\s)(?:lnt?|gl|nums)(?:\s|$)|gutter|line[-_]{0,2}n[our]|ln-n|blob-num|(?:crayon|highlighter)-nums/i;
const CODE_CELL = /(?:^|[\s_-])code(?:$|[\s-])/;
const CONTROLS = /copy|clipboard|toolbar/i;
const NUMBERS = /^[\d\s.:|]*$/;
const LONGEST_LABEL = 80;

export function isCodeContainer(page: Page, node: number, classes: string): boolean {
  if (classes !== '' && CONTAINER.test(classes)) return true;
  const style = page.attribute(node, 'style');
  return style !== undefined && /white-space:\s*pre/.test(style) && /monospace|consolas|courier/i.test(style);
}

/** Whether a `code` element outside any `pre` is shown as a block of lines. */
export function isCodeBlock(page: Page, node: number): boolean {
  const end = page.end(node);
  let breaks = 0;
  for (let inner = node + 1; inner < end; inner++) {
    const tag = page.tag(inner);
    if (tag === Tag.Pre) return false;
    if ((tag === Tag.Br && inner < end - 1) || blockTags[tag]) breaks++;
  }
  if (breaks > 0) return true;
  const parent = page.parent(node);
  const isBlank = (near: number): boolean => near === parent || near === page.end(parent) || page.has(near, Flag.Blank);
  const fillsParent = node - parent <= 2 && page.end(parent) - end <= 1 && isBlank(node - 1) && isBlank(end);
  const isAlone = fillsParent && (page.tag(parent) === Tag.Div || page.tag(parent) === Tag.P);
  const isStyled =
    /language-|hljs|block|-pre/.test(page.classOf(node)) || /pre|block/.test(page.attribute(node, 'style') ?? '');
  return (isAlone || isStyled) && page.textOf(node).trim().includes('\n');
}

/** The cells that hold the code, where a table only sets line numbers beside it. */
export function codeCellsOf(page: Page, rows: number[][]): number[] | undefined {
  const isNumberedCode = (cells: number[]): boolean => {
    if (cells.length !== 2 || page.tag(cells[0]) !== Tag.Td || page.tag(cells[1]) !== Tag.Td) return false;
    const [numbers, code] = cells;
    const isNamed = GUTTER.test(page.classOf(numbers)) && CODE_CELL.test(page.classOf(code));
    if (!isNamed && (rows.length > 1 || find(page, code, Tag.Pre) < 0)) return false;
    return holdsOnlyNumbers(page, numbers) && (isNamed || /\d/.test(page.textOf(numbers)));
  };
  return rows.length > 0 && rows.every(isNumberedCode) ? rows.map((cells) => cells[1]) : undefined;
}

/** Reads the code in `roots`, each of which starts a line. */
export function readCode(page: Page, kept: Uint8Array, roots: number[]): (ContentNode & { kind: 'code' }) | undefined {
  const lines = new CodeLines(page, kept);
  const [first] = roots;
  for (const root of roots) lines.addRoot(page.tag(root) === Tag.Pre ? withoutHeader(page, root) : root);
  const text = tidy(lines.text);
  if (text === '') return undefined;
  const inner = [find(page, first, Tag.Code), find(page, first, Tag.Pre), first].find((node) => node >= 0) ?? first;
  return { kind: 'code', language: languageOf(page, inner) || languageOf(page, first), text };
}

function find(page: Page, root: number, tag: number): number {
  for (let node = root + 1; node < page.end(root); node++) if (page.tag(node) === tag) return node;
  return -1;
}

/** Some sites put a title bar inside the `pre`, in a block of its own before the `code`. */
function withoutHeader(page: Page, pre: number): number {
  const code = find(page, pre, Tag.Code);
  if (code <= pre + 1 || page.end(code) < page.end(pre) - 8) return pre;
  let header = '';
  for (let node = pre + 1; node < page.end(pre); node = node === code ? page.end(code) : node + 1) {
    if (page.tag(node) !== Tag.Text || page.has(node, Flag.Blank) || page.isHidden(node)) continue;
    if (node > code || page.parent(node) === pre || page.end(page.parent(node)) > code) return pre;
    header += page.textOf(node);
  }
  const bar = find(page, pre, Tag.Div);
  const isLabel = bar >= 0 && bar < code && header.length < LONGEST_LABEL && !LINE.test(page.classOf(bar));
  return isLabel ? code : pre;
}

function tidy(raw: string): string {
  let text = withoutControls(raw).replace(/^\u200b$/gm, '');
  if (text.includes('\xa0')) {
    // No-break spaces stand in for indentation, or for every space, and would not run as code.
    text = text.replace(text.includes(' ') ? /^[ \t\xa0]+/gm : /\xa0+/g, (run) => run.replaceAll('\xa0', ' '));
  }
  const first = text.search(/\S/);
  if (first < 0) return '';
  const end = text.indexOf('\n', text.trimEnd().length);
  return text.slice(text.lastIndexOf('\n', first) + 1, end < 0 ? text.length : end);
}

/** Joins a highlighter's pieces. A line may end in a newline, a `br`, the end of its element, or several of them. */
class CodeLines {
  text = '';
  private atLineStart = true;
  /** An element has ended its line, but a newline may still follow for the same purpose. */
  private newlineIsPending = false;
  private keepsNewlines = true;

  constructor(
    private readonly page: Page,
    private readonly kept: Uint8Array,
  ) {}

  addRoot(root: number): void {
    const { page } = this;
    const isPre = page.tag(root) === Tag.Pre || page.tag(root) === Tag.Xmp || page.tag(page.parent(root)) === Tag.Pre;
    this.keepsNewlines = isPre || (find(page, root, Tag.Br) < 0 && find(page, root, Tag.Div) < 0);
    this.addElement(root, true, true, false);
  }

  private addElement(node: number, isBlock: boolean, isLine: boolean, inPre: boolean): void {
    const { page } = this;
    if ((isLine && this.newlineIsPending) || (isBlock && !this.atLineStart)) this.append('\n');
    const lengthBefore = this.text.length;
    const keepsNewlines = inPre || this.keepsNewlines || page.tag(node) === Tag.Pre;
    for (let child = node + 1; child < page.end(node); child = page.end(child)) {
      if (!this.kept[child] && page.isHidden(child)) continue;
      const tag = page.tag(child);
      if (tag === Tag.Text) this.addTextNode(child, keepsNewlines);
      else if (tag === Tag.Br) this.append('\n');
      else if (tag !== Tag.Button) {
        const classes = page.classOf(child);
        const unmasked = unmaskedText(page, child, classes);
        if (unmasked !== undefined) this.addText(unmasked);
        if (unmasked !== undefined || this.isControl(child, classes)) continue;
        const isChildLine = tag === Tag.Li || LINE.test(classes) || page.hasAttribute(child, 'data-line');
        this.addElement(child, blockTags[tag] === 1 && tag !== Tag.Td, isChildLine || tag === Tag.Tr, keepsNewlines);
      }
    }
    if (this.text.length === lengthBefore ? isLine : (isBlock || isLine) && !this.atLineStart)
      this.newlineIsPending = true;
  }

  private addTextNode(node: number, keepsNewlines: boolean): void {
    let text = this.page.textOf(node);
    if (!keepsNewlines && text.includes('\n')) {
      text = text
        .split(/[\r\n][ \t\r\n]*/)
        .filter(Boolean)
        .join(' ');
      if (text === '' || this.page.has(node, Flag.Blank)) return;
    }
    this.addText(text);
  }

  private addText(text: string): void {
    if (this.newlineIsPending && text[0] !== '\n' && text[0] !== '\r') this.append('\n');
    this.append(text);
  }

  private append(text: string): void {
    this.text += text;
    this.atLineStart = text.endsWith('\n');
    this.newlineIsPending = false;
  }

  /** Line numbers and buttons. A class alone is not trusted: `line-numbers` is also put on the code itself. */
  private isControl(node: number, classes: string): boolean {
    const { page } = this;
    const startsLine = this.atLineStart || this.newlineIsPending;
    const isGutter = GUTTER.test(classes) && !LINE.test(classes) && page.tag(node) !== Tag.Code;
    if (startsLine && (isGutter || /user-select:\s*none/.test(page.attribute(node, 'style') ?? ''))) {
      return holdsOnlyNumbers(page, node);
    }
    if (classes.includes('twoslash-popup')) return true;
    return CONTROLS.test(classes) && /^(?:cop(?:y|ied)[\w !]{0,20}|\?)?$/i.test(shortText(page, node) ?? '-');
  }
}

function holdsOnlyNumbers(page: Page, element: number): boolean {
  for (let node = element + 1; node < page.end(element); node++) {
    if (page.tag(node) === Tag.Text && !NUMBERS.test(page.textOf(node))) return false;
  }
  return true;
}
