// Builds dist/, or the folder in PAGEMILL_DIST. With --no-types it leaves out the declarations and deletes nothing.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { licenceNotices } from './licence-notices.mjs';
import { dist, readJson, root, sourceFiles } from './workspace.mjs';

/**
 * A package in `devDependencies` is bundled, which loads faster and installs smaller; one in `dependencies` is not.
 * These are both: every page needs them, and a few callers `require` the rest of them.
 */
const BUNDLED = ['htmlparser2'];
/** Bundled packages are handed our schemas, so they use our copy. */
const ONE_COPY = ['zod'];
/** Built from their TypeScript, these state machines have numbers where their JavaScript looks up each state. */
const FROM_TYPESCRIPT = {
  htmlparser2: './node_modules/htmlparser2/src/index.ts',
  'encoding-sniffer': './node_modules/encoding-sniffer/src/index.ts',
  'encoding-sniffer/sniffer': './node_modules/encoding-sniffer/src/sniffer.ts',
};
const COMMAND = 'apps/cli/src/main.ts';
const SUBCOMMANDS = 'apps/cli/src/commands/';
const LIBRARY = 'apps/cli/src/index.ts';
const LUA = 'libs/queue/src/redis/lua/';
const LARGE_JSON_BYTES = 64 * 1024;
const DASHBOARD = 'apps/sink/src/dashboard';

const shared = {
  absWorkingDir: root,
  bundle: true,
  format: 'esm',
  write: false,
  metafile: true,
  legalComments: 'none',
};

async function bundleProduct() {
  const threads = sourceFiles().filter((file) => file.endsWith('.thread.ts'));
  const options = {
    ...shared,
    entryPoints: [
      { in: COMMAND, out: 'pagemill' },
      { in: LIBRARY, out: 'index' },
      ...threads.map((file) => ({ in: file, out: basename(file, '.ts') })),
    ],
    // Chunks lie flat, so that any of them finds a thread's file beside itself.
    outdir: dist,
    splitting: true,
    platform: 'node',
    target: 'node20.19',
    alias: FROM_TYPESCRIPT,
    minifySyntax: true,
    minifyWhitespace: true,
    plugins: [
      leaveExternal(Object.keys(readJson('package.json').dependencies).filter((name) => !BUNDLED.includes(name))),
      keepLargeJsonApart(),
    ],
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  };
  const { outputs } = (await build(options)).metafile;
  const entries = Object.values(outputs).flatMap(({ entryPoint }) => entryPoint ?? []);
  return build({ ...options, plugins: [...options.plugins, shareStartUp(entries)] });
}

/**
 * esbuild makes a chunk for each set of entries that share code, and Node takes most of a millisecond for each file.
 * What a lazy module finds loaded in any case stays in one chunk, if that module is made to import all of it.
 */
function shareStartUp(entries) {
  return {
    name: 'share-start-up',
    setup(bundler) {
      bundler.onLoad({ filter: /\.(ts|m?js)$/ }, ({ path }) => {
        const file = relative(root, path).replaceAll(sep, '/');
        if (!entries.includes(file) || file === COMMAND) return undefined;
        const loaded = file.startsWith(SUBCOMMANDS) ? './page.js' : join(root, 'libs/page/src/index.ts');
        return { contents: `import ${JSON.stringify(loaded)};${readFileSync(path, 'utf8')}`, loader: 'default' };
      });
    },
  };
}

/** Only our own imports are left out. A bundled package may need another version than the one we depend on. */
function leaveExternal(names) {
  return {
    name: 'leave-external',
    setup(bundler) {
      bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer }) => {
        const external = relative(root, importer).includes('node_modules') ? ONE_COPY : names;
        const isListed = external.some((name) => path === name || path.startsWith(`${name}/`));
        return isListed ? { path, external: true } : undefined;
      });
    },
  };
}

/** The model's weights are read faster as JSON than as code, and the charsets' tables only by a page that needs them. */
function keepLargeJsonApart() {
  return {
    name: 'keep-large-json-apart',
    setup(bundler) {
      bundler.onLoad({ filter: /\.json$/ }, ({ path }) => {
        const contents = readFileSync(path);
        return contents.length > LARGE_JSON_BYTES ? { contents, loader: 'copy' } : undefined;
      });
    },
  };
}

function bundleDashboard() {
  return build({
    ...shared,
    entryPoints: ['main.tsx', 'style.css', 'index.html', 'icon.svg'].map((file) => `${DASHBOARD}/${file}`),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: join(dist, 'dashboard'),
    target: 'es2022',
    minify: true,
  });
}

/** A process that starts during a build reads a whole file, old or new. */
function writeAtomically(path, contents) {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporary, contents, { mode: path === command ? 0o755 : 0o644 });
  renameSync(temporary, path);
}

function removeAllBut(files) {
  for (const entry of readdirSync(dist, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !files.has(path) && !path.endsWith('.tmp')) rmSync(path, { force: true });
  }
}

/** Lets a build outside the checkout find its packages. */
function linkToWorkspace() {
  writeAtomically(join(dist, 'package.json'), '{ "type": "module" }\n');
  const link = join(dist, 'node_modules');
  if (!existsSync(link)) symlinkSync(join(root, 'node_modules'), link, 'junction');
}

const { values: flags } = parseArgs({ options: { 'no-types': { type: 'boolean' } } });
const command = join(dist, 'pagemill.js');
// esbuild has already printed what is wrong.
const bundles = await Promise.all([bundleProduct(), bundleDashboard()]).catch((error) => {
  if (!error.errors) throw error;
  process.exit(1);
});

const files = new Map(bundles.flatMap((bundle) => bundle.outputFiles).map((file) => [file.path, file.text]));
files.set(
  join(dist, 'THIRD-PARTY-NOTICES.txt'),
  licenceNotices(bundles.flatMap((bundle) => Object.keys(bundle.metafile.inputs))),
);
for (const file of sourceFiles().filter((each) => each.startsWith(LUA))) {
  files.set(join(dist, 'lua', file.slice(LUA.length)), readFileSync(join(root, file)));
}
// pdf.js reads these, with their licence beside them, for text in the predefined CJK encodings.
const characterMaps = join(root, 'node_modules/pdfjs-dist/cmaps');
for (const name of readdirSync(characterMaps))
  files.set(join(dist, 'cmaps', name), readFileSync(join(characterMaps, name)));
if (!flags['no-types']) {
  const { declarations } = await import('./declarations.mjs');
  for (const [path, text] of await declarations(LIBRARY, join(dist, 'types'))) files.set(path, text);
}

for (const [path, text] of files) if (path !== command) writeAtomically(path, text);
if (relative(root, dist).startsWith('..')) linkToWorkspace();
// The command comes last: its time tells `npm start` that the build is whole.
writeAtomically(command, files.get(command).replace(/^(#!.*\n)?/, '#!/usr/bin/env node\n'));
if (!flags['no-types'] && !process.env.PAGEMILL_DIST) removeAllBut(files);
