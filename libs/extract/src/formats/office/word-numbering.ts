import { descendants, findPath, type XmlElement } from '@pagemill/office';

export interface ParagraphNumber {
  /** From 0. */
  depth: number;
  /** Undefined for a bullet. */
  count: number | undefined;
  /** As it is shown, such as `2.1` or `(c)`. */
  label: string;
}

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** The value of a property, which is in the namespace of its element. */
export function valueAt(element: XmlElement | undefined, ...path: string[]): string | undefined {
  const attributes = findPath(element, ...path)?.attributes;
  return attributes?.['w:val'] ?? attributes?.['m:val'];
}

/** Counts a document's numbered paragraphs, which must be given in order. The file holds only the rules. */
export function numbering(
  rules: XmlElement | undefined,
): (list: string | undefined, depth: number) => ParagraphNumber | undefined {
  const lists = new Map(descendants(rules, 'num').map((list) => [list.attributes['w:numId'], list]));
  const schemes = new Map(
    descendants(rules, 'abstractNum').map((scheme) => [scheme.attributes['w:abstractNumId'], scheme]),
  );
  const countsByScheme = new Map<XmlElement, number[]>();
  const begun = new Set<XmlElement>();
  return (id, depth) => {
    const list = lists.get(id);
    const scheme = schemes.get(valueAt(list, 'abstractNumId'));
    if (!list || !scheme || !(depth >= 0 && depth < 9)) return undefined;
    const at = (parent: XmlElement, level: number) =>
      parent.children.find(({ attributes }) => attributes['w:ilvl'] === `${level}`);
    const ruleAt = (level: number) => findPath(at(list, level), 'lvl') ?? at(scheme, level);
    const startAt = (level: number): number => Number(valueAt(ruleAt(level), 'start') ?? 1);
    // Lists of one scheme count on from each other, unless one says that it starts anew.
    const counts = countsByScheme.get(scheme) ?? [];
    countsByScheme.set(scheme, counts);
    const override = at(list, depth);
    const restart = override && !begun.has(override) ? valueAt(override, 'startOverride') : undefined;
    if (override) begun.add(override);
    counts[depth] = restart ? Number(restart) : (counts[depth] ?? startAt(depth) - 1) + 1;
    counts.length = depth + 1;
    if (/^(?:bullet|none)$/.test(valueAt(ruleAt(depth), 'numFmt') ?? '')) return { depth, count: undefined, label: '' };
    const label = (valueAt(ruleAt(depth), 'lvlText') ?? '').replace(/%([1-9])/g, (_, level) =>
      spell(counts[level - 1] ?? startAt(level - 1), valueAt(ruleAt(level - 1), 'numFmt') ?? ''),
    );
    return { depth, count: counts[depth], label };
  };
}

function spell(count: number, format: string): string {
  let text = `${count}`;
  if (format.endsWith('Letter') && count >= 1 && count <= 260)
    text = (((count - 1) % 26) + 10).toString(36).repeat(Math.ceil(count / 26));
  if (format.endsWith('Roman') && count >= 1 && count < 4000) {
    let left = count;
    text = '';
    for (const [letters, value] of ROMAN) for (; left >= value; left -= value) text += letters;
  }
  return format.startsWith('upper') ? text.toUpperCase() : text;
}
