import { featureFingerprint } from './feature-names.js';
import { type Lexicon, Vocabulary } from './lexicon.js';
import type { Model } from './model.js';

/** `weights.json`: each typed array is its little-endian bytes in base64, which loads far faster than numbers. */
export interface StoredModel {
  /** The `featureFingerprint` at the time of training. */
  features: string;
  markup: StoredLexicon;
  words: StoredLexicon;
  forest: { depth: number; features: string; thresholds: string; leaves: string };
}

interface StoredLexicon {
  hashes: string;
  weights: string;
}

function bytesOf(base64: string): ArrayBuffer {
  return new Uint8Array(Buffer.from(base64, 'base64')).buffer;
}

function loadLexicon({ hashes, weights }: StoredLexicon): Lexicon {
  return { vocabulary: new Vocabulary(new Int32Array(bytesOf(hashes))), weights: new Int8Array(bytesOf(weights)) };
}

export function loadModel({ features, markup, words, forest }: StoredModel): Model {
  if (features !== featureFingerprint) throw new Error('The weights were trained on other features; train them again');
  return {
    markup: loadLexicon(markup),
    words: loadLexicon(words),
    forest: {
      depth: forest.depth,
      features: new Uint8Array(bytesOf(forest.features)),
      thresholds: new Float32Array(bytesOf(forest.thresholds)),
      leaves: new Float32Array(bytesOf(forest.leaves)),
    },
  };
}
