import { isLegacyOffice } from '@pagemill/core';
import type { DecodedSource } from './decode.js';
import { isRemark, LINE_BREAK } from './formats/lines.js';
import type { ListReader, NotAList, Sample } from './formats/reader.js';
import { isNamedAs, LIST_FORMATS, type ListFormat } from './list-formats.js';

export type Clues = Pick<Sample, 'name' | 'url' | 'column'> & { location: string; contentType?: string };

const SAMPLE_LINES = 500;
const ROWS: [string, ListFormat][] = Object.entries(LIST_FORMATS);

/** Finds the first format that claims a source, by its first 64 KiB. */
export async function detect(
  source: DecodedSource,
  clues: Clues,
): Promise<{ format: ListFormat; read: ListReader } | NotAList> {
  const sample = sampleOf(source, clues);
  const notText = isLegacyOffice(source.head)
    ? 'it is an old or password-locked office file; save it as XLSX or CSV'
    : whyNotText(sample);
  for (const [, format] of ROWS) {
    if (format.magic ? !source.head.toString('latin1', 0, 16).startsWith(format.magic) : notText) continue;
    const found = (await format.load()).sniff(sample);
    if (found) return typeof found === 'function' ? { format, read: found } : found;
  }
  return { instead: notText ?? 'it is prose' };
}

function sampleOf({ headText: text, whole }: DecodedSource, { location, contentType = '', ...clues }: Clues): Sample {
  const lines = text.split(LINE_BREAK);
  if (!whole && lines.length > 1) lines.pop();
  const entries = lines.filter((line) => !isRemark(line)).slice(0, SAMPLE_LINES);
  const mediaType = contentType.split(';')[0].trim().toLowerCase();
  const formats = (test: (format: ListFormat) => boolean): string[] =>
    ROWS.filter(([, format]) => test(format)).map(([name]) => name);
  return {
    ...clues,
    text,
    lines,
    entries,
    start: text.slice(Math.max(text.indexOf(entries[0] ?? ''), 0)).trimStart(),
    mediaType,
    namedAs: formats((format) => isNamedAs(format, location) || isNamedAs(format, clues.url ?? '')),
    typedAs: formats((format) => format.mediaTypes.includes(mediaType)),
  };
}

function whyNotText({ text, entries, url, mediaType }: Sample): string | undefined {
  if (text.startsWith('%PDF-')) return 'it is a PDF';
  if (text.startsWith('{\\rtf')) return 'it is rich text; save it as plain text';
  if (url && entries.length === 0 && /html|markdown/.test(mediaType)) return 'it is empty';
  // A stray NUL in a cell doesn't make a file binary.
  return text.slice(0, 1024).split('\0').length > 4
    ? 'it is binary, or UTF-16 without a byte-order mark; save it as UTF-8'
    : undefined;
}
