import type { BinaryFormat, TextFormat } from '@pagemill/core';
import { openMarkdown } from './markdown.js';
import type { Opened, ReadContext } from './reader.js';
import { openText } from './text.js';

/** Each is given its document decoded to UTF-8. HTML is not here, since it is scanned as it arrives. */
export const TEXT_READERS: Record<Exclude<TextFormat, 'html'>, (utf8: Buffer, context: ReadContext) => Opened> = {
  markdown: openMarkdown,
  text: openText,
};

/** Its reader runs in a thread, and is in the table in `transcribe.thread.ts`. It keeps its own time. */
export async function openBinary(format: BinaryFormat, bytes: Buffer, context: ReadContext): Promise<Opened> {
  return (await import('./binary.js')).openTranscribed(format, bytes, context);
}
