import { sigmoid } from '../../libs/extract/src/select/forest.js';
import { type Lexicon, Vocabulary, weightStep, withoutCollisions } from '../../libs/extract/src/select/lexicon.js';
import {
  Column,
  dampen,
  distinctRowsOf,
  type Lexicons,
  markupTokensOf,
  markupWidth,
  pageTypes,
  typeCount,
  wordTokensOf,
  wordWidth,
} from '../../libs/extract/src/select/linear.js';
import type { Outline } from '../../libs/extract/src/select/outline.js';
import type { Example } from './examples.js';
import { Learner, SummedLearners } from './learner.js';
import { seededRandom, shuffled } from './random.js';

const epochs = 4;
const markupVocabulary = { minSites: 4, maxSize: 8000 };
const wordVocabulary = { minSites: 6, maxSize: 9000 };
/** How many blocks on either side of the content the `Inner` models see. */
const innerMargin = 6;

/** The tokens used by the most sites. What few sites use can only teach the model those sites. */
function vocabularyOf(
  examples: Example[],
  tokens: Int32Array[],
  { minSites, maxSize }: typeof wordVocabulary,
): Vocabulary {
  const seen = new Map<number, { sites: number; last: number }>();
  for (const index of [...examples.keys()].sort((a, b) => examples[a].site - examples[b].site)) {
    const { site } = examples[index];
    for (const token of tokens[index]) {
      const entry = seen.get(token);
      if (!entry) seen.set(token, { sites: 1, last: site });
      else if (entry.last !== site) {
        entry.sites++;
        entry.last = site;
      }
    }
  }
  const common = [...seen]
    .filter(([token, { sites }]) => token !== 0 && sites >= minSites)
    .sort((a, b) => b[1].sites - a[1].sites);
  return new Vocabulary(Int32Array.from(withoutCollisions(common.map(([token]) => token)).slice(0, maxSize)));
}

/** The weights of just the blocks from the content's first to its last, and the few on either side. */
function innerWeightsOf({ outline, targets, weights }: Example): Float32Array {
  const content = [...targets.keys()].filter((block) => targets[block] > 0.5 && outline.blocks[block].chars > 40);
  if (content.length === 0) return new Float32Array(weights.length);
  const [first, last] = [content[0], content[content.length - 1]];
  return weights.map((weight, block) => (block >= first - innerMargin && block <= last + innerMargin ? weight : 0));
}

function typeOf({ type }: Example): number {
  return pageTypes.findIndex((name) => name === (type === 'collection' ? 'listing' : type));
}

interface Prepared {
  example: Example;
  markupRows: Int32Array;
  distinctRows: Int32Array;
  wordRows: Int32Array;
  innerWeights: Float32Array;
  /** Pairs of a box and one of its runs of tokens. */
  boxRuns: Int32Array;
  boxScales: Float32Array;
}

function boxRunsOf(outline: Outline): Pick<Prepared, 'boxRuns' | 'boxScales'> {
  const bounds = outline.runs.bounds.values;
  const pairs: number[] = [];
  const boxScales = Float32Array.from({ length: outline.size }, (_, box) => {
    const runs = [outline.ownRuns[box], ...outline.elementRuns.subarray(outline.runStarts[box], outline.runStops[box])];
    for (const run of runs) pairs.push(box, run);
    return dampen(runs.reduce((length, run) => length + bounds[run + 1] - bounds[run], 0));
  });
  return { boxRuns: Int32Array.from(pairs), boxScales };
}

function learnMarkup(
  learner: SummedLearners,
  { example: { outline, targets }, markupRows, boxRuns, boxScales }: Prepared,
  weights: Float32Array,
): void {
  const { size, root, runs } = outline;
  const bounds = runs.bounds.values;
  const byRun = new Float32Array(runs.count);
  for (let run = 0; run < runs.count; run++) byRun[run] = learner.sum(markupRows, bounds[run], bounds[run + 1]);
  const byBox = new Float32Array(size);
  for (let at = 0; at < boxRuns.length; at += 2) byBox[boxRuns[at]] += byRun[boxRuns[at + 1]] * boxScales[boxRuns[at]];
  outline.sumDown(byBox).fill(0, root);
  for (let block = 0; block < root; block++) byBox[block] = weights[block] * (sigmoid(byBox[block]) - targets[block]);
  outline.sumUp(byBox);
  byRun.fill(0);
  for (let at = 0; at < boxRuns.length; at += 2) byRun[boxRuns[at + 1]] += byBox[boxRuns[at]] * boxScales[boxRuns[at]];
  for (let run = 0; run < runs.count; run++) learner.addGradient(markupRows, bounds[run], bounds[run + 1], byRun[run]);
  learner.step();
}

function learnWords(
  learner: SummedLearners,
  { example: { outline, targets }, wordRows }: Prepared,
  weights: Float32Array,
): void {
  let start = 0;
  for (let block = 0; block < outline.root; block++) {
    const stop = outline.blocks[block].wordsStop + 2 * (block + 1);
    if (weights[block] > 0) {
      const scale = dampen(stop - start - 1);
      const logOdds = learner.sum(wordRows, start, start + 1) + scale * learner.sum(wordRows, start + 1, stop);
      const gradient = weights[block] * (sigmoid(logOdds) - targets[block]);
      learner.addGradient(wordRows, start, start + 1, gradient);
      learner.addGradient(wordRows, start + 1, stop, gradient * scale);
    }
    start = stop;
  }
  learner.step();
}

function learnType(learner: Learner, { example, distinctRows: rows }: Prepared, type: number): void {
  const scale = dampen(rows.length);
  const target = typeOf(example) === type ? 1 : 0;
  learner.addGradient(rows, 0, rows.length, scale * (sigmoid(scale * learner.sum(rows, 0, rows.length)) - target));
  learner.step();
}

function lexiconOf(vocabulary: Vocabulary, learners: Learner[]): Lexicon {
  const weights = Int8Array.from({ length: (vocabulary.hashes.length + 1) * learners.length }, (_, at) => {
    const weight = learners[at % learners.length].weights[Math.floor(at / learners.length)];
    return Math.max(-127, Math.min(127, Math.round(weight / weightStep)));
  });
  return { vocabulary, weights };
}

/** Returns a function that trains the lexicons on any subset of these examples. */
export function lexiconTrainer(examples: Example[]): (isIncluded: (example: Example) => boolean) => Lexicons {
  const markupTokens = examples.map(({ outline }) => markupTokensOf(outline));
  const wordTokens = examples.map(({ outline }) => wordTokensOf(outline));
  const markup = vocabularyOf(examples, markupTokens, markupVocabulary);
  const words = vocabularyOf(examples, wordTokens, wordVocabulary);
  const prepared = examples.map((example, index): Prepared => {
    const markupRows = markup.lookUp(markupTokens[index]);
    return {
      example,
      markupRows,
      distinctRows: distinctRowsOf(example.outline.arena, markupRows, markup.hashes.length),
      wordRows: words.lookUp(wordTokens[index]),
      innerWeights: innerWeightsOf(example),
      ...boxRunsOf(example.outline),
    };
  });

  return (isIncluded) => {
    const random = seededRandom(1);
    const markupLearners = Array.from(
      { length: markupWidth },
      (_, column) => new Learner(markup.hashes.length + 1, column < Column.Votes ? 0.11 : 0.8, 0.003),
    );
    const wordLearners = Array.from(
      { length: wordWidth },
      (_, column) => new Learner(words.hashes.length + 1, column < Column.Corrections ? 0.2 : 0.15, 0.0003),
    );
    const included = prepared.filter(({ example }) => isIncluded(example));
    for (let epoch = 0; epoch < epochs; epoch++) {
      for (const page of shuffled(included, random)) {
        const own = Column.Corrections + typeOf(page.example);
        learnMarkup(new SummedLearners([markupLearners[Column.Page], markupLearners[own]]), page, page.example.weights);
        learnWords(new SummedLearners([wordLearners[Column.Page], wordLearners[own]]), page, page.example.weights);
        learnMarkup(new SummedLearners([markupLearners[Column.Inner]]), page, page.innerWeights);
        learnWords(new SummedLearners([wordLearners[Column.Inner]]), page, page.innerWeights);
        for (let type = 0; type < typeCount; type++) learnType(markupLearners[Column.Votes + type], page, type);
      }
    }
    return { markup: lexiconOf(markup, markupLearners), words: lexiconOf(words, wordLearners) };
  };
}
