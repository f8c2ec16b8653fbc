import type { ContentNode, Item, List } from '../content.js';
import { escapeTex, longestBacktickRun } from './escape.js';
import { Lines } from './lines.js';
import { inlineMarkdown } from './markdown-inline.js';
import { writePipeTable } from './markdown-table.js';
import type { Output } from './output.js';

const STARTS_A_BLOCK = /^(?:[>#=~|]|[-+*_](?:[-+*_ ]|$)|\d+[.)]|\[.*\]:)/m;

/** An id, and the length of the output before its block and that block's line break. */
export interface Mark {
  id: string;
  offset: number;
}

export function writeMarkdown(blocks: ContentNode[], output: Output, marks: Mark[] = []): void {
  new MarkdownWriter(new Lines(output), marks).blocks(blocks, false);
}

class MarkdownWriter {
  /** The marker of the list just written: a list right after it needs another, or the two would be read as one. */
  private lastMarker = '';

  constructor(
    private readonly lines: Lines,
    private readonly marks: Mark[],
  ) {}

  blocks(blocks: ContentNode[], tight: boolean): void {
    for (const block of blocks) {
      if (!tight && block.kind !== 'group') this.lines.gap();
      this.block(block);
      if (block.kind !== 'list' && block.kind !== 'group') this.lastMarker = '';
    }
  }

  private block(block: ContentNode): void {
    const { lines } = this;
    if ((block.kind === 'heading' || block.kind === 'paragraph') && block.id)
      this.marks.push({ id: block.id, offset: lines.output.length });
    switch (block.kind) {
      case 'paragraph':
        lines.write(inlineMarkdown(block.inlines, 'paragraph'));
        break;
      case 'heading':
        lines.write(`${'#'.repeat(block.level)} ${inlineMarkdown(block.inlines, 'heading')}`);
        break;
      case 'code': {
        const fence = '`'.repeat(Math.max(3, longestBacktickRun(block.text) + 1));
        lines.write(`${fence}${block.language}\n${block.text}\n${fence}`);
        break;
      }
      case 'math': {
        // To a parser that knows no math these lines are a paragraph, which none of them may end.
        const tex = escapeTex(block.tex);
        lines.write(STARTS_A_BLOCK.test(tex) ? `$$${tex.replaceAll('\n', ' ')}$$` : `$$\n${tex}\n$$`);
        break;
      }
      case 'rule':
        lines.write('---');
        break;
      case 'quote':
        this.container('> ', '> ', block.blocks, false);
        break;
      case 'note':
        this.container(`[^${block.label}]: `, '    ', block.blocks, false);
        break;
      case 'group':
        this.blocks(block.blocks, false);
        break;
      case 'list':
        this.list(block);
        break;
      case 'table':
        this.blocks(block.caption, true);
        if (block.caption.length > 0) lines.gap();
        writePipeTable(block, lines);
    }
  }

  private container(marker: string, indent: string, blocks: ContentNode[], tight: boolean): void {
    this.lastMarker = '';
    this.lines.within(marker, indent, () => this.blocks(blocks, tight));
  }

  private list({ start, items }: List): void {
    const [usual, other] = start === undefined ? '-*' : '.)';
    const sign = this.lastMarker === usual ? other : usual;
    const tight = items.every(isTight);
    items.forEach(({ checked, blocks }, at) => {
      if (at > 0 && !tight) this.lines.gap();
      const marker = `${start === undefined ? '' : start + at}${sign} `;
      const box = checked === undefined || blocks[0].kind !== 'paragraph' ? '' : checked ? '[x] ' : '[ ] ';
      this.container(marker + box, ' '.repeat(marker.length), blocks, tight);
    });
    this.lastMarker = sign;
  }
}

/** Only a bulleted list, or one that counts from 1, may follow a paragraph with no blank line. */
function isTight({ blocks }: Item): boolean {
  if (blocks.length === 1) return true;
  const [first, second] = blocks;
  return blocks.length === 2 && first.kind === 'paragraph' && second.kind === 'list' && (second.start ?? 1) === 1;
}
