import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freshCheckout, INSTALL_TIMEOUT_MS, root, shell } from './support/checkout.js';
import { cleanUp, scratchFolder } from './support/cli.js';
import { article, type Site, serve } from './support/site.js';

let site: Site;

beforeAll(async () => {
  site = await serve((request, response) => {
    if (request.url === '/robots.txt') response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': 'text/html' }).end(article(`Page ${request.url?.slice(1)}`));
  });
});
afterAll(() => Promise.all([site.close(), cleanUp()]));

async function install(spec: string) {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{ "type": "module", "private": true }');
  await shell(project, 'npm', 'install', spec);
  return project;
}

async function expectToWork(project: string) {
  writeFileSync(join(project, 'urls.txt'), `${site.origin}/one\n${site.origin}/two\n`);
  const ingest = await shell(project, 'npx', '--no', 'pagemill', 'ingest', 'urls.txt', '--allow-private', '--json');
  expect(JSON.parse(ingest.stdout)).toMatchObject({ total: 2, added: 2, failed: 0 });

  const program = `import { extract } from 'pagemill';
    console.log(extract(${JSON.stringify(article('Weirs'))}, { url: 'https://example.com/' }).markdown);`;
  const library = await shell(project, 'node', '--input-type=module', '-e', program);
  expect(library.stdout).toContain('These notes on Weirs begin at the weir');
}

describe('the npm pack tarball', { timeout: INSTALL_TIMEOUT_MS }, () => {
  let tarball: string;
  let project: string;

  beforeAll(async () => {
    const checkout = freshCheckout();
    symlinkSync(join(root, 'node_modules'), join(checkout, 'node_modules'));
    const packed = scratchFolder();
    await shell(checkout, 'npm', 'pack', '--pack-destination', packed);
    rmSync(checkout, { recursive: true });
    tarball = join(packed, readdirSync(packed)[0]);
    project = await install(tarball);
  }, INSTALL_TIMEOUT_MS);

  test('gives the command and the library', () => expectToWork(project));

  test('takes under 150 MB on disk', async () => {
    const { stdout } = await shell(project, 'du', '-sk', 'node_modules');
    expect(Number.parseInt(stdout, 10) * 1024).toBeLessThan(150e6);
  });

  test('runs when npx is given the tarball itself', async () => {
    const { stdout } = await shell(project, 'npx', '--yes', `file:${tarball}`, `${site.origin}/npx`, '--allow-private');
    expect(stdout).toContain('These notes on Page npx begin at the weir');
  });

  test('brings every package that it loads on demand', async () => {
    const dist = join(project, 'node_modules/pagemill/dist');
    const chunks = readdirSync(dist).filter(
      (file) => file.endsWith('.js') && !/^pagemill\.js$|\.thread\.js$/.test(file),
    );
    const program = `for (const chunk of ${JSON.stringify(chunks)}) await import('${dist}/' + chunk);`;
    await shell(project, 'node', '--input-type=module', '-e', program);

    writeFileSync(join(project, 'page.html'), article('Weirs'));
    for (const flags of [['--readability'], ['-s', 'article']]) {
      expect((await shell(project, 'node', join(dist, 'pagemill.js'), 'page.html', ...flags)).stdout).toContain(
        'These notes on Weirs',
      );
    }
    expect(readFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
      /^undici [\d.]+ \(MIT\)\n\nMIT License/m,
    );
  });

  test('has types that a strict TypeScript project resolves', async () => {
    const consumer = `import { extract, ingest, openCorpus, type RunSummary } from 'pagemill';
      const title: string | undefined = extract('', { url: 'https://example.com/' }).metadata.title;
      const summary: RunSummary = await ingest('urls.txt', { to: 'corpus' });
      // @ts-expect-error: a count is no string, unless the types have decayed to any
      const added: string = summary.added;
      // @ts-expect-error: url is required
      extract('', {});
      console.log(title, added, openCorpus);`;
    writeFileSync(join(project, 'consumer.ts'), consumer);
    const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', '--skipDefaultLibCheck'];
    const checked = await shell(
      project,
      'node',
      join(root, 'node_modules/typescript/bin/tsc'),
      ...options,
      'consumer.ts',
    ).catch((error) => error);
    expect(checked.stdout).toBe('');
    expect(checked.code).toBeUndefined();
    const table = readFileSync(
      join(project, 'node_modules/pagemill/dist/types/libs/core/src/options/table.d.ts'),
      'utf8',
    );
    expect(table).toContain('/** For one request. Default 15000. */\n    readonly timeoutMs:');
  });
});

test('a git URL gives the command and the library', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const checkout = freshCheckout();
  const git = (...args: string[]) =>
    shell(
      checkout,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      ...args,
    );
  await git('init', '--quiet');
  await git('add', '.');
  await git('commit', '--quiet', '-m', 'Test');
  await expectToWork(await install(`git+file://${checkout}`));
});
