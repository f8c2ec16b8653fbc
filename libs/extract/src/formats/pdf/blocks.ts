import type { Line } from './lines.js';
import type { Box } from './page.js';

export type PageItem = Paragraph | Table;

export interface Paragraph {
  kind: 'text' | 'code' | 'item' | 'heading';
  lines: Line[];
  /** Where it starts. */
  page: number;
  /** A heading's. */
  level?: number;
  /** Its last line reaches the margin of a column that ends there, so it may go on in the next. */
  isCut?: boolean;
}

export interface Table extends Box {
  kind: 'table';
  /** Each cell's lines. */
  rows: Line[][][];
  page: number;
}

/** What is read in one go, from the top: a column or a tagged element, or a table. */
export type Flow = { kind: 'lines'; lines: Line[]; headingLevel?: number; startsItem?: boolean } | Table;

/** How the document sets its running text. */
export interface Body {
  size: number;
  /** The distance between the lines of a paragraph, in font sizes. */
  leading: number;
  monospace: boolean;
}

export const BULLET = /^(?:[•◦▪■□●○‣∙·➢➤►✓\ue000-\uf8ff]\s*|[-–*]\s+)(?=\S)/;
export const ITEM_NUMBER = /^(\d{1,3})[.)](?:\s+|(?=\p{Lu}))/u;
export const SECTION_NUMBER = /^(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*\.?(?=\s+\S)/;
export const SENTENCE_END = /[.!?:。！？]["”’)]?[⁰¹²³⁴-⁹]*$/;
