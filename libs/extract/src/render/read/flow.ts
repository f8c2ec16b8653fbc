import type { Page } from '../../scan/page.js';
import { Tag } from '../../scan/tags.js';
import { type ContentNode, type Inline, type Item, type List, plainText } from '../content.js';
import { isKnownLanguage } from './code-language.js';

/** The state of one `ul` or `ol`. It may become several lists, since Markdown cannot skip or repeat a number. */
export interface Numbering {
  next: number | undefined;
  step: number;
  list: List | undefined;
}

const COPY_LABEL = /^([\w#+]*?) ?(?:copy(?: code| to clipboard)?|copied!?|copycopied!?)?$/i;
const LARGEST_NUMBER = 900_000_000;
const LONGEST_HEADING = 200;

/** Appends a block, and drops the language label and copy button that stand beside a code block. */
export function addBlock(blocks: ContentNode[], block: ContentNode): void {
  let last = blocks.at(-1);
  if (block.kind === 'rule' && (last === undefined || last.kind === 'rule')) return;
  if (block.kind === 'paragraph' && last?.kind === 'code' && labelOf(block) === '') return;
  while (block.kind === 'code' && last?.kind === 'paragraph') {
    const label = labelOf(last);
    const namesLanguage =
      label !== undefined && (block.language === '' ? isKnownLanguage(label) : label === block.language);
    if (label !== '' && !namesLanguage) break;
    block.language ||= label;
    blocks.pop();
    last = blocks.at(-1);
  }
  blocks.push(block);
}

function labelOf({ inlines }: ContentNode & { kind: 'paragraph' }): string | undefined {
  const [only] = inlines;
  if (inlines.length > 1 || only.kind !== 'text' || only.text.length > 32) return undefined;
  return COPY_LABEL.exec(only.text)?.[1].toLowerCase();
}

export function numberingOf(page: Page, list: number): Numbering {
  if (page.tag(list) !== Tag.Ol) return { next: undefined, step: 1, list: undefined };
  const step = page.hasAttribute(list, 'reversed') ? -1 : 1;
  let items = 0;
  for (let node = list + 1; step < 0 && node < page.end(list); node = page.end(node))
    if (page.tag(node) === Tag.Li) items++;
  const start = Number.parseInt(page.attribute(list, 'start') ?? '', 10);
  return { next: Number.isNaN(start) ? Math.max(items, 1) : start, step, list: undefined };
}

export function addItem(blocks: ContentNode[], numbering: Numbering, item: Item): void {
  const number = numbering.next === undefined ? undefined : Math.max(0, Math.min(numbering.next, LARGEST_NUMBER));
  const { list } = numbering;
  const isOpen = list !== undefined && list === blocks.at(-1);
  const [first] = item.blocks;
  if (number === undefined && item.blocks.length === 1 && first.kind === 'list') {
    // An item that only wraps a list has no bullet of its own to show.
    (isOpen ? list.items[list.items.length - 1].blocks : blocks).push(first);
  } else if (isOpen && (list.start === undefined || list.start + list.items.length === number)) {
    list.items.push(item);
  } else {
    numbering.list = { kind: 'list', start: number, items: [item] };
    blocks.push(numbering.list);
  }
}

/** Makes a heading of the leading text in `blocks`. An unclosed heading may hold much more, which stays as it is. */
export function asHeading(level: number, blocks: ContentNode[]): ContentNode[] {
  const at = blocks.findIndex((block) => block.kind !== 'paragraph' || plainText(block.inlines).trim() !== '');
  const first = blocks[at];
  if (first?.kind !== 'paragraph') return blocks;
  let inlines: Inline[] = first.inlines;
  let end = at + 1;
  for (let next = blocks[end]; next?.kind === 'paragraph' && end < at + 4; next = blocks[++end]) {
    if (plainText(inlines).length + plainText(next.inlines).length > LONGEST_HEADING) break;
    inlines = [...inlines, { kind: 'text', text: ' ' }, ...next.inlines];
  }
  return blocks.toSpliced(at, end - at, { kind: 'heading', level, inlines });
}
