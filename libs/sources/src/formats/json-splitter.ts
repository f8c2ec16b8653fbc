import { MAX_RECORD_LENGTH } from './lines.js';
import type { TextParser } from './reader.js';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
/** With this bit set, a square bracket has the code of a curly one. */
const CURLY = 0x20;
const OPEN = 0x7b;
const CLOSE = 0x7d;

const MAX_OBJECT_LENGTH = 128 * 1024 * 1024;

/**
 * Cuts JSON into texts that can be parsed one at a time: the items of each outermost array, which may so be of any
 * size, and each outermost object.
 */
export function jsonSplitter(
  onItem: (json: string, number: number) => void,
  onObject: (json: string) => void,
): TextParser {
  let depth = 0;
  let inArray = false;
  let inString = false;
  let escaped = false;
  let inComment = false;
  let partial = '';
  let items = 0;

  function finish(json: string): void {
    partial = '';
    if (!inArray) onObject(`{${json}}`);
    else if (json.trim() !== '') onItem(json, ++items);
  }

  function outside(character: string): void {
    inComment = '#/`'.includes(character) || (inComment && character !== '\n' && character !== '\r');
    if (!inComment && !/[\s,\p{Cc}]/u.test(character)) throw new Error('it has text outside its JSON');
  }

  return {
    write(text): void {
      let start = 0;
      for (let at = 0; at < text.length; at++) {
        const code = text.charCodeAt(at);
        if (inString) {
          inString = escaped || code !== QUOTE;
          escaped = !escaped && code === BACKSLASH;
        } else if ((code | CURLY) === OPEN && !inComment) {
          if (depth++ > 0) continue;
          inArray = code !== OPEN;
          start = at + 1;
        } else if (depth === 0) {
          outside(text[at]);
        } else if (code === QUOTE) {
          inString = true;
        } else if (code === COMMA ? inArray && depth === 1 : (code | CURLY) === CLOSE && --depth === 0) {
          finish(partial + text.slice(start, at));
          start = at + 1;
        }
      }
      if (depth > 0) partial += text.slice(start);
      if (inArray && partial.length > MAX_RECORD_LENGTH) throw new Error(`item ${items + 1} is longer than 16 MiB`);
      if (partial.length > MAX_OBJECT_LENGTH) {
        throw new Error('it is one JSON object of over 128 MiB; save it as an array or as JSON Lines');
      }
    },
    end(cut): void {
      if (depth > 0 && !cut) throw new Error(`its JSON breaks off${items > 0 ? ` after item ${items}` : ''}`);
    },
  };
}
