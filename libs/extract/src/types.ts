import type { Anchor, BinaryFormat, ExtractionSettings, Format, Metadata } from '@pagemill/core';
import type { Document } from 'domhandler';
import type { ExtractError, ExtractErrorCode, Wall } from './errors.js';

export type { ExtractionSettings, Metadata };

export interface Link {
  text: string;
  url: string;
}

export interface Image {
  alt: string;
  url: string;
}

export interface ExtractOptions extends ExtractionSettings {
  /** Where the page came from. It is never requested. */
  url: string;
  /** The `Content-Type` header, where there was one. */
  contentType?: string;
  /** The `Refresh` header, where there was one. */
  refresh?: string;
}

export type { ExtractErrorCode, Format, Wall };

export interface Extraction {
  /** Without frontmatter. */
  markdown: string;
  metadata: Metadata;
  /** Where the source's ids and pages lie in the Markdown. */
  anchors?: Anchor[];
  links: Link[];
  images: Image[];
  contentType: string;
  encoding: string;
  format: Format;
  extractor: 'pagemill' | 'readability' | 'passthrough' | BinaryFormat;
  limitations: string[];
  /** The content as plain text, built on demand. */
  text(): string;
  /** The content as cleaned HTML, built on demand. */
  html(): string;
  /** The cleaned HTML as a domhandler tree, built on demand. */
  tree(): Document;
}

export interface ForCrawlers {
  noindex: boolean;
  /** The absolute http(s) links of the whole page that may be followed, in page order. Built on demand. */
  outlinks(): string[];
}

/** A page as the pipeline sees it: a refusal is a value, and still has links for a crawl to follow. */
export type Reading = ForCrawlers &
  (
    | { kind: 'content'; extraction: Extraction }
    /** A prompt meta refresh or `Refresh` header, on a page with nothing else to say. `url` is absolute http(s). */
    | { kind: 'redirect'; url: string; seconds: number }
    | { kind: 'refused'; reason: ExtractErrorCode | Wall; message: string; error: ExtractError }
  );
