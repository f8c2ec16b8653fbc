import { expect, it } from 'vitest';
import { scan } from '../src/scan/scan.js';
import { Arena } from '../src/select/arena.js';
import { featureNames } from '../src/select/feature-names.js';
import { Features } from '../src/select/features.js';
import { linearScoresOf } from '../src/select/linear.js';
import { Outline } from '../src/select/outline.js';
import { loadModel } from '../src/select/weights.js';
import stored from '../src/select/weights.json' with { type: 'json' };

it('writes a value under every name', () => {
  const page = scan(Buffer.from('<h1>Tides</h1><ul><li>High <a href="/w">water</a>!<li>Low</ul>'));
  const outline = new Outline(page, page.columns.flags, 'https://example.com/', new Arena());
  const features = new Features(outline, linearScoresOf(outline, loadModel(stored)));
  features.blockFeatures.writePage(features.rowOf(0).fill(Number.NaN));
  const row = features.rowOf(1);
  expect(featureNames.filter((_, column) => Number.isNaN(row[column]))).toEqual([]);
  expect(Object.fromEntries(featureNames.map((name, column) => [name, row[column]]))).toMatchObject({
    Chars: 10,
    LinkShare: 0.5,
    InItem: 1,
    BlocksFromHeadline: 1,
  });
});

it('refuses weights that were trained on other features', () => {
  expect(() => loadModel({ ...stored, features: '0' })).toThrow(/train them again/);
});
