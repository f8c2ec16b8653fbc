import type { Anchor } from '@pagemill/core';
import type { Page } from '../scan/page.js';
import type { Image, Link } from '../types.js';
import type { ContentNode } from './content.js';
import { collapse } from './read/characters.js';
import { Reader } from './read/reader.js';
import { Urls } from './read/urls.js';
import { referencesOf } from './references.js';
import { writeHtml } from './write/html.js';
import { type Mark, writeMarkdown } from './write/markdown.js';
import { Output } from './write/output.js';
import { writeText } from './write/text.js';

export interface RenderOptions {
  /** What relative links resolve against: the page's `base`, or else its URL. */
  baseUrl: string;
  maxOutputBytes: number;
  /** Paragraphs of plain text to write after the page's own. */
  appended?: string[];
}

/** All but the Markdown is built on demand. That needs nothing of the page, so it outlives the next scan. */
export interface Rendering {
  readonly markdown: string;
  readonly anchors?: Anchor[];
  readonly links: Link[];
  readonly images: Image[];
  text(): string;
  html(): string;
}

/** Renders the nodes of a page that the selection keeps. Throws `output-limit`. */
export function renderMarkdown(page: Page, { kept }: { kept: Uint8Array }, options: RenderOptions): Rendering {
  const { baseUrl, maxOutputBytes, appended = [] } = options;
  const content = new Reader(page, kept, new Urls(baseUrl, maxOutputBytes)).read();
  for (const text of appended.map((line) => collapse(line).trim()))
    if (text !== '') content.push({ kind: 'paragraph', inlines: [{ kind: 'text', text }] });
  return new RenderedContent(content, maxOutputBytes);
}

class RenderedContent implements Rendering {
  readonly markdown: string;
  readonly anchors: Anchor[];
  private references: { links: Link[]; images: Image[] } | undefined;

  constructor(
    private readonly content: ContentNode[],
    private readonly maxOutputBytes: number,
  ) {
    const marks: Mark[] = [];
    this.markdown = this.written((blocks, output) => writeMarkdown(blocks, output, marks));
    this.anchors = anchorsAt(marks, this.markdown);
  }

  get links(): Link[] {
    this.references ??= referencesOf(this.content);
    return this.references.links;
  }

  get images(): Image[] {
    this.references ??= referencesOf(this.content);
    return this.references.images;
  }

  text(): string {
    return this.written(writeText);
  }

  html(): string {
    return this.written(writeHtml);
  }

  private written(write: (blocks: ContentNode[], output: Output) => void): string {
    const output = new Output(this.maxOutputBytes);
    write(this.content, output);
    return output.finish();
  }
}

function anchorsAt(marks: Mark[], markdown: string): Anchor[] {
  let line = 0;
  let lineEnd = markdown.indexOf('\n');
  return marks.map(({ id, offset }) => {
    for (; lineEnd >= 0 && lineEnd <= offset; line++) lineEnd = markdown.indexOf('\n', lineEnd + 1);
    return { line, id };
  });
}
