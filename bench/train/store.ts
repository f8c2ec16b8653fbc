import { featureFingerprint } from '../../libs/extract/src/select/feature-names.js';
import type { Lexicon } from '../../libs/extract/src/select/lexicon.js';
import type { Model } from '../../libs/extract/src/select/model.js';
import type { StoredModel } from '../../libs/extract/src/select/weights.js';

function base64Of(array: ArrayBufferView): string {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString('base64');
}

function storeLexicon({ vocabulary, weights }: Lexicon): StoredModel['words'] {
  return { hashes: base64Of(vocabulary.hashes), weights: base64Of(weights) };
}

export function storeModel({ markup, words, forest }: Model): StoredModel {
  return {
    features: featureFingerprint,
    markup: storeLexicon(markup),
    words: storeLexicon(words),
    forest: {
      depth: forest.depth,
      features: base64Of(forest.features),
      thresholds: base64Of(forest.thresholds),
      leaves: base64Of(forest.leaves),
    },
  };
}
