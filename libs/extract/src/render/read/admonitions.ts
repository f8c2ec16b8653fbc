import type { Page } from '../../scan/page.js';
import { Tag, tagSet } from '../../scan/tags.js';
import { type ContentNode, type Inline, plainText, Style } from '../content.js';
import { shortText } from './characters.js';

const KINDS = 'note|tip|hint|important|warning|caution|danger|attention';
const ADMONITION = new RegExp(
  String.raw`(?:^|\s)(?:${KINDS}|[\w-]*?(?:admonition(?:block)?|callout)|notecard|(?:markdown|gh)-alert|(?:alert|notice|aside|[a-z]+-aside|box)--?(?:${KINDS}|info|success)|(?:${KINDS})[-_]?(?:box|block))(?:\s|$)`,
  'i',
);
const KIND = new RegExp(String.raw`(?:^|[\s_-])(${KINDS})(?:$|[\s_-])`, 'i');
const TITLE_CLASS = /title|label|head(?:er|ing)|(?:^|\s)icon(?:\s|$)/i;
const boxTags = tagSet('div aside section blockquote details dl p');
const LONGEST_LABEL = 80;
/** A box with more nodes or headings than these is a part of the page, whatever it is called. */
const MOST_NODES = 600;
const MOST_HEADINGS = 1;

/** Whether an element is a note, a warning or the like, set off from the text around it. */
export function isAdmonition(page: Page, node: number, classes: string): boolean {
  if (!boxTags[page.tag(node)] || page.end(node) - node > MOST_NODES) return false;
  const isNamed = classes !== '' && ADMONITION.test(classes);
  if (!isNamed && !(page.tag(node) === Tag.Aside && /^(?:note|doc-(?:tip|notice))$/.test(roleOf(page, node))))
    return false;
  let headings = 0;
  for (let inner = node + 1; inner < page.end(node); inner++) {
    const tag = page.tag(inner);
    if (tag === Tag.H1 || (tag > Tag.H1 && tag <= Tag.H6 && ++headings > MOST_HEADINGS)) return false;
  }
  return !classes.includes('footnote');
}

/** A quote that starts with its label in bold. A heading there would capture all the text after the quote. */
export function asAdmonition(page: Page, node: number, content: ContentNode[]): ContentNode {
  const [only] = content;
  const blocks = (content.length === 1 && only.kind === 'quote' ? only.blocks : content).flatMap(withoutHeadings);
  const [first] = blocks;
  const opening = first.kind === 'paragraph' ? plainText(first.inlines) : '';
  if (
    first.kind === 'paragraph' &&
    blocks.length > 1 &&
    opening.length <= LONGEST_LABEL &&
    opensWithTitle(page, node)
  ) {
    return { kind: 'quote', blocks: opening === '' ? blocks : [label(first.inlines), ...blocks.slice(1)] };
  }
  const kind = KIND.exec(page.classOf(node))?.[1].toLowerCase();
  const isLabelled =
    (first.kind === 'paragraph' && isBold(first.inlines[0])) ||
    /^[^\s:：]{2,15} ?[:：]/.test(opening) ||
    opening.toLowerCase().startsWith(kind ?? '');
  if (!kind || isLabelled || page.tag(node) === Tag.P) return { kind: 'quote', blocks };
  return { kind: 'quote', blocks: [label([{ kind: 'text', text: kind[0].toUpperCase() + kind.slice(1) }]), ...blocks] };
}

/** A paragraph in bold. */
export function label(inlines: Inline[]): ContentNode {
  const plain = inlines.flatMap((inline) => (isBold(inline) ? inline.inlines : inline));
  return { kind: 'paragraph', inlines: [{ kind: 'styled', style: Style.strong, inlines: plain }] };
}

function isBold(inline: Inline): inline is Inline & { kind: 'styled' } {
  return inline.kind === 'styled' && inline.style === Style.strong;
}

function withoutHeadings(block: ContentNode): ContentNode | ContentNode[] {
  if (block.kind === 'heading') return label(block.inlines);
  if (block.kind === 'group' && block.tag !== 'figure') return block.blocks.flatMap(withoutHeadings);
  // Some generators set the label beside the text with a table of one row.
  const isLayout = block.kind === 'table' && block.rows.length === 1;
  return isLayout ? block.rows[0].flatMap((cell) => cell?.blocks ?? []) : block;
}

function opensWithTitle(page: Page, box: number): boolean {
  for (let node = box + 1; node < page.end(box); node++) {
    if (page.tag(node) !== Tag.Text) {
      if (TITLE_CLASS.test(page.classOf(node)) && shortText(page, node)) return true;
    } else if (!page.isHidden(node) && page.textOf(node).trim() !== '') break;
  }
  return false;
}

function roleOf(page: Page, node: number): string {
  return page.attribute(node, 'role') ?? '';
}
