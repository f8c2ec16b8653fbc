import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, it } from 'vitest';
import { reasonsPage } from '../scripts/reasons-page.js';
import { cleanUp, dist, pagemill, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, linking, sitemap } from './support/editable-site.js';
import { startMinio, startRedis } from './support/services.js';
import { article } from './support/site.js';

const root = join(import.meta.dirname, '..');
const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
/** These need a container engine, a cluster or a clone; the start, install and infra tests cover what can be. */
const OTHER_TOOLS = /^(docker|kubectl|npm|npx|git) .*/gm;

const [redis, minio] = await Promise.all([startRedis(), startMinio()]);
const site = await editableSite({
  '/': linking('Home', '/post', '/docs/'),
  '/post': article('Post'),
  '/docs/': linking('Docs', '/docs/weirs'),
  '/docs/weirs': article('Weirs'),
});
const urls = ['/post', '/docs/', '/docs/weirs'].map(site.url);
site.pages.set('/sitemap.xml', sitemap(urls));
const env = { ...minio.env, PAGEMILL_ALLOW_PRIVATE: '1', PAGEMILL_HOST_RATE: '0', PAGEMILL_PORT: '0' };
await minio.createBucket('bucket');
await pagemill(['ingest', site.url('/sitemap.xml'), '--to', 's3://bucket/corpus'], { env });

afterAll(async () => {
  await Promise.all([cleanUp(), closeSites()]);
  await Promise.all([redis.stop(), minio.stop()]);
});

/** A page's examples, with this test's site and Redis in place of those that they name. */
function examplesOf(page: string) {
  const blocks = readFileSync(join(root, page), 'utf8').matchAll(/^```(sh|js|yaml)\n([\s\S]*?)^```$/gm);
  return [...blocks]
    .map(([, language, text]) => ({
      language,
      text: text
        .replaceAll('https://example.com', site.origin)
        .replaceAll('example.com', '127.0.0.1')
        .replaceAll('redis://127.0.0.1:6379', redis.url)
        .replace(OTHER_TOOLS, ''),
    }))
    .filter(({ language, text }) => language === 'yaml' || /pagemill|node /.test(text));
}

/** A folder with the files that the examples mention, and a `pagemill` package that may fetch from loopback. */
function projectFolder(): string {
  const folder = scratchFolder();
  const library = pathToFileURL(join(dist, 'index.js'));
  const files = {
    'urls.txt': urls.join('\n'),
    'saved.html': article('Saved'),
    'node_modules/pagemill/package.json': '{ "type": "module", "exports": "./index.js" }',
    'node_modules/pagemill/index.js': `import * as real from '${library}';
      export * from '${library}';
      const local = (options) => ({ ...options, allowPrivate: true });
      export const fetchPage = (url, options) => real.fetchPage(url, local(options));
      export const crawl = (url, options) => real.crawl(url, local(options));
      export const ingest = (sources, options) => real.ingest(sources, local(options));
      export const refresh = (options) => real.refresh(local(options));`,
  };
  mkdirSync(join(folder, 'node_modules/pagemill'), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  cpSync(join(root, 'examples'), join(folder, 'examples'), { recursive: true });
  symlinkSync(join(root, 'node_modules/minisearch'), join(folder, 'node_modules/minisearch'));
  symlinkSync(join(dist, 'pagemill.js'), join(folder, 'pagemill'));
  return folder;
}

/** Runs a script, and then ends what it left in the background. */
async function runScript(script: string, cwd: string) {
  const child = spawn('bash', ['-ec', `trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT\n${script}`], {
    cwd,
    env: { ...process.env, ...env, PATH: `${cwd}:${process.env.PATH}` },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const [code] = await once(child, 'close');
  return { code, stderr };
}

const withoutCodeBlocks = (file: string) => readFileSync(file, 'utf8').replace(/^```[\s\S]*?^```$/gm, '');

/** The ids that GitHub gives a page's headings. */
function anchorsOf(file: string): string[] {
  return [...withoutCodeBlocks(file).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe('the docs', () => {
  it.each(pages.filter((page) => examplesOf(page).length > 0))('have examples that run in %s', async (page) => {
    const folder = projectFolder();
    for (const { language, text } of examplesOf(page)) {
      // A block that names its file in its first line is saved, for the commands that follow it.
      const name = /^(?:#|\/\/ Usage: node) (\w+\.\w+)/.exec(text)?.[1];
      if (language !== 'sh') writeFileSync(join(folder, name ?? 'example.mjs'), text);
      if (name || language === 'yaml') continue;
      const { code, stderr } = await runScript(language === 'sh' ? text : 'node example.mjs', folder);
      expect(code, `${text}\n${stderr}`).toBe(0);
    }
  });

  it('list the reasons as their table has them', () => {
    expect(readFileSync(join(root, 'docs/reasons.md'), 'utf8'), 'run: npx tsx scripts/reasons-page.ts').toBe(
      reasonsPage(),
    );
  });

  it('follow a URL through files that exist', () => {
    const text = readFileSync(join(root, 'docs/architecture.md'), 'utf8');
    const files = [...text.matchAll(/`([\w-]+\/src\/[\w/.-]+)`/g)].map(([, file]) => file);
    expect(files.length).toBeGreaterThan(10);
    expect(files.filter((file) => !existsSync(join(root, 'libs', file)))).toEqual([]);
  });

  it.each(pages)('link only to files and headings that exist in %s', (page) => {
    const prose = withoutCodeBlocks(join(root, page)).replace(/`[^`\n]*`/g, '');
    const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
      const file = path ? join(root, dirname(page), path) : join(root, page);
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
