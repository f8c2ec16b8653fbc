/** Trains the block model on all the labelled pages and the tuning manuals, and writes the weights that pagemill ships. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPages } from '../pages.js';
import { exampleOf } from './examples.js';
import { manualExamples } from './manual-examples.js';
import { storeModel } from './store.js';
import { train } from './train.js';

const path = join(import.meta.dirname, '../../libs/extract/src/select/weights.json');
const examples = [...loadPages().map(exampleOf), ...manualExamples()];
const json = `${JSON.stringify(storeModel(train(examples)), null, 2)}\n`;
writeFileSync(path, json);
console.log(`Trained on ${examples.length} pages; wrote ${Math.round(json.length / 1000)} KB to ${path}`);
