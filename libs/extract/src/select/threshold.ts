import type { Prediction } from './model.js';
import type { Outline } from './outline.js';

/** Entries, posts and cards are short, so the model doubts them most, and losing some is worse than keeping a stray line. */
const leniency: Partial<Record<Prediction['type'], number>> = { listing: 0.5, forum: 0.7, service: 0.8 };

/** The chance above which a block is kept. */
export function thresholdOf(outline: Outline, { chances, type }: Prediction): number {
  const best = bestThresholdOf(outline, chances);
  // Where an article is plain to see, the rules of structure will fill its holes, so its edges can be cut closer.
  return type === 'article' ? Math.max(0.8 * best, best + 2 * (best - 0.37)) : (leniency[type] ?? 1) * best;
}

/**
 * A block raises a page's F1 when its chance exceeds half that F1, so on a page
 * where the model is unsure the bar drops, and a page always keeps its likeliest blocks.
 */
function bestThresholdOf({ blocks }: Outline, chances: Float32Array): number {
  let threshold = 0;
  for (let round = 0; round < 4; round++) {
    let content = 0;
    let keptContent = 0;
    let kept = 0;
    for (let block = 0; block < blocks.length; block++) {
      const { chars } = blocks[block];
      content += chances[block] * chars;
      if (chances[block] < threshold) continue;
      keptContent += chances[block] * chars;
      kept += chars;
    }
    threshold = keptContent / (kept + content);
  }
  return threshold;
}
