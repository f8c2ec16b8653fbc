// Checks that imports run one way: apps import libs, pipeline imports the libs below it, and nothing imports upward.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import ts from 'typescript';
import { root, sourceFiles } from './workspace.mjs';

/** A project may import only projects of an earlier layer. */
const LAYERS = [
  ['core', 'office'],
  ['extract', 'fetch', 'sources', 'queue', 'corpus', 'service'],
  ['browser'],
  ['page'],
  ['pipeline'],
  ['use-cases'],
  ['producer', 'worker', 'sink'],
  ['cli'],
];
const INPUT_AND_OUTPUT = /^(undici|node:(fs|net|tls|dns|dgram|https?|http2))($|\/)/;

const layerOf = (project) => LAYERS.findIndex((layer) => layer.includes(project));

function faultOf(file, specifier) {
  const [group, project] = file.split('/');
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(file), specifier);
    const staysInside = target.startsWith(`${group}/${project}/`) || target === 'package.json';
    return staysInside ? undefined : 'another project is imported as @pagemill/NAME';
  }
  if (specifier.startsWith('@pagemill/')) {
    const target = layerOf(specifier.slice('@pagemill/'.length));
    if (target < 0) return 'a project is imported through its index alone';
    return target < layerOf(project) ? undefined : `${project} may import only the layers below it`;
  }
  return project === 'extract' && INPUT_AND_OUTPUT.test(specifier) ? 'extract uses no network and no disk' : undefined;
}

const base = process.argv[2] ?? root;
const faults = sourceFiles(base)
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => {
    if (layerOf(file.split('/')[1]) < 0) return [`${file}: its project has no layer in scripts/check-imports.mjs`];
    return ts.preProcessFile(readFileSync(join(base, file), 'utf8')).importedFiles.flatMap(({ fileName }) => {
      const fault = faultOf(file, fileName);
      return fault ? [`${file} imports ${fileName}: ${fault}`] : [];
    });
  });

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
