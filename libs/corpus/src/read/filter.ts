import { fieldOf, metaName, parseHost } from '@pagemill/core';
import { CorpusError } from '../errors.js';
import { type Change, type Labelled, REPAIR_RUN, sourcesOf } from '../records.js';

/** A document must meet each part that is given, by any one of that part's values. */
export interface Filter {
  source?: string | string[];
  /** Without a port, it covers every port. */
  host?: string | string[];
  meta?: Record<string, string | string[]>;
}

export type Matcher = (document: Labelled & { url: string }) => boolean;

/** A filter guards access, so a value that is missing by mistake is an error, and never "everything". */
function valuesOf(name: string, given: unknown): string[] {
  const values = [given].flat();
  if (values.every((value) => typeof value === 'string' && value.trim() !== '')) return values as string[];
  throw new CorpusError('invalid-argument', `the filter on ${name} needs a text, or a list of texts`);
}

/** Nothing where there is no filter. */
export function matcherOf({ source, host, meta }: Filter): Matcher | undefined {
  const tests: Matcher[] = [];
  if (source !== undefined) {
    const names = valuesOf('source', source);
    tests.push((document) => sourcesOf(document).some((name) => names.includes(name)));
  }
  if (host !== undefined) {
    const hosts = valuesOf('host', host).map(parseHost);
    tests.push(({ url }) => {
      const own = new URL(url);
      return hosts.includes(own.host) || hosts.includes(own.hostname);
    });
  }
  if (meta !== undefined && (typeof meta !== 'object' || Object.keys(meta ?? {}).length === 0))
    throw new CorpusError('invalid-argument', 'the filter on meta needs names and values, such as { tenant: "acme" }');
  for (const [name, given] of Object.entries(meta ?? {})) {
    const values = valuesOf(name, given).map((value) => value.trim());
    tests.push((document) => fieldOf(document.meta, metaName(name)).some((value) => values.includes(value)));
  }
  return tests.length > 0 ? (document) => tests.every((test) => test(document)) : undefined;
}

/** The feed as one who sees only what matches has it: a document that enters is added, and one that leaves is removed. */
export function filterChanges(changes: Change[], matches: Matcher | undefined): Change[] {
  if (!matches) return changes;
  return changes.flatMap(({ previous, ...change }): Change | [] => {
    const before = previous ? { ...change, meta: undefined, ...previous } : change;
    if (matches(change)) return matches(before) ? change : { ...change, change: 'added' };
    // A repair stands in for changes that were lost, and can't tell whom the document has left.
    if (!matches(before) && change.run !== REPAIR_RUN) return [];
    const { seq, url, key, hash, source, run, at } = change;
    return { seq, change: 'removed', url, key, hash, source, run, at };
  });
}
