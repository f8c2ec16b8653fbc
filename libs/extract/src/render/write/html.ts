import { escapeText, escapeUTF8 } from 'entities/escape';
import { type ContentNode, type Inline, type List, Style, type Table } from '../content.js';
import type { Output } from './output.js';

const STYLE_TAGS: Record<Style, string> = {
  [Style.strong]: 'strong',
  [Style.emphasis]: 'em',
  [Style.strike]: 'del',
  [Style.superscript]: 'sup',
  [Style.subscript]: 'sub',
};

/** Every tag and attribute is written here and none is copied from the page, so there is nothing to sanitise. */
export function writeHtml(blocks: ContentNode[], output: Output): void {
  blocks.forEach((block, at) => {
    if (at > 0) output.write('\n');
    writeBlock(block, output);
  });
}

function writeBlock(block: ContentNode, output: Output): void {
  switch (block.kind) {
    case 'paragraph':
      output.write(`<p>${inlineHtml(block.inlines)}</p>`);
      break;
    case 'heading':
      output.write(`<h${block.level}>${inlineHtml(block.inlines)}</h${block.level}>`);
      break;
    case 'code': {
      const language = block.language && ` class="language-${escapeUTF8(block.language)}"`;
      output.write(`<pre><code${language}>${escapeText(block.text)}</code></pre>`);
      break;
    }
    case 'math':
      output.write(`<div class="math display">\\[${escapeText(block.tex)}\\]</div>`);
      break;
    case 'rule':
      output.write('<hr>');
      break;
    case 'quote':
      output.write('<blockquote>');
      writeHtml(block.blocks, output);
      output.write('</blockquote>');
      break;
    case 'note':
      output.write(`<div role="doc-footnote" id="note-${block.label}"><sup>${block.label}</sup> `);
      writeHtml(block.blocks, output);
      output.write('</div>');
      break;
    case 'group':
      writeElement(block.tag, '', block.blocks, output);
      break;
    case 'list':
      writeList(block, output);
      break;
    case 'table':
      writeTable(block, output);
  }
}

function writeElement(tag: string, attributes: string, blocks: ContentNode[], output: Output, lead = ''): void {
  const [first] = blocks;
  output.write(`<${tag}${attributes}>${lead}`);
  if (blocks.length === 1 && first.kind === 'paragraph') output.write(inlineHtml(first.inlines));
  else writeHtml(blocks, output);
  output.write(`</${tag}>`);
}

function writeList({ start, items }: List, output: Output): void {
  const tag = start === undefined ? 'ul' : 'ol';
  output.write(`<${tag}${start === undefined || start === 1 ? '' : ` start="${start}"`}>\n`);
  for (const { checked, blocks } of items) {
    const box = checked === undefined ? '' : `<input type="checkbox" disabled${checked ? ' checked' : ''}> `;
    writeElement('li', '', blocks, output, box);
    output.write('\n');
  }
  output.write(`</${tag}>`);
}

function writeTable({ caption, rows }: Table, output: Output): void {
  output.write('<table>\n');
  if (caption.length > 0) writeElement('caption', '', caption, output);
  rows.forEach((cells, row) => {
    output.write('<tr>');
    cells.forEach((cell, column) => {
      if (!cell) output.write('<td></td>');
      if (!cell || cell === cells[column - 1] || cell === rows[row - 1]?.[column]) return;
      let columns = 1;
      while (cells[column + columns] === cell) columns++;
      let height = 1;
      while (rows[row + height]?.[column] === cell) height++;
      const spans = (columns > 1 ? ` colspan="${columns}"` : '') + (height > 1 ? ` rowspan="${height}"` : '');
      writeElement(
        cell.header ? 'th' : 'td',
        spans + (cell.align ? ` align="${cell.align}"` : ''),
        cell.blocks,
        output,
      );
    });
    output.write('</tr>\n');
  });
  output.write('</table>');
}

function inlineHtml(inlines: Inline[]): string {
  return inlines.map(htmlOf).join('');
}

function htmlOf(inline: Inline): string {
  switch (inline.kind) {
    case 'text':
      return escapeText(inline.text);
    case 'code':
      return `<code>${escapeText(inline.text)}</code>`;
    case 'math':
      return `<span class="math inline">\\(${escapeText(inline.text)}\\)</span>`;
    case 'image':
      return `<img src="${escapeUTF8(inline.url)}" alt="${escapeUTF8(inline.alt)}">`;
    case 'break':
      return '<br>';
    case 'styled':
      return `<${STYLE_TAGS[inline.style]}>${inlineHtml(inline.inlines)}</${STYLE_TAGS[inline.style]}>`;
    case 'link': {
      const { url, note } = inline.target;
      if (note?.label) return `<sup><a role="doc-noteref" href="#note-${note.label}">${note.label}</a></sup>`;
      return url === '' ? inlineHtml(inline.inlines) : `<a href="${escapeUTF8(url)}">${inlineHtml(inline.inlines)}</a>`;
    }
  }
}
