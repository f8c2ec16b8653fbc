import { type Anchor, pageNamedBy } from '@pagemill/core';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { type Budget, cutIntoChunks } from './cuts.js';
import { Divider, joined, type Piece, Rank } from './pieces.js';
import { type Place, placeFinder } from './sections.js';

export interface Chunk extends Place {
  /** In the cl100k encoding. */
  tokens: number;
  text: string;
}

export interface ChunkLimit {
  unit: 'characters' | 'tokens';
  size: number;
  /** How much of `size` may repeat the end of the chunk before, within a section. */
  overlap?: number;
}

const SMALL_SECTION = { characters: 200, tokens: 48 };
/** Text with more characters than this for each token of the limit is taken as too long, uncounted. */
const MOST_CHARACTERS_A_TOKEN = 16;
/** A page may well speak of `<|endoftext|>`. */
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export function splitIntoChunks(
  markdown: string,
  { unit, size, overlap = 0 }: ChunkLimit,
  anchors: Anchor[] = [],
): Chunk[] {
  const counted = new Map<string, number>();
  const tokensIn = (text: string): number => {
    const tokens = counted.get(text) ?? countTokens(text, AS_PLAIN_TEXT);
    counted.set(text, tokens);
    return tokens;
  };
  const sizeOf = (text: string): number => {
    if (unit === 'characters') return text.length;
    return text.length > size * MOST_CHARACTERS_A_TOKEN ? text.length / 4 : tokensIn(text);
  };
  const limit = size - overlap;
  const budget: Budget = { sizeOf, limit, least: Math.min(SMALL_SECTION[unit], limit / 4) };
  const anchoredLines = new Set(anchors.flatMap(({ line, id }) => (pageNamedBy(id) ? [] : line)));
  const divider = new Divider(markdown.replace(/\r\n?/g, '\n'), anchoredLines, sizeOf, limit);
  const placeOf = placeFinder(divider.blocks, anchors);
  const groups = cutIntoChunks(divider, budget);
  return groups.flatMap((group, index) => {
    const next = groups[index + 1]?.[0];
    const own = withoutLastHeadings(group);
    if (!own.some(({ text }) => /\S/.test(text))) return [];
    const repeated = index > 0 && own[0].rank > Rank.anchored ? tailOf(groups[index - 1], overlap, divider) : [];
    const whole = (): string => joined([...repeated, ...own], next);
    while (repeated.length > 0 && (repeated[0].rank === Rank.atFrame || sizeOf(whole()) > size)) repeated.shift();
    const text = whole();
    const { line } = group.find(({ block }) => block?.kind !== 'heading') ?? group[0];
    return { ...placeOf(line), tokens: tokensIn(text), text };
  });
}

/** Headings that head nothing, as at the end of a page, keep their words as plain lines. */
function withoutLastHeadings(pieces: Piece[]): Piece[] {
  const end = pieces.findLastIndex(({ block }) => block?.kind !== 'heading');
  return pieces.map((piece, index) => (index > end ? { ...piece, text: piece.block?.source ?? '' } : piece));
}

function tailOf(pieces: Piece[], size: number, divider: Divider): Piece[] {
  const rest = [...pieces];
  const tail: Piece[] = [];
  let room = size;
  for (let piece = rest.pop(); piece && room > 0; piece = rest.pop()) {
    if (piece.size <= room) {
      tail.push(piece);
      room -= piece.size;
      continue;
    }
    // Whole sentences and lines where there are any, else words.
    const parts = divider.divide(piece);
    const rank = parts.at(-1)?.rank;
    if (parts[0] === piece || rank === Rank.character || (rank === Rank.word && tail.length > 0)) break;
    for (const part of parts) rest.push(part);
  }
  return tail.reverse();
}
