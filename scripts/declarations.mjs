import { dirname, join, relative, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { readJson, root } from './workspace.mjs';

const OPTIONS_FOLDER = 'libs/core/src/options';

/** The library's option types are mapped from the table's rows, so an editor shows the comments that those rows have. */
async function commentOptions(table) {
  const bundling = { entryPoints: [join(root, OPTIONS_FOLDER, 'index.ts')], bundle: true, format: 'esm', write: false };
  const [{ text }] = buildSync(bundling).outputFiles;
  const { OPTIONS, DEFAULTS, defaultsFor } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  return table.replace(/^ {4}readonly (\w+): \{$/gm, (line, name) => {
    if (!Object.hasOwn(OPTIONS, name)) return line;
    const { help, except } = OPTIONS[name];
    const inCrawl = except?.crawl?.default ? `; in \`crawl\`, ${defaultsFor('crawl')[name]}` : '';
    const fallback = name in DEFAULTS ? ` Default ${JSON.stringify(DEFAULTS[name])}${inCrawl}.` : '';
    return `    /** ${help[0].toUpperCase()}${help.slice(1)}.${fallback} */\n${line}`;
  });
}

/** The `.d.ts` files of an entry point, by path. Workspace aliases become relative, as a consumer has no aliases. */
export async function declarations(entry, outDir) {
  const { compilerOptions } = readJson('tsconfig.base.json');
  const overrides = {
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: root,
    outDir,
  };
  const config = ts.parseJsonConfigFileContent(
    { compilerOptions: { ...compilerOptions, ...overrides }, files: [entry] },
    ts.sys,
    root,
  );

  const files = new Map();
  const { diagnostics } = ts.createProgram(config.fileNames, config.options).emit(undefined, (path, text) => {
    const withoutAliases = text.replace(/(?<=['"])@pagemill\/[\w-]+(?=['"])/g, (alias) => {
      const target = join(outDir, compilerOptions.paths[alias][0]).replace(/\.ts$/, '.js');
      return relative(dirname(path), target).replaceAll('\\', '/');
    });
    const isEntry = resolve(path) === join(outDir, entry.replace(/\.ts$/, '.d.ts'));
    // TypeScript loads no @types package that is not asked for.
    files.set(resolve(path), isEntry ? `/// <reference types="node" />\n${withoutAliases}` : withoutAliases);
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(config.options)));
  const table = join(outDir, OPTIONS_FOLDER, 'table.d.ts');
  return files.set(table, await commentOptions(files.get(table)));
}
