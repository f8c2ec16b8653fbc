import { type Body, type PageItem, type Paragraph, SENTENCE_END, type Table } from './blocks.js';
import { LEADER, type Line } from './lines.js';

/** Joins the paragraphs, code and tables that the end of a column or a page cut in two. */
export function joinContinuations(blocks: PageItem[], body: Body): PageItem[] {
  const joined: PageItem[] = [];
  /** The last block but for small print, since footnotes come between the two parts. */
  let open: PageItem | undefined;
  let openPage = 0;
  for (const block of blocks) {
    const isNextPage = block.page === openPage + 1;
    if (
      open?.kind === 'table' &&
      block.kind === 'table' &&
      isNextPage &&
      open.rows[0].length === block.rows[0].length
    ) {
      appendRows(open, block);
    } else if (
      open &&
      open.kind !== 'table' &&
      block.kind !== 'table' &&
      block.page <= openPage + 1 &&
      continues(open, block, isNextPage)
    ) {
      for (const line of block.lines) open.lines.push(line);
      open.isCut = block.isCut;
    } else {
      joined.push(block);
      if (block.kind === 'text' && block.lines[0].size < body.size * 0.93 && block.page === openPage) continue;
      open = block;
    }
    openPage = block.page;
  }
  return joined;
}

function continues(open: Paragraph, next: Paragraph, isNextPage: boolean): boolean {
  const [last, first] = [open.lines[open.lines.length - 1], next.lines[0]];
  const isAtTop = isNextPage || first.baseline < last.baseline;
  if (open.kind === 'code') return next.kind === 'code' && (isAtTop || first.top - last.bottom < first.size * 2);
  if (open.kind === 'heading' || next.kind !== 'text' || Math.abs(last.size - first.size) > 0.5) return false;
  if (SENTENCE_END.test(last.text) || last.text.match(LEADER)) return false;
  if (/^[\p{Ll}\p{Lo}]/u.test(first.text))
    return isAtTop || (open.isCut === true && first.top - last.bottom < first.size * 0.5 && last.text.length > 40);
  return isAtTop && open.isCut === true && last.text.length > 40 && last.bold === first.bold;
}

const textOf = (row: Line[][]): string => row.map((cell) => cell.map(({ text }) => text).join('')).join('\t');

/** The header may be repeated, and the first row may be the rest of the last. */
function appendRows(table: Table, { rows }: Table): void {
  const [first, ...others] = textOf(rows[0]) === textOf(table.rows[0]) ? rows.slice(1) : rows;
  if (!first) return;
  const last = table.rows[table.rows.length - 1];
  const goesOn = (cell: Line[], at: number): boolean =>
    /^\p{Ll}/u.test(cell[0]?.text ?? '') && /^\p{Lu}/u.test(last[at][0]?.text ?? '');
  if (first[0].length === 0 || first.some(goesOn)) for (const [at, cell] of first.entries()) last[at].push(...cell);
  else table.rows.push(first);
  table.rows.push(...others);
}
