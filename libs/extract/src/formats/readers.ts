import type { BinaryFormat, TextFormat } from '@pagemill/core';
import { openMarkdown } from './markdown.js';
import type { Opened, ReadContext } from './reader.js';
import { openText } from './text.js';

/** Each is given its document decoded to UTF-8. HTML is not here, since it is scanned as it arrives. */
export const TEXT_READERS: Record<Exclude<TextFormat, 'html'>, (utf8: Buffer, context: ReadContext) => Opened> = {
  markdown: openMarkdown,
  text: openText,
};

/** Each is loaded on demand, and keeps its own time, since a file may wait for its turn on a thread. */
export const BINARY_READERS: Record<BinaryFormat, (bytes: Buffer, context: ReadContext) => Promise<Opened>> = {
  pdf: async (bytes, context) => (await import('./binary.js')).openBinary('pdf', bytes, context),
};
