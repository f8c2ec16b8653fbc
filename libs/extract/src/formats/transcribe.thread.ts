import { type BinaryFormat, DOCUMENT_FORMATS } from '@pagemill/core';
import { ExtractError } from '../errors.js';
import type { Limits } from '../limits.js';
import type { Transcriber, Transcript } from './transcript.js';

export interface Task {
  format: BinaryFormat;
  bytes: Uint8Array;
  limits: Limits;
}

/** An error would lose its class and its code on the way. */
export type Reply = Transcript | Pick<ExtractError, 'code' | 'message'>;

const BINARY_READERS: Record<BinaryFormat, () => Promise<Transcriber>> = {
  pdf: () => import('./pdf/index.js'),
  docx: () => import('./office/docx.js'),
  xlsx: () => import('./office/xlsx.js'),
  pptx: () => import('./office/pptx.js'),
};

// pdf.js drops promises when a file is damaged.
process.on('unhandledRejection', () => {});

/** Loads a reader, so that a file is not charged the time. One that does not load is our fault, not the file's. */
export async function prepare(format: BinaryFormat): Promise<void> {
  await BINARY_READERS[format]();
}

export default async function transcribe({ format, bytes, limits }: Task): Promise<Reply> {
  try {
    return await (await BINARY_READERS[format]()).transcribe(bytes, limits);
  } catch (error) {
    if (error instanceof ExtractError) return { code: error.code, message: error.message };
    const { name } = DOCUMENT_FORMATS[format];
    return { code: 'invalid-content', message: `The ${name} file is damaged, or is not a ${name} file` };
  }
}
