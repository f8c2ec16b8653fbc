import type { Findings } from '../findings.js';
import { SourceError } from '../source.js';

/** What a file's format is told from: its first 64 KiB, and where it came from. */
export interface Sample {
  text: string;
  /** The whole lines of `text`. */
  lines: string[];
  /** The first lines that are neither blank nor comments. */
  entries: string[];
  /** The text from the first entry on. */
  start: string;
  /** The location, fit for a message. */
  name: string;
  /** Where a remote source was found. It may be an ordinary page. */
  url?: string;
  /** In lower case, without parameters. */
  mediaType: string;
  column?: string;
  /** The formats that its name, and its media type, speak for. */
  namedAs: string[];
  typedAs: string[];
}

/** A file's content. A reader takes one or the other. */
export interface ListFile {
  bytes: AsyncIterable<Uint8Array>;
  text: AsyncIterable<string>;
}

/** Adds to `findings`, and yields whenever they may be taken away. Throws where the rest can't be read. */
export type ListReader = (file: ListFile, findings: Findings) => AsyncIterable<void>;

/** `instead` says what the file is. */
export type NotAList = { instead: string };

/** Undefined leaves the file to the formats that follow. */
export type Sniff = (sample: Sample) => ListReader | NotAList | undefined;

/** Reads one format from pieces of text. Either method throws where the rest of the file can't be read. */
export interface TextParser {
  write(text: string): void;
  /** If the text was `cut` off, its last entry is not to be trusted. */
  end(cut: boolean): void;
}

export function textReader(createParser: (findings: Findings) => TextParser): ListReader {
  return async function* read({ text }, findings) {
    const parser = createParser(findings);
    try {
      for await (const piece of text) yield parser.write(piece);
    } catch (error) {
      // The parser may be holding whole entries back.
      if (!(error instanceof SourceError)) parser.end(true);
      throw error;
    }
    yield parser.end(false);
  };
}

export const PROSE: NotAList = { instead: 'it is prose' };

/** From a URL, text is a page unless it is mostly URLs. One row is allowed for a header. */
export function hasEnoughUrls({ url, typedAs }: Sample, withUrls: number, rows: number): boolean {
  return !url || typedAs.length > 0 || (withUrls > 0 && withUrls * 2 >= rows - 1);
}
