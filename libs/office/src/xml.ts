import { Parser } from 'htmlparser2';
import { OfficeLimitError } from './errors.js';

export interface XmlElement {
  /** Without its prefix, which programs choose as they like. */
  name: string;
  /** With it. */
  tag: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** Its own, without that of its children. */
  text: string;
}

const MOST_HELD = 2_000_000;
const DEEPEST = 200;

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Parses a part. An element that `take` returns true for is left out of the tree, so that a long part need not be held. */
export async function parseXml(
  chunks: AsyncIterable<string>,
  take?: (element: XmlElement) => boolean,
): Promise<XmlElement> {
  const root: XmlElement = { name: '', tag: '', attributes: {}, children: [], text: '' };
  const open = [root];
  /** How many elements are in the tree, now and when each open one began. */
  let held = 0;
  const heldBefore: number[] = [];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        heldBefore.push(held++);
        if (held > MOST_HELD || open.length > DEEPEST) {
          throw new OfficeLimitError(`has a part with more than ${MOST_HELD} elements or ${DEEPEST} levels`);
        }
        open.push({ name: localName(name), tag: name, attributes, children: [], text: '' });
      },
      ontext(text) {
        open[open.length - 1].text += text;
      },
      onclosetag() {
        const element = open.pop() as XmlElement;
        const before = heldBefore.pop() as number;
        if (take?.(element)) held = before;
        else open[open.length - 1].children.push(element);
      },
    },
    { xmlMode: true },
  );
  for await (const chunk of chunks) parser.write(chunk);
  parser.end();
  return root.children[0] ?? root;
}

/** The id by which an element refers to another part. */
export function relationshipId(element: XmlElement | undefined): string | undefined {
  return Object.entries(element?.attributes ?? {}).find(([key]) => key.endsWith(':id'))?.[1];
}

/** The first child of each name in turn. */
export function findPath(element: XmlElement | undefined, ...names: string[]): XmlElement | undefined {
  return names.reduce((parent, name) => parent?.children.find((child) => child.name === name), element);
}

/** The outermost elements of a name. */
export function descendants(element: XmlElement | undefined, name: string): XmlElement[] {
  return element?.children.flatMap((child) => (child.name === name ? [child] : descendants(child, name))) ?? [];
}

/** The text of the runs in an element, less any phonetic guide. */
export function textOf(element: XmlElement | undefined): string {
  if (!element || element.name === 'rPh') return '';
  return element.name === 't' ? element.text : element.children.map(textOf).join('');
}
