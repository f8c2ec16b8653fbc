import { expect, test } from 'vitest';
import { extract } from '../../src/index.js';
import pages from './fixtures/pages.json' with { type: 'json' };

test.each(pages)('$why', ({ html, url, contains, excludes, metadata = {} }) => {
  const extraction = extract(html, { url });
  for (const text of contains) expect(extraction.markdown).toContain(text);
  for (const text of excludes) expect(extraction.markdown).not.toContain(text);
  for (const [field, value] of Object.entries(metadata)) expect(extraction.metadata[field] ?? null).toBe(value);
});
