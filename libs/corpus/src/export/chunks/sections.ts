import { type Anchor, pageNamedBy } from '@pagemill/core';
import MarkdownIt from 'markdown-it';
import type { MarkdownBlock } from '../markdown-blocks.js';

/** Where a line stands in its page. */
export interface Place {
  /** The headings above it, outermost first, as plain text. */
  headings: string[];
  /** `url#anchor` opens its section, or the nearest one around it that has an id. */
  anchor?: string;
  /** In a PDF, from 1. */
  page?: number;
}

const LONGEST_HEADING = 300;
const inlineParser = new MarkdownIt();

/** Returns a function to ask with lines that never decrease. */
export function placeFinder(blocks: MarkdownBlock[], anchors: Anchor[]): (line: number) => Place {
  const headings = blocks.filter(({ kind }) => kind === 'heading');
  let path: { level: number; line: number; text: string; anchor?: string }[] = [];
  let [nextHeading, nextAnchor] = [0, 0];
  let anchor: string | undefined;
  let pageId: string | undefined;
  const passAnchors = (line: number): void => {
    for (; anchors[nextAnchor]?.line <= line; nextAnchor++) {
      const { id, line: own } = anchors[nextAnchor];
      if (pageNamedBy(id)) pageId = id;
      else anchor = id;
      const heading = path.at(-1);
      if (heading?.line === own) heading.anchor = anchor;
    }
  };
  return (line) => {
    for (; headings[nextHeading]?.line <= line; nextHeading++) {
      const { level, source, line: own } = headings[nextHeading];
      passAnchors(own - 1);
      path = path.filter((outer) => outer.level < level);
      anchor = path.at(-1)?.anchor;
      path.push({ level, line: own, text: plainText(source), anchor });
    }
    passAnchors(line);
    return {
      headings: path.map(({ text }) => text),
      anchor: pageId ?? anchor,
      page: pageNamedBy(pageId ?? ''),
    };
  };
}

function plainText(source: string): string {
  if (!/[\\`*_[<&~\n]/.test(source)) return source.slice(0, LONGEST_HEADING);
  const tokens = inlineParser.parseInline(source, {})[0].children ?? [];
  const text = tokens.map(({ type, content }) => (type.endsWith('break') ? ' ' : content)).join('');
  return text.trim().slice(0, LONGEST_HEADING);
}
