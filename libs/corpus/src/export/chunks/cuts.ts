import { type Divider, isSentenceOrLess, joined, type Piece, Rank } from './pieces.js';

export interface Budget {
  sizeOf(text: string): number;
  limit: number;
  /** A section smaller than this joins a neighbour. */
  least: number;
}

/** Joined text can take a few tokens less than its pieces. */
const ESTIMATE_SLACK = 1.1;

/**
 * Groups pieces into chunks, from the top down: a stretch is cut at its best place, and then each side is. Among equally
 * good places a hash of the text decides. Filling chunks from the start would let one new paragraph move every later cut.
 */
export function cutIntoChunks(divider: Divider, budget: Budget): Piece[][] {
  const chunks: Piece[][] = [];
  const waiting: Stretch[] = [{ pieces: divider.whole() }];
  for (let stretch = waiting.pop(); stretch; stretch = waiting.pop()) {
    const { pieces, next } = stretch;
    const step = stepFor(stretch, divider, budget);
    if (step === undefined) chunks.push(pieces);
    else if (Array.isArray(step)) waiting.push({ pieces: step, next });
    else waiting.push({ pieces: pieces.slice(step), next }, { pieces: pieces.slice(0, step), next: pieces[step] });
  }
  return chunks;
}

interface Stretch {
  pieces: Piece[];
  /** The piece after it. */
  next?: Piece;
}

/** Where to cut, or finer pieces to try with, or nothing where the stretch is a chunk. The milder steps come first. */
function stepFor({ pieces, next }: Stretch, divider: Divider, budget: Budget): number | Piece[] | undefined {
  const { limit, least, sizeOf } = budget;
  const total = pieces.reduce((sum, { size }) => sum + size, 0);
  const cut = (worstRank: number, margin: number): number | undefined =>
    bestCut(pieces, total, worstRank, margin, limit / 4);
  const divide = (isDue: (piece: Piece) => boolean): Piece[] | undefined => {
    const finer = pieces.flatMap((piece) => (isDue(piece) ? divider.divide(piece) : piece));
    return finer.some((piece, index) => piece !== pieces[index]) ? finer : undefined;
  };
  const section = cut(Rank.anchored, least);
  if (section !== undefined) return section;
  if (total <= limit * ESTIMATE_SLACK && sizeOf(joined(pieces, next)) <= limit) return undefined;
  return (
    cut(Rank.character, least) ??
    divide((piece) => !isSentenceOrLess(piece) || piece.size > limit + piece.glue.length) ??
    cut(Rank.character, 0) ??
    divide(({ size, block }) => size > limit / 4 && block?.kind !== 'heading') ??
    cut(Rank.atFrame, least) ??
    cut(Rank.atFrame, 0) ??
    divide(() => true)
  );
}

/** Of the cuts that leave `margin` on both sides: the best rank, then one that leaves `ample`, then the lowest hash. */
function bestCut(pieces: Piece[], total: number, worstRank: number, margin: number, ample: number): number | undefined {
  let best: number | undefined;
  let [bestClass, bestHash, bestSide] = [Infinity, 0, 0];
  let before = 0;
  for (let at = 1; at < pieces.length; at++) {
    before += pieces[at - 1].size;
    const { rank, text } = pieces[at];
    const side = Math.min(before, total - before);
    const sort = rank * 2 + Number(rank > Rank.anchored && side < ample);
    if (rank > worstRank || side < margin || sort > bestClass) continue;
    const hash = hashOf(text);
    // Repeated text is cut in the middle, which keeps the work from growing with its square.
    if (sort < bestClass || hash < bestHash || (hash === bestHash && side > bestSide))
      [best, bestClass, bestHash, bestSide] = [at, sort, hash, side];
  }
  return best;
}

/** FNV-1a of the text's start, so that an edit further on moves no cut. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < Math.min(text.length, 48); at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 0;
}
