import type { Findings } from '../findings.js';
import type { TextParser } from './reader.js';

export const LINE_BREAK = /\r\n|\n|\r/;
export const MAX_RECORD_LENGTH = 16 * 1024 * 1024;

/** A blank line, a spreadsheet's empty row, a `#` or `//` comment, a code fence, or the end-of-file mark of DOS. */
export function isRemark(line: string): boolean {
  return (
    !line.startsWith('http') &&
    /^(?:[\s,;"|\p{Cc}\u200b]*$|\s*"?#(?![,;\t]\S|"[,;\t]\S)|\s*\/\/\s|```\w*\s*$)/u.test(line)
  );
}

/** Cuts pieces of text into lines, numbered from 1. A line past the limit is reported and never held in memory. */
export function lineParser(
  findings: Findings,
  onLine: (line: string, number: number) => void,
  onEnd?: () => void,
): TextParser {
  let number = 0;
  let partial = '';
  let overlong = false;
  let afterReturn = false;

  function finish(line: string): void {
    number++;
    if (overlong) findings.malformed(`line ${number}`, `it is longer than ${MAX_RECORD_LENGTH / 1024 / 1024} MiB`);
    else if (line !== '') onLine(line, number);
    overlong = false;
  }

  return {
    write(piece): void {
      const text = afterReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
      afterReturn = piece.endsWith('\r');
      const lines = text.includes('\r') ? text.split(LINE_BREAK) : text.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      for (const line of lines) finish(line);
      overlong ||= partial.length > MAX_RECORD_LENGTH;
      if (overlong) partial = '';
    },
    end(cut): void {
      if (!cut) finish(partial);
      onEnd?.();
    },
  };
}
