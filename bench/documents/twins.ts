import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The readers are tuned on `tuning` alone. The published scores are those of `held-out`. */
export const SPLITS = ['tuning', 'held-out'] as const;
export type Split = (typeof SPLITS)[number];

/** Each kind's folder holds its documents. A document's twin is `html/NAME.html`. */
export const KINDS = ['manuals', 'untagged', 'tagged', 'docx'] as const;

export const twinsFolder: string = process.env.PAGEMILL_TWINS ?? join(tmpdir(), 'pagemill-twins');

export function folderOf(split: Split, kind: (typeof KINDS)[number] | 'html'): string {
  const folder = join(twinsFolder, split, kind);
  mkdirSync(folder, { recursive: true });
  return folder;
}
