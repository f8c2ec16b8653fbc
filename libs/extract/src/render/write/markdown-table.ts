import type { Cell, ContentNode, Table } from '../content.js';
import type { Lines } from './lines.js';
import { codeSpan, inlineMarkdown, inlineTex } from './markdown-inline.js';

/** A label that spans rows is repeated, so that each row can be read alone. Prose is not. */
const LONGEST_REPEATED = 120;
const RULES = { center: ':---:', right: '---:', left: '---' };

export function writePipeTable(table: Table, lines: Lines): void {
  const rows = cellTexts(table, cellMarkdown);
  const [first] = table.rows;
  const writeRow = (cells: string[]): void => lines.write(`| ${cells.join(' | ')} |`);
  writeRow(table.headed ? rows[0] : first.map(() => ''));
  writeRow(first.map((cell) => RULES[cell?.align ?? 'left']));
  for (let row = table.headed ? 1 : 0; row < rows.length; row++) writeRow(rows[row]);
}

function cellMarkdown({ blocks }: Cell): string {
  const paragraph = blocks.length === 1 && blocks[0].kind === 'paragraph' ? blocks[0] : undefined;
  const text = paragraph ? inlineMarkdown(paragraph.inlines, 'cell') : cellLines(blocks).join('<br>');
  return text.includes('|') ? text.replaceAll('|', '\\|') : text;
}

/** What each slot shows in a format that has no spans. */
export function cellTexts({ rows, headed }: Table, textOf: (cell: Cell) => string): string[][] {
  let above: string[] = [];
  return rows.map((cells, row) => {
    above = cells.map((cell, column) => {
      if (!cell || (column > 0 && cell === cells[column - 1])) return '';
      if (row === 0 || cell !== rows[row - 1][column]) return textOf(cell);
      return above[column].length > LONGEST_REPEATED || (headed && cell === rows[0][column]) ? '' : above[column];
    });
    return above;
  });
}

/** A cell of a pipe table holds one line of inline content, so its blocks become lines to join with `<br>`. */
function cellLines(blocks: ContentNode[]): string[] {
  return blocks.flatMap((block): string | string[] => {
    switch (block.kind) {
      case 'paragraph':
      case 'heading':
        return inlineMarkdown(block.inlines, 'cell');
      case 'code':
        return block.text.split('\n').map((line) => (line.trim() === '' ? '' : codeSpan(line, 'cell')));
      case 'math':
        return inlineTex(block.tex.replaceAll('\n', ' '), 'cell');
      case 'rule':
        return [];
      case 'list':
        return block.items.map(({ checked, blocks }, at) => {
          const marker = block.start === undefined ? '-' : `${block.start + at}.`;
          const box = checked === undefined ? '' : checked ? '[x] ' : '[ ] ';
          return `${marker} ${box}${cellLines(blocks).join('<br>')}`;
        });
      case 'table': {
        const rows = cellTexts(block, (cell) => cellLines(cell.blocks).join(' '));
        return [...cellLines(block.caption), ...rows.map((cells) => cells.filter(Boolean).join(', '))];
      }
      default:
        return cellLines(block.blocks);
    }
  });
}
