import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { Converters } from '../src/worker/converters.js';

const folder = mkdtempSync(join(tmpdir(), 'pagemill-'));
afterAll(() => rmSync(folder, { recursive: true }));

function threadFile(name: string, program: string) {
  writeFileSync(join(folder, name), program);
  return pathToFileURL(join(folder, name));
}

const convertAll = (converters: Converters, texts: string[]) =>
  Promise.all(
    texts.map(async (text) => {
      const capture = { url: 'https://a.test/', body: Buffer.from(text), contentType: 'text/plain' };
      const { page } = await converters.convert({ capture, settings: {}, wantsLinks: false, obeysRobots: true });
      return page.kind === 'page' ? page.markdown : page.reason;
    }),
  );

it('a page that crashes its thread fails alone', async () => {
  const program = `
    export function ready() {}
    export default async function (conversions) {
      const texts = conversions.map(({ capture }) => Buffer.from(capture.body).toString());
      if (texts.includes('crash')) process.exit(1);
      await new Promise((resolve) => setTimeout(resolve, 20));
      return texts.map((text) => ({ page: { kind: 'page', markdown: text + ' in a thread' } }));
    }`;
  const converters = new Converters({
    maxThreads: 1,
    isShortRun: () => true,
    threadFile: threadFile('crashing.mjs', program),
  });
  while (!(await convertAll(converters, Array(64).fill('busy'))).includes('busy in a thread'));
  // The first few go one by one, and the rest in a batch.
  const texts = ['a', 'crash', 'b', 'd', 'crash', 'e'];
  expect(await convertAll(converters, texts)).toEqual(
    texts.map((text) => (text === 'crash' ? 'crashed' : `${text} in a thread`)),
  );
  expect(await convertAll(converters, ['c'])).toEqual(['c in a thread']);
  await converters.close();
});

it('a backlog starts more threads, and is left to them until the run proves long', async () => {
  let isShort = true;
  const program = `
    import { threadId } from 'node:worker_threads';
    export function ready() {}
    export default async function (conversions) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      return conversions.map(() => ({ page: { kind: 'page', markdown: 'thread ' + threadId } }));
    }`;
  const converters = new Converters({
    maxThreads: 2,
    isShortRun: () => isShort,
    threadFile: threadFile('ids.mjs', program),
  });
  converters.prepare();
  while ((await convertAll(converters, ['here']))[0] === 'here');
  const places = new Set<string>();
  while (places.size < 2) for (const place of await convertAll(converters, Array(500).fill('here'))) places.add(place);
  expect([...places]).toEqual([expect.stringMatching(/^thread/), expect.stringMatching(/^thread/)]);
  isShort = false;
  await convertAll(converters, Array(500).fill('here'));
  expect(await convertAll(converters, Array(500).fill('here'))).toContain('here');
  await converters.close();
});

it('pages are converted all the same where no thread can start', async () => {
  const converters = new Converters({
    maxThreads: 1,
    isShortRun: () => true,
    threadFile: threadFile('broken.mjs', 'throw new Error()'),
  });
  const texts = Array.from({ length: 3000 }, (_, at) => `page ${at}`);
  expect(await convertAll(converters, texts)).toEqual(texts);
  await converters.close();
});
