import { blocksOf, type MarkdownBlock } from '../markdown-blocks.js';
import { isLabel, leadsInto } from './bonds.js';

/** The places where a chunk may start, the best first. A heading's rank is its level, from 1 to 6. */
export const Rank = {
  /** A term or signature that has an id of its own. The last rank that starts a section. */
  anchored: 7,
  label: 8,
  /** And one more for each list or quote that the block stands in. */
  block: 10,
  sentence: 200,
  line: 201,
  word: 202,
  character: 203,
  /** From here on, a cut parts what belongs together. */
  afterLeadIn: 300,
  afterHeading: 301,
  atFrame: 302,
} as const;

/** A stretch of the Markdown that is taken whole, until it has to be divided. */
export interface Piece {
  /** What stands between it and the piece before. */
  glue: string;
  text: string;
  line: number;
  /** Of its glue and text. Sizes add up to about the size of the whole. */
  size: number;
  /** Of a cut before it. */
  rank: number;
  /** What a cut before it calls for: the fences of its code, or the header of its table. */
  frame?: Frame;
  /** The heading of its section, with a blank line, which a chunk that starts here repeats. */
  heading?: string;
  /** Set while it is a whole block. */
  block?: MarkdownBlock;
  /** The first of `SEPARATORS` that may still divide it. */
  grain: number;
  /** The frame of the cuts inside it. */
  innerFrame?: Frame;
}

interface Frame {
  head: string;
  foot: string;
}

const SEPARATORS = [
  // A list's number is no sentence.
  { rank: Rank.sentence, pattern: /(?<=[^\d\s][.!?])\s+|(?<=[。！？])/g },
  { rank: Rank.line, pattern: /\n/g },
  { rank: Rank.word, pattern: /(?<=\S)\s+/g },
];
const [SENTENCES, LINES, WORDS] = SEPARATORS.keys();

export function isSentenceOrLess({ grain, block }: Piece): boolean {
  return grain > SENTENCES && !block?.children.length;
}

export function joined(pieces: Piece[], next?: Piece): string {
  let text = (pieces[0].heading ?? '') + (pieces[0].frame?.head ?? '');
  for (const [index, piece] of pieces.entries()) text += index === 0 ? piece.text : piece.glue + piece.text;
  return text + (next?.frame?.foot ?? '');
}

/** Makes the pieces of one document. */
export class Divider {
  readonly blocks: MarkdownBlock[];
  readonly #lines: string[];

  constructor(
    markdown: string,
    private readonly anchoredLines: ReadonlySet<number>,
    private readonly sizeOf: (text: string) => number,
    private readonly limit: number,
  ) {
    this.#lines = markdown.split('\n');
    this.blocks = blocksOf(markdown);
  }

  /** A piece for each top-level block. */
  whole(): Piece[] {
    const pieces = this.#ofBlocks(this.blocks, 0, this.#lines.length, 0);
    let heading: string | undefined;
    for (const piece of pieces) {
      if (piece.block?.kind !== 'heading') piece.heading = heading;
      else heading = piece.size <= this.limit / 5 ? `${piece.text}\n\n` : undefined;
    }
    return pieces;
  }

  /** The next finer pieces, or the piece itself if it is one character. */
  divide(piece: Piece): Piece[] {
    const parts = this.#partsOf(piece);
    if (parts.length === 0) return [piece];
    const { glue, rank, frame, heading } = piece;
    for (const part of parts) part.heading = heading;
    parts[0] = { ...parts[0], glue, rank, frame };
    return parts;
  }

  #partsOf(piece: Piece): Piece[] {
    const { block, line, text } = piece;
    if (block?.children.length) {
      const depth = piece.rank >= Rank.block && piece.rank < Rank.sentence ? piece.rank - Rank.block : 0;
      return this.#ofBlocks(block.children, line, line + text.split('\n').length, depth + 1);
    }
    return (block?.line === line && this.#inFrame(piece, block)) || this.#ofText(piece);
  }

  #ofBlocks(blocks: MarkdownBlock[], from: number, to: number, depth: number): Piece[] {
    const lines = this.#lines;
    return blocks.map((block, index) => {
      const line = index === 0 ? from : block.line;
      const own = lines.slice(line, blocks[index + 1]?.line ?? to);
      while (own.at(-1)?.trim() === '') own.pop();
      const text = own.join('\n');
      const glue = lines[line - 1]?.trim() === '' ? '\n\n' : '\n';
      const grain = block.kind === 'paragraph' && !isLabel(block) ? SENTENCES : LINES;
      return {
        glue,
        text,
        line,
        size: this.sizeOf(glue + text),
        rank: this.#rankOf(blocks, index, depth),
        block,
        grain,
      };
    });
  }

  #rankOf(blocks: MarkdownBlock[], index: number, depth: number): number {
    const [block, previous] = [blocks[index], blocks[index - 1]];
    if (previous?.kind === 'heading') return Rank.afterHeading;
    if (depth === 0 && block.kind === 'heading') return block.level;
    const followsTerm = previous?.kind === 'paragraph' && this.anchoredLines.has(previous.line);
    if (followsTerm || (previous && leadsInto(blocks[index - 2], previous, block))) return Rank.afterLeadIn;
    if (depth > 0) return Rank.block + depth;
    if (this.anchoredLines.has(block.line)) return Rank.anchored;
    return isLabel(block) ? Rank.label : Rank.block;
  }

  /** Code or a table by its lines, unless its fences or its header would take most of each chunk. */
  #inFrame({ text, line }: Piece, { kind, source }: MarkdownBlock): Piece[] | undefined {
    if (kind !== 'fence' && kind !== 'table') return undefined;
    const rows = text.split('\n');
    const head = rows.splice(0, kind === 'fence' ? 1 : 2);
    const last = rows.at(-1) ?? '';
    const isClosed = kind === 'fence' && /^[\s>]*[`~]+\s*$/.test(last) && last.includes(source);
    const frame = { head: `${head.join('\n')}\n`, foot: isClosed ? `\n${last}` : '' };
    if (rows.length === 0 || this.sizeOf(frame.head + frame.foot) > this.limit / 2) return undefined;
    const pieces = rows.map((row, index): Piece => {
      const rank = index === 0 || (isClosed && index === rows.length - 1) ? Rank.atFrame : Rank.line;
      const size = this.sizeOf(`\n${row}`);
      return {
        glue: '\n',
        text: row,
        line: line + head.length + index,
        size,
        rank,
        frame,
        grain: WORDS,
        innerFrame: frame,
      };
    });
    const size = this.sizeOf(frame.head);
    return [{ glue: '', text: head.join('\n'), line, size, rank: Rank.block, grain: LINES }, ...pieces];
  }

  #ofText({ text, line, grain, innerFrame }: Piece): Piece[] {
    const part = (glue: string, own: string, rank: number, finer: number): Piece => {
      const size = this.sizeOf(glue + own);
      return { glue, text: own, line, size, rank, frame: innerFrame, grain: finer, innerFrame };
    };
    for (let at = grain; at < SEPARATORS.length; at++) {
      const { rank, pattern } = SEPARATORS[at];
      const parts: Piece[] = [];
      let [glue, start] = ['', 0];
      for (const { 0: gap, index } of text.matchAll(pattern)) {
        if (index + gap.length === text.length) break;
        parts.push(part(glue, text.slice(start, index), rank, at + 1));
        [glue, start] = [gap, index + gap.length];
      }
      // A paragraph of one sentence becomes that sentence, to be cut further only if it must.
      if (parts.length > 0 || at === SENTENCES) return [...parts, part(glue, text.slice(start), rank, at + 1)];
    }
    let half = text.length >> 1;
    if ((text.codePointAt(half - 1) ?? 0) > 0xffff) half--;
    if (half === 0) return [];
    return [text.slice(0, half), text.slice(half)].map((own) => part('', own, Rank.character, SEPARATORS.length));
  }
}
