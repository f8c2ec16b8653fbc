/** Chromium's own account of a page: each frame's nodes in order, with shadow roots and slots flattened. */
export interface DomSnapshot {
  documents: DocumentSnapshot[];
  /** The other fields hold indexes into this, with -1 for the empty string. */
  strings: string[];
}

interface DocumentSnapshot {
  documentURL: number;
  baseURL: number;
  nodes: {
    parentIndex?: number[];
    nodeType?: number[];
    nodeName?: number[];
    nodeValue?: number[];
    attributes?: number[][];
    pseudoType?: { index: number[] };
    contentDocumentIndex?: { index: number[]; value: number[] };
  };
  /** The nodes that take up a box, and their `SNAPSHOT_STYLES`. */
  layout: { nodeIndex: number[]; styles: number[][] };
}

export const SNAPSHOT_STYLES: string[] = ['visibility', 'content-visibility'];

export interface Text {
  kind: 'text';
  text: string;
  isShown: boolean;
}

export interface Element {
  kind: 'element';
  name: string;
  attributes: [name: string, value: string][];
  children: (Element | Text)[];
  /** It, or something in it, is drawn. */
  isShown: boolean;
  /** What is in it is not laid out until it is opened or scrolled to. */
  isDeferred: boolean;
  frame?: Frame;
}

export interface Frame {
  url: string;
  baseUrl: string;
  root: Element;
}

const ELEMENT_NODE = 1;
const TEXT_NODES = new Set([3, 4]);

/** The tree of the page, or of its frame at `index`. */
export function frameOf(snapshot: DomSnapshot, index = 0): Frame {
  const { nodes, layout, documentURL, baseURL } = snapshot.documents[index];
  const {
    parentIndex = [],
    nodeType = [],
    nodeName = [],
    nodeValue = [],
    attributes = [],
    contentDocumentIndex,
  } = nodes;
  const string = (at: number): string => snapshot.strings[at] ?? '';
  const generated = new Set(nodes.pseudoType?.index);
  const frames = new Map(contentDocumentIndex?.index.map((node, at) => [node, contentDocumentIndex.value[at]]));

  const shown = new Set<number>();
  const deferred = new Set<number>();
  layout.nodeIndex.forEach((drawn, at) => {
    const [visibility, contentVisibility] = layout.styles[at].map(string);
    if (contentVisibility === 'auto') deferred.add(drawn);
    if (visibility !== 'visible') return;
    for (let node = drawn; node >= 0 && !shown.has(node); node = parentIndex[node]) shown.add(node);
  });

  const root: Element = { kind: 'element', name: '', attributes: [], children: [], isShown: true, isDeferred: false };
  const elements = new Map([[0, root]]);
  for (let node = 1; node < parentIndex.length; node++) {
    const siblings = elements.get(parentIndex[node])?.children;
    const isShown = shown.has(node);
    if (TEXT_NODES.has(nodeType[node])) siblings?.push({ kind: 'text', text: string(nodeValue[node]), isShown });
    if (nodeType[node] !== ELEMENT_NODE || generated.has(node)) continue;
    const name = string(nodeName[node]).toLowerCase();
    const isDeferred = deferred.has(node) || name === 'details';
    const element: Element = { kind: 'element', name, attributes: [], children: [], isShown, isDeferred };
    const pairs = attributes[node];
    for (let at = 0; at < pairs.length; at += 2) element.attributes.push([string(pairs[at]), string(pairs[at + 1])]);
    const inner = isShown ? frames.get(node) : undefined;
    if (inner !== undefined) element.frame = frameOf(snapshot, inner);
    siblings?.push(element);
    elements.set(node, element);
  }
  return { url: string(documentURL), baseUrl: string(baseURL), root };
}

export function attributeOf({ attributes }: Element, wanted: string): string | undefined {
  return attributes.find(([name]) => name === wanted)?.[1];
}

/** The body of the document in an `iframe`, unless it is an error page of the browser's or has nothing in it. */
export function framedBody({ frame }: Element): Element | undefined {
  if (!frame || !/^(?:https?|about|blob):/.test(frame.url)) return undefined;
  const elementsIn = (parent?: Element): Element[] => parent?.children.filter((node) => node.kind === 'element') ?? [];
  return elementsIn(elementsIn(frame.root)[0]).find(({ name, children }) => name === 'body' && children.length > 0);
}
