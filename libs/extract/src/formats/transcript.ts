import type { Limits } from '../limits.js';

/** What a binary file says, as HTML for the renderer. It is plain data, since it comes from a thread. */
export interface Transcript {
  /** In order. In a format with pages or slides, each holds the blocks that start on one. */
  parts: { html: string; page?: number }[];
  /** As the file gives them. */
  properties: Partial<Record<'title' | 'author' | 'date' | 'description' | 'language', unknown>>;
  /** Links that are not in the HTML. */
  urls: string[];
  limitations: string[];
}

/** The module that reads one binary format. Whatever it throws but an `ExtractError` means that the file is damaged. */
export interface Transcriber {
  transcribe(bytes: Uint8Array, limits: Limits): Promise<Transcript>;
}
