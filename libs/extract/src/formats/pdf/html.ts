import { escapeUTF8 } from 'entities';
import { splitWhere } from '../grouping.js';
import { nestedList } from '../nested-list.js';
import { BULLET, ITEM_NUMBER, type PageItem, type Paragraph, type Table } from './blocks.js';
import { CJK, characterWidth, LEADER, type Line } from './lines.js';
import { boxAround } from './page.js';

const BROKEN_ADDRESS = /:\/\/(?:\S*[-/_=?&])?$/;

/** Writes blocks as HTML. `words` are those that the document spells with a hyphen. */
export function htmlOf(blocks: PageItem[], words: Set<string>): string {
  const prose = (lines: Line[]): string => escapeUTF8(joinLines(lines, words));
  return splitWhere(blocks, (block, previous) => block.kind !== 'item' || previous.kind !== 'item')
    .map((group) => {
      const [block] = group;
      if (block.kind === 'table') return tableOf(block, prose);
      if (block.kind === 'item') return listOf(group as Paragraph[], prose);
      if (block.kind === 'code') return `<pre>${escapeUTF8(codeOf(block.lines))}</pre>`;
      const tag = block.kind === 'heading' ? `h${block.level}` : 'p';
      return `<${tag}>${prose(block.lines)}</${tag}>`;
    })
    .join('');
}

export function hyphenatedWords(texts: string[]): Set<string> {
  return new Set(
    texts.flatMap((text) => (text.includes('-') && text.toLowerCase().match(/(?<!\p{L})\p{L}+-\p{L}+/gu)) || []),
  );
}

/** A hyphen at a line's end goes, unless the document spells that word with one elsewhere. */
function joinLines(lines: Line[], words: Set<string>): string {
  return lines
    .map(({ text }, at) => {
      const next = lines[at + 1]?.text;
      if (next === undefined || (CJK.test(text.slice(-1)) && CJK.test(next[0]))) return text;
      if (BROKEN_ADDRESS.test(text.slice(-200))) return text;
      const start = /[-‐\u00ad]$/.test(text) && /[\p{L}\p{N}]+.$/u.exec(text.slice(-40))?.[0];
      if (!start) return `${text} `;
      const rest = /^\p{Ll}+/u.exec(next)?.[0];
      return rest && !words.has((start + rest).toLowerCase()) ? text.slice(0, -1) : text;
    })
    .join('')
    .replace(LEADER, ' … ');
}

function tableOf({ rows }: Table, prose: (lines: Line[]) => string): string {
  if (rows.length === 1) return rows[0].map((cell) => `<p>${prose(cell)}</p>`).join('');
  const rowOf = (row: Line[][], at: number): string =>
    row.map((cell) => `<${at === 0 ? 'th' : 'td'}>${prose(cell)}`).join('');
  return `<table>${rows.map((row, at) => `<tr>${rowOf(row, at)}</tr>`).join('')}</table>`;
}

/** Items nest by their indent. Markdown numbers items itself, so a list that jumps starts afresh. */
function listOf(items: Paragraph[], prose: (lines: Line[]) => string): string {
  const outer: { left: number; number: number; start: number | undefined }[] = [];
  return nestedList(
    items.map(({ lines }) => {
      const [{ left, size, text }] = lines;
      // Further in than this is the next column.
      if (left - (outer.at(-1)?.left ?? left) > size * 8) outer.length = 0;
      let sibling: (typeof outer)[number] | undefined;
      while (left - (outer.at(-1)?.left ?? -Infinity) < size * 0.8) sibling = outer.pop();
      const number = Number(ITEM_NUMBER.exec(text)?.[1]);
      const start = Number.isNaN(number) ? undefined : sibling?.number === number - 1 ? sibling.start : number;
      const html = prose(lines).replace(start === undefined ? BULLET : ITEM_NUMBER, '');
      return { html, start, depth: outer.push({ left, number, start }) };
    }),
  );
}

function codeOf(lines: Line[]): string {
  // Each column or page has a margin of its own.
  return splitWhere(lines, (line, above) => line.baseline < above.baseline)
    .flatMap((part) => {
      const { left } = boxAround(part);
      return part.map((line, at) => {
        const indent = Math.min(80, Math.round((line.left - left) / characterWidth(line.runs[0])));
        const isAfterBlank = at > 0 && line.baseline - part[at - 1].baseline > line.size * 2;
        return `${isAfterBlank ? '\n' : ''}${' '.repeat(indent)}${line.text}`;
      });
    })
    .join('\n');
}
