import { readFileSync } from 'node:fs';
import { policy, QUEUE_NAMES } from '../policy.js';
import { TRANSIENT_PREFIX } from '../transient-inbox.js';
import { PREFIX } from './keys.js';

export type ScriptName =
  | 'acknowledge'
  | 'backlog'
  | 'cache-all'
  | 'cache-delete'
  | 'cache-get'
  | 'cache-put'
  | 'drop'
  | 'exchange'
  | 'leave'
  | 'push'
  | 'replace-history'
  | 'reserve'
  | 'send'
  | 'stats';

const CONSTANTS = [
  `local PREFIX = '${PREFIX}'`,
  `local TRANSIENT_PREFIX = '${TRANSIENT_PREFIX}'`,
  `local QUEUE_NAMES = { ${QUEUE_NAMES.map((name) => `'${name}'`)} }`,
  `local policy = { ${Object.entries(policy).map(([name, value]) => `${name} = ${value}`)} }`,
];

/** A script's text, with each `-- @include` in place once. The build copies `lua/` beside the bundle. */
export function loadScript(name: ScriptName): string {
  const included = new Set<string>();
  const read = (path: string): string => {
    if (included.has(path)) return '';
    included.add(path);
    const text = readFileSync(new URL(`lua/${path}.lua`, import.meta.url), 'utf8');
    return text.replace(/^-- @include ([\w-]+)/gm, (_, part) => read(`include/${part}`));
  };
  return [...CONSTANTS, read(name)].join('\n');
}
