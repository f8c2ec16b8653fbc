import type { Image, Link } from '../types.js';
import { type ContentNode, type Inline, plainText } from './content.js';

/** The links and images of the content, each URL once with the first text that it had, sorted by URL. */
export function referencesOf(content: ContentNode[]): { links: Link[]; images: Image[] } {
  const links = new Map<string, string>();
  const images = new Map<string, string>();

  function visitInlines(inlines: Inline[]): void {
    for (const inline of inlines) {
      if (inline.kind === 'image' && !images.get(inline.url)) images.set(inline.url, inline.alt);
      if (inline.kind === 'styled' || inline.kind === 'link') visitInlines(inline.inlines);
      if (inline.kind !== 'link') continue;
      const { url, note } = inline.target;
      if (url !== '' && !note?.label && !links.get(url)) links.set(url, plainText(inline.inlines).trim());
    }
  }

  function visit(blocks: ContentNode[]): void {
    for (const block of blocks) {
      if (block.kind === 'paragraph' || block.kind === 'heading') visitInlines(block.inlines);
      else if (block.kind === 'list') for (const item of block.items) visit(item.blocks);
      else if (block.kind === 'table') {
        visit(block.caption);
        for (const cell of new Set(block.rows.flat())) if (cell) visit(cell.blocks);
      } else if ('blocks' in block) visit(block.blocks);
    }
  }

  visit(content);
  return {
    links: [...links.keys()].sort().map((url) => ({ text: links.get(url) ?? '', url })),
    images: [...images.keys()].sort().map((url) => ({ alt: images.get(url) ?? '', url })),
  };
}
