import type { Anchor } from '@pagemill/core';
import type { Deadline } from '../deadline.js';
import type { Limits } from '../limits.js';
import type { Extraction, ExtractionSettings } from '../types.js';

/** One extraction, as each format's reader is given it. */
export interface ReadContext {
  url: URL;
  /** The `Refresh` header. */
  refresh?: string;
  settings: ExtractionSettings;
  limits: Limits;
  deadline: Deadline;
}

export interface Content extends Pick<Extraction, 'markdown' | 'metadata' | 'extractor' | 'limitations'> {
  anchors?: Anchor[];
  /** The content's other forms, which some formats build only when asked. */
  forms(): Pick<Extraction, 'links' | 'images' | 'text' | 'html'>;
}

/** A page that has been opened. What it tells a crawler is known even when `content` goes on to refuse it. */
export interface Opened {
  noindex: boolean;
  outlinks(): string[];
  content(): Content;
}
