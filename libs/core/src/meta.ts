/** Users' own fields of a document, such as its tenant: lower-case names, each with a sorted list of values. */
export type Meta = Record<string, string[]>;

/** The most that one row or one source's tags may give a URL, as JSON. */
export const MAX_META_BYTES = 4096;

/** The one spelling of some names and values, so that equal fields are equal as JSON. Without a value it is nothing. */
export function metaOf(pairs: Iterable<readonly [name: string, values: string | readonly string[]]>): Meta | undefined {
  const fields = new Map<string, Set<string>>();
  for (const [given, values] of pairs) {
    const name = metaName(given);
    for (const value of [values].flat()) {
      const text = value.trim().replace(/\p{Surrogate}/gu, '\ufffd');
      if (text !== '') fields.set(name, (fields.get(name) ?? new Set<string>()).add(text));
    }
  }
  if (fields.size === 0) return undefined;
  return Object.fromEntries([...fields.keys()].sort().map((name) => [name, [...(fields.get(name) ?? [])].sort()]));
}

export function metaName(name: string): string {
  return name.trim().toLowerCase();
}

export function uniteMeta(all: (Meta | undefined)[]): Meta | undefined {
  const given = all.filter((meta) => meta !== undefined);
  return given.length > 1 ? metaOf(given.flatMap((meta) => Object.entries(meta))) : given[0];
}

/** The values that every one of `all` has. */
export function commonMeta([first, ...others]: (Meta | undefined)[]): Meta | undefined {
  const isShared = (name: string, value: string): boolean =>
    others.every((meta) => fieldOf(meta, name).includes(value));
  return metaOf(
    Object.entries(first ?? {}).map(([name, values]) => [name, values.filter((each) => isShared(name, each))]),
  );
}

export function fieldOf(meta: Meta | undefined, name: string): string[] {
  return meta && Object.hasOwn(meta, name) ? meta[name] : [];
}

export function isSameMeta(a: Meta | undefined, b: Meta | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

export function isMetaTooLarge(meta: Meta | undefined): boolean {
  return meta !== undefined && Buffer.byteLength(JSON.stringify(meta)) > MAX_META_BYTES;
}
