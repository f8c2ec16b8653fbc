// Checks that imports run one way: apps import libs, pipeline imports the libs below it, nothing imports upward,
// and no file imports itself by way of others, types included.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import ts from 'typescript';
import { root, sourceFiles } from './workspace.mjs';

/** A project may import only projects of an earlier layer. */
const LAYERS = [
  ['core', 'office', 'tables'],
  ['extract', 'fetch', 'sources', 'queue', 'corpus', 'service'],
  ['browser'],
  ['page'],
  ['pipeline'],
  ['use-cases'],
  ['api'],
  ['producer', 'worker', 'sink'],
  ['server'],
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

/** Each circle as a list of files that starts and ends with the same one. Layers rule out those between projects. */
function findCircles(imports) {
  const sourceOf = (file, specifier) => {
    const stem = posix.join(posix.dirname(file), specifier).replace(/\.js$/, '');
    return specifier.startsWith('.') ? [`${stem}.ts`, `${stem}.tsx`].filter((each) => imports.has(each)) : [];
  };
  const [circles, visited] = [[], new Set()];
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file]);
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of new Set(imports.get(file).flatMap((each) => sourceOf(file, each))))
      visit(next, [...trail, file]);
  };
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

const base = process.argv[2] ?? root;
const specifiersIn = (file) =>
  ts.preProcessFile(readFileSync(join(base, file), 'utf8')).importedFiles.map(({ fileName }) => fileName);
const imports = new Map(
  sourceFiles(base)
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [file, specifiersIn(file)]),
);
const faults = [...imports].flatMap(([file, specifiers]) => {
  if (layerOf(file.split('/')[1]) < 0) return [`${file}: its project has no layer in scripts/check-imports.mjs`];
  return specifiers.flatMap((specifier) => {
    const fault = faultOf(file, specifier);
    return fault ? [`${file} imports ${specifier}: ${fault}`] : [];
  });
});
for (const circle of findCircles(imports)) faults.push(`${circle.join(' imports ')}: that is a circle`);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
