import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { freshCheckout, INSTALL_TIMEOUT_MS, root, shell } from './support/checkout.js';
import { cleanUp, scratchFolder } from './support/cli.js';
import { article } from './support/site.js';

afterAll(cleanUp);

test('npm start on a fresh clone installs, builds and ingests the example site', {
  timeout: INSTALL_TIMEOUT_MS,
}, async () => {
  const checkout = freshCheckout();
  const docs = join(checkout, 'example-corpus/docs');
  const documents = () =>
    readdirSync(docs, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.md'));

  const first = await shell(checkout, 'npm', 'start');
  expect(first.stderr).toMatch(/Installing dependencies[\s\S]*Building/);
  expect(first.stdout).toContain('example-corpus/docs');
  expect(documents()).toHaveLength(5);
  const markdown = documents()
    .map((file) => readFileSync(join(docs, file), 'utf8'))
    .join('\n');
  expect(markdown).toContain('title: "Pull your first sheet"');
  expect(markdown).toMatch(/\| A4 +\| 210 × 297 +\| 16 +\| 5 g +\|/);
  expect(markdown).toContain('```js\nfunction dryFibreGrams(');
  expect(markdown).not.toMatch(/Letters from the vat|here to be left out|comes with pagemill/);

  const second = await shell(checkout, 'npm', 'start');
  expect(second.stderr).not.toMatch(/Installing|Building/);
  expect(documents()).toHaveLength(5);

  // With arguments it is the command, and a path is relative to where the user stands.
  writeFileSync(join(checkout, 'examples/page.html'), article('Weirs'));
  const page = await shell(join(checkout, 'examples'), 'npm', 'start', '--silent', '--', 'page.html', '-f', 'json');
  expect(JSON.parse(page.stdout).metadata.title).toBe('Weirs');
  await expect(shell(checkout, 'npm', 'start', '--', 'ingest', '--no-such-flag')).rejects.toMatchObject({ code: 2 });
});

function checkImports(sources: Record<string, string>) {
  const tree = scratchFolder();
  for (const [file, text] of Object.entries(sources)) {
    mkdirSync(dirname(join(tree, file)), { recursive: true });
    writeFileSync(join(tree, file), text);
  }
  return shell(root, 'node', 'scripts/check-imports.mjs', tree).catch((error) => error);
}

test('the import check names each import that runs the wrong way', async () => {
  const sources = {
    'apps/cli/src/fine.ts': "import '@pagemill/sink'; import './other.js';",
    'apps/sink/src/up.ts': "await import('@pagemill/worker');",
    'libs/extract/src/disk.ts': "import { readFile } from 'node:fs/promises';",
    'libs/pipeline/src/fine.ts': "import '@pagemill/queue';",
    'libs/pipeline/src/reach.ts': "export * from '../../queue/src/port.js';",
    'libs/queue/src/up.ts': "import type { Job } from '@pagemill/pipeline';",
  };
  const { code, stderr } = await checkImports(sources);
  expect(code).toBe(1);
  expect(stderr.match(/^\S+/gm)).toEqual(Object.keys(sources).filter((file) => !file.endsWith('fine.ts')));
});

test('the import check names each circle, also of types and through a late import', async () => {
  const sources = {
    'apps/cli/src/a.ts': "import './deep/b.js'; import './shared.js';",
    'apps/cli/src/deep/b.ts': "import type { C } from '../c.js'; import '../shared.js';",
    'apps/cli/src/c.ts': "await import('./a.js');",
    'apps/cli/src/shared.ts': '',
    'libs/core/src/index.ts': '',
  };
  const { stderr } = await checkImports(sources);
  expect(stderr.replaceAll('apps/cli/src/', '')).toBe(
    'a.ts imports deep/b.ts imports c.ts imports a.ts: that is a circle\n',
  );
});

test('every project has its Nx targets, so that none escapes the checks or the tests', () => {
  for (const group of ['apps', 'libs']) {
    for (const name of readdirSync(join(root, group))) {
      const { targets } = JSON.parse(readFileSync(join(root, group, name, 'project.json'), 'utf8'));
      expect(Object.keys(targets), name).toEqual(expect.arrayContaining(['lint', 'typecheck', 'test']));
    }
  }
});
