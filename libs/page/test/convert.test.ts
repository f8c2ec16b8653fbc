import { expect, it } from 'vitest';
import { convert } from '../src/convert.js';

it.each([
  ['<p>Ebbe und Flut.</p>', 'de-CH'],
  ['<html xml:lang="fr"><p>Flux et reflux.</p>', 'fr'],
])('takes the language of %s from the header only where the page names none', async (html, language) => {
  const headers = { contentType: 'text/html', contentLanguage: 'de-ch' };
  const reading = await convert({ url: 'https://example.com/', body: Buffer.from(html), ...headers }, {});
  expect(reading.extraction.metadata.language).toBe(language);
});
