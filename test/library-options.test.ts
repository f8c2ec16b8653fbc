import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { type IngestOptions, ingest } from '../apps/cli/src/index.js';
import { cleanUp, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, listFile, numbered } from './support/editable-site.js';

afterAll(() => Promise.all([closeSites(), cleanUp()]));

test('a run takes every callback that its type offers', async () => {
  const site = await editableSite(numbered(1));
  const ignore = () => {};
  const callbacks: Required<Pick<IngestOptions, keyof IngestOptions & `on${string}`>> = {
    onProgress: ignore,
    onProblem: ignore,
    onChange: ignore,
    onTrouble: ignore,
    onIndexing: ignore,
  };
  const to = join(scratchFolder(), 'corpus');
  const summary = await ingest(listFile([site.url('/0')]), { to, allowPrivate: true, ...callbacks });
  expect(summary).toMatchObject({ added: 1, failed: 0 });
});

test('a run refuses a misspelt option by its name', async () => {
  const options = { to: join(scratchFolder(), 'corpus'), hostrate: 1 };
  await expect(ingest(listFile([]), options)).rejects.toThrow('there is no option named "hostrate"');
});
