/** The kept part of a page, with its markup reduced to meaning. Markdown, text and HTML are all written from it. */
export type ContentNode =
  | { kind: 'paragraph'; inlines: Inline[]; id?: string }
  | { kind: 'heading'; level: number; inlines: Inline[]; id?: string }
  | { kind: 'code'; language: string; text: string }
  | { kind: 'math'; tex: string }
  | { kind: 'rule' }
  | { kind: 'quote'; blocks: ContentNode[] }
  | { kind: 'note'; label: string; blocks: ContentNode[] }
  | { kind: 'group'; tag: GroupTag; blocks: ContentNode[] }
  | List
  | Table;

/** Elements that cleaned HTML keeps and that Markdown has no syntax for. */
export type GroupTag = 'figure' | 'figcaption' | 'dl' | 'dt' | 'dd' | 'details' | 'summary';

export interface List {
  kind: 'list';
  /** The first item's number; absent in a bulleted list. */
  start: number | undefined;
  items: Item[];
}

export interface Item {
  checked: boolean | undefined;
  blocks: ContentNode[];
}

/** A full rectangle: a cell that spans stands in each slot that it covers. */
export interface Table {
  kind: 'table';
  caption: ContentNode[];
  /** Whether the first row names the columns. */
  headed: boolean;
  rows: (Cell | undefined)[][];
}

export interface Cell {
  header: boolean;
  align: 'center' | 'right' | undefined;
  blocks: ContentNode[];
}

export type Inline =
  Leaf | { kind: 'styled'; style: Style; inlines: Inline[] } | { kind: 'link'; target: Target; inlines: Inline[] };

export type Leaf =
  { kind: 'text' | 'code' | 'math'; text: string } | { kind: 'image'; alt: string; url: string } | { kind: 'break' };

export interface Target {
  /** Empty where the page's address gives the link nowhere to go. */
  url: string;
  /** Set on a footnote mark. The label is filled in if the note turns up in the content. */
  note?: { label: string | undefined };
}

/** Bits, so that the styles in force are one number. */
export const Style = { strong: 1, emphasis: 2, strike: 4, superscript: 8, subscript: 16 } as const;
export type Style = (typeof Style)[keyof typeof Style];

export function plainText(inlines: Inline[]): string {
  let text = '';
  for (const inline of inlines) {
    if (inline.kind === 'styled' || inline.kind === 'link') text += plainText(inline.inlines);
    else if (inline.kind === 'break') text += ' ';
    else if (inline.kind !== 'image') text += inline.text;
  }
  return text;
}
