import { inFlags } from '@pagemill/core';
import { printable } from '@pagemill/service';

/** One line to stderr. It may hold a page's or a list's text, which must not act on the terminal. */
export function say(line: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${printable(inFlags(line))}\n`);
}
