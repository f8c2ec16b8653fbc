import { createRequire } from 'node:module';

interface Packages {
  '@mozilla/readability': typeof import('@mozilla/readability');
  'css-select': typeof import('css-select');
  htmlparser2: typeof import('htmlparser2');
  linkedom: typeof import('linkedom');
  'markdown-it': typeof import('markdown-it').default;
  turndown: typeof import('turndown');
  yaml: typeof import('yaml');
}

const requirePackage = createRequire(import.meta.url);

/** Loads a package that most pages never need. `extract` is synchronous, so `import()` will not do. */
export function load<Name extends keyof Packages>(name: Name): Packages[Name] {
  return requirePackage(name);
}
