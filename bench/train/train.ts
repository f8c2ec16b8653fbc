import { featureCount } from '../../libs/extract/src/select/feature-names.js';
import { Features } from '../../libs/extract/src/select/features.js';
import { linearScoresOf } from '../../libs/extract/src/select/linear.js';
import { type Model, minGuess } from '../../libs/extract/src/select/model.js';
import { boost, Dataset } from './boost.js';
import type { Example } from './examples.js';
import { lexiconTrainer } from './linear.js';
import { seededRandom } from './random.js';

/** Ways to split the sites into folds, by bits of their hash, and the share of the weight that each way gets. */
const splits = [
  { folds: 4, shift: 0, share: 0.5 },
  { folds: 2, shift: 8, share: 0.25 },
  { folds: 2, shift: 12, share: 0.25 },
];
/** Blocks lighter than this are sampled, and weighed up to make up for it. */
const lightWeight = 0.004;

/** A page as seen through one set of lexicons. */
interface View {
  example: Example;
  features: Features;
  share: number;
}

function datasetOf(views: View[]): Dataset {
  const random = seededRandom(3);
  const picks = views.flatMap(({ example, features, share }) =>
    [...example.weights.keys()]
      .map((block) => ({ features, block, target: example.targets[block], weight: share * example.weights[block] }))
      .filter(({ block, weight }) => features.guesses[block] >= minGuess && random() < weight / lightWeight),
  );
  const values = new Float32Array(picks.length * featureCount);
  for (const [at, { features, block }] of picks.entries()) values.set(features.rowOf(block), at * featureCount);
  const targets = Float32Array.from(picks, ({ target }) => target);
  const weights = Float32Array.from(picks, ({ weight }) => Math.max(lightWeight, weight));
  return new Dataset(values, featureCount, targets, weights);
}

/**
 * The forest learns from scores that lexicons gave for sites they had not seen, since those are the scores it will meet. It
 * sees each page through several lexicons, so it cannot learn the quirks of one.
 */
export function train(examples: Example[]): Model {
  const trainLexicons = lexiconTrainer(examples);
  const views = splits.flatMap(({ folds, shift, share }) => {
    const foldOf = ({ site }: Example): number => (site >> shift) % folds;
    const heldOut = Array.from({ length: folds }, (_, fold) => trainLexicons((example) => foldOf(example) !== fold));
    return examples.map((example): View => {
      const scores = linearScoresOf(example.outline, heldOut[foldOf(example)]);
      return { example, features: new Features(example.outline, scores), share };
    });
  });
  return { ...trainLexicons(() => true), forest: boost(datasetOf(views)) };
}
