import { type Cell, type Row, readWorkbook, type Sheet } from '@pagemill/office';
import { escapeUTF8 } from 'entities';
import { checkOutputLength, type Limits } from '../../limits.js';
import { splitWhere } from '../grouping.js';
import type { Transcript } from '../transcript.js';
import { transcribePackage } from './package.js';

export function transcribe(bytes: Uint8Array, limits: Limits): Promise<Transcript> {
  return transcribePackage(bytes, async (file) => {
    const parts: Transcript['parts'] = [];
    let length = 0;
    for await (const sheet of readWorkbook(file)) {
      const rows = shownRows(sheet);
      if (rows.length === 0) continue;
      let html = `<h2>${escapeUTF8(sheet.name)}</h2>`;
      for (const block of blocksOf(rows)) {
        const cells = block.flatMap((row) => row.cells);
        const columns = [...new Set(cells.map(({ column }) => column))].sort((a, b) => a - b);
        // One string may fill every cell, and a few cells may make a vast table.
        length += cells.reduce((sum, { text }) => sum + text.length, block.length * columns.length * 3);
        checkOutputLength(length, limits);
        html +=
          block.length > 1 && columns.length > 1
            ? tableOf(block, columns)
            : cells.map((cell) => `<p>${cellOf(cell)}</p>`).join('');
      }
      const notes = sheet.notes.map(({ place, text }) => `<li>${escapeUTF8(`Note on ${place}: ${text}`)}</li>`);
      parts.push({ html: `${html}<ul>${notes.join('')}</ul>` });
    }
    return { parts, limitations: ['Images, charts, and hidden sheets, rows and columns are left out.'] };
  });
}

function shownRows({ rows, hiddenColumns }: Sheet): Row[] {
  const isShown = ({ column }: Cell): boolean =>
    !hiddenColumns.some(([first, last]) => column >= first && column <= last);
  for (const row of hiddenColumns.length > 0 ? rows : []) row.cells = row.cells.filter(isShown);
  return rows.filter(({ hidden, cells }) => !hidden && cells.length > 0);
}

/** A sheet may have titles above a table, and several tables. An empty row before more figures is only a space in one. */
function blocksOf(rows: Row[]): Row[][] {
  return splitWhere(rows, (row, above, [first]) => {
    if (first.cells.length === 1) return true;
    if (row.number === above.number + 1) return false;
    const hasFigures = ({ cells }: Row): boolean => cells.some(({ isNumber }) => isNumber);
    return row.cells.length === 1 || (hasFigures(above) && !hasFigures(row));
  });
}

function tableOf(rows: Row[], columns: number[]): string {
  const lines = rows.map(({ cells }, at) => {
    const byColumn = new Map(cells.map((cell) => [cell.column, cellOf(cell)]));
    return `<tr>${columns.map((column) => `<${at === 0 ? 'th' : 'td'}>${byColumn.get(column) ?? ''}`).join('')}`;
  });
  return `<table>${lines.join('')}</table>`;
}

function cellOf({ text, link }: Cell): string {
  const html = escapeUTF8(text).replaceAll('\n', '<br>');
  return link ? `<a href="${escapeUTF8(link)}">${html}</a>` : html;
}
