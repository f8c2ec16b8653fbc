import MarkdownIt from 'markdown-it';

/** Finds blocks and their lines, and leaves their text unparsed. */
export const blockParser = new MarkdownIt();
blockParser.core.ruler.enableOnly(['block']);

/** A block of the Markdown, from its first line up to the next block's. */
export interface MarkdownBlock {
  kind: 'heading' | 'paragraph' | 'fence' | 'table' | 'list' | 'container' | 'other';
  line: number;
  /** A heading's level. */
  level: number;
  /** A heading's or a paragraph's inline source, or a fence's backticks or tildes. */
  source: string;
  children: MarkdownBlock[];
}

const KINDS: Record<string, MarkdownBlock['kind']> = {
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  fence: 'fence',
  table_open: 'table',
  bullet_list_open: 'list',
  ordered_list_open: 'list',
  list_item_open: 'container',
  blockquote_open: 'container',
};

export function blocksOf(markdown: string): MarkdownBlock[] {
  const tokens = blockParser.parse(markdown, {});
  const top: MarkdownBlock[] = [];
  const siblingsAt: (MarkdownBlock[] | undefined)[] = [top];
  for (const [index, { type, map, level, markup, tag, nesting }] of tokens.entries()) {
    if (nesting < 0) continue;
    const siblings = siblingsAt[level];
    siblingsAt[level + 1] = undefined;
    if (!siblings || !map) continue;
    const kind = KINDS[type] ?? 'other';
    const source = kind === 'heading' || kind === 'paragraph' ? tokens[index + 1].content : markup;
    const block: MarkdownBlock = {
      kind,
      line: map[0],
      level: kind === 'heading' ? Number(tag[1]) : 0,
      source,
      children: [],
    };
    siblings.push(block);
    if (kind === 'list' || kind === 'container') siblingsAt[level + 1] = block.children;
  }
  // Link definitions make no token.
  return top.length > 0 ? top : [{ kind: 'other', line: 0, level: 0, source: '', children: [] }];
}
