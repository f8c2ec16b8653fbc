import { type ContentNode, type Inline, Style } from '../content.js';
import { Lines } from './lines.js';
import { cellTexts } from './markdown-table.js';
import { Output } from './output.js';

export function writeText(blocks: ContentNode[], output: Output): void {
  writeBlocks(blocks, new Lines(output), false);
}

function writeBlocks(blocks: ContentNode[], lines: Lines, tight: boolean): void {
  const write = (text: string): void => {
    if (text === '') return;
    if (!tight) lines.gap();
    lines.write(text);
  };
  for (const block of blocks) {
    switch (block.kind) {
      case 'paragraph':
      case 'heading':
        write(inlineText(block.inlines).trim());
        break;
      case 'code':
        write(block.text);
        break;
      case 'math':
        write(block.tex);
        break;
      case 'quote':
      case 'group':
        writeBlocks(block.blocks, lines, tight);
        break;
      case 'note':
        if (!tight) lines.gap();
        lines.within(`[${block.label}] `, '', () => writeBlocks(block.blocks, lines, true));
        break;
      case 'list':
        if (!tight) lines.gap();
        block.items.forEach(({ checked, blocks }, at) => {
          const marker = block.start === undefined ? '- ' : `${block.start + at}. `;
          const box = checked === undefined ? '' : checked ? '[x] ' : '[ ] ';
          lines.within(marker + box, ' '.repeat(marker.length), () => writeBlocks(blocks, lines, true));
        });
        break;
      case 'table':
        writeBlocks(block.caption, lines, tight);
        if (!tight) lines.gap();
        for (const cells of cellTexts(block, (cell) => oneLine(cell.blocks))) lines.write(cells.join('\t'));
    }
  }
}

function oneLine(blocks: ContentNode[]): string {
  const output = new Output(Number.POSITIVE_INFINITY);
  writeText(blocks, output);
  return output.finish().replace(/\s+/g, ' ');
}

function inlineText(inlines: Inline[]): string {
  let text = '';
  for (const inline of inlines) {
    if (inline.kind === 'break') text += '\n';
    else if (inline.kind === 'link') {
      text += inline.target.note?.label ? `[${inline.target.note.label}]` : inlineText(inline.inlines);
    } else if (inline.kind === 'styled') {
      text += (inline.style === Style.superscript ? '^' : '') + inlineText(inline.inlines);
    } else if (inline.kind !== 'image') text += inline.text;
  }
  return text;
}
