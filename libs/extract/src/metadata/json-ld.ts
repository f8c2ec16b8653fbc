import { once } from '../once.js';
import { cleanValue } from './values.js';

type Node = Record<string, unknown>;

/** What the page's JSON-LD says about the page itself. */
export interface LinkedData {
  /** Whether it comes from an article-typed node, and not only from the page's own. */
  isArticle: boolean;
  headline?: string;
  name?: string;
  /** The article's whole text, unless the page says that it is for subscribers. */
  body?: string;
  authors: string[];
  published?: string;
  modified?: string;
  description?: string;
  image?: string;
  language?: string;
  publisher?: string;
  website?: string;
}

/** Types that can stand for the page, best first. */
const MAIN_TYPES = [
  /Article$|Posting$|^Report$|^BlogPost$/i,
  /^(?:Recipe|HowTo|Review|ClaimReview|Question|PodcastEpisode|Course|Dataset|CreativeWork)$/i,
  /Page$/i,
  /^(?:Product|ProductGroup|Event|Book|Movie|SoftwareApplication)$/i,
];
const MOST_NODES = 500;
const JSON_STRING = /"(?:[^"\\]|\\[\s\S])*"?/g;
const LONGEST_REPAIR = 200_000;

export function readLinkedData(scripts: string[], pagePath: string): LinkedData {
  const nodes: Node[] = [];
  for (const script of scripts) collect(parseLeniently(script), nodes, 0);
  if (nodes.length === 0) return { isArticle: false, authors: [] };
  const named = once(() => namedIn(nodes));
  const resolve = (value: unknown): unknown => {
    const id = isNode(value) ? !value.name && value['@id'] : value;
    return id ? (named().get(id) ?? value) : value;
  };

  const mains = MAIN_TYPES.map((type) =>
    ownNode(
      nodes.filter((node) => hasType(node, type)),
      pagePath,
    ),
  );
  const found = mains.filter(isNode);
  const first = (read: (node: Node) => unknown): string | undefined => {
    for (const node of found) {
      const value = textOf(read(node));
      if (value) return value;
    }
    return undefined;
  };
  const authorsOf = (node: Node): string[] =>
    listOf(node.author ?? node.creator).flatMap((author) => namesOf(resolve(author)));
  const { articleBody, isAccessibleForFree } = mains[0] ?? {};
  return {
    isArticle: mains[0] !== undefined || mains[1] !== undefined,
    headline: first((node) => node.headline),
    name: first((node) => node.name),
    body:
      typeof articleBody === 'string' && !/false/i.test(JSON.stringify(isAccessibleForFree) ?? '')
        ? articleBody
        : undefined,
    authors: found.map(authorsOf).find((names) => names.length > 0) ?? [],
    published: first((node) => node.datePublished ?? node.datePosted ?? node.dateCreated),
    modified: first((node) => node.dateModified),
    description: first((node) => node.description),
    image: first((node) => {
      const image = resolve(listOf(node.image ?? node.primaryImageOfPage)[0]);
      return isNode(image) ? (image.url ?? image.contentUrl) : image;
    }),
    language: first((node) => node.inLanguage),
    publisher: first((node) => namesOf(resolve(listOf(node.publisher)[0]))),
    website: textOf(nodes.find((node) => hasType(node, /^WebSite$/i))?.name),
  };
}

/** By id, all that the nodes say of it. Where they differ, the first one stands. */
function namedIn(nodes: Node[]): Map<unknown, Node> {
  const byId = new Map<unknown, Node>();
  for (const node of nodes) {
    for (const named of [node, ...listOf(node.author), node.publisher]) {
      if (isNode(named) && named['@id'] && (named.name || named.url))
        byId.set(named['@id'], { ...named, ...byId.get(named['@id']) });
    }
  }
  return byId;
}

/** Of several nodes of one kind, such as an article and its teasers, the one that is about this page. */
function ownNode(nodes: Node[], pagePath: string): Node | undefined {
  if (nodes.length < 2) return nodes[0];
  const pathOf = (node: Node): string | undefined => {
    const page = node.mainEntityOfPage;
    const address = textOf(node.url) ?? textOf(isNode(page) ? page['@id'] : page) ?? textOf(node['@id']);
    return address ? URL.parse(address, 'https://page.invalid')?.pathname.replace(/\/$/, '') : undefined;
  };
  const paths = nodes.map(pathOf);
  const own = nodes.filter((_, index) => paths[index] === pagePath.replace(/\/$/, ''));
  if (own.length > 0) return Object.assign({}, ...own.reverse());
  // Many articles, each somewhere else, make a listing.
  return new Set(paths).size > 2 ? undefined : nodes[0];
}

function collect(value: unknown, nodes: Node[], depth: number): void {
  if (depth > 6) return;
  for (const item of listOf(value)) {
    if (nodes.length >= MOST_NODES) return;
    if (Array.isArray(item)) collect(item, nodes, depth + 1);
    if (!isNode(item)) continue;
    nodes.push(item);
    collect(item['@graph'], nodes, depth + 1);
    if (item.mainEntity && !hasType(item, /^FAQPage$/)) collect(item.mainEntity, nodes, depth + 1);
  }
}

/** Templates leave comment wrappers, raw line breaks, bad escapes, trailing commas and objects side by side. */
function parseLeniently(script: string): unknown {
  try {
    return JSON.parse(script);
  } catch {
    if (script.length > LONGEST_REPAIR) return undefined;
  }
  const body = script.replace(/<!\[CDATA\[|\]\]>/g, '');
  const strings: string[] = [];
  const skeleton = body
    .slice(body.search(/[[{]/), Math.max(body.lastIndexOf('}'), body.lastIndexOf(']')) + 1)
    .replace(JSON_STRING, (text) => {
      strings.push(
        text.replace(/\s+/g, ' ').replace(/\\(["\\/bfnrt]|u[\da-f]{4})?/gi, (all, known) => (known ? all : '')),
      );
      return '"';
    })
    .replace(/\/\/.*|\s+/g, '')
    .replace(/,(?=[,\]}])/g, '')
    .replace(/\};?\{/g, '},{');
  let next = 0;
  try {
    return JSON.parse(`[${skeleton.replace(/"/g, () => strings[next++])}]`);
  } catch {
    return readByPattern(body);
  }
}

/** What an article's JSON still says plainly when it is past repair, as with a bare quotation mark in its text. */
function readByPattern(json: string): Node | undefined {
  const type = /"@type"\s*:\s*"(\w{0,40}(?:Article|Posting))"/.exec(json)?.[1];
  if (!type) return undefined;
  return {
    '@type': type,
    headline: /"headline"\s*:\s*"([^"\\]{1,300})"\s*[,}]\s*["}]/.exec(json)?.[1],
    datePublished: /"datePublished"\s*:\s*"([^"]{1,40})"/.exec(json)?.[1],
    author: /"author"\s*:[\s[]{0,80}(?:\{[^{}]{0,300}?"name"\s*:\s*)?"([^"\\]{1,100})"\s*[,}]/.exec(json)?.[1],
  };
}

function namesOf(value: unknown): string[] {
  const name = isNode(value) ? (value.name ?? [value.givenName, value.familyName].map(textOf).join(' ')) : value;
  return listOf(name).flatMap((item) => textOf(item) ?? []);
}

function textOf(value: unknown): string | undefined {
  const item = listOf(value)[0];
  return cleanValue(isNode(item) ? item['@value'] : item);
}

function hasType(node: Node, pattern: RegExp): boolean {
  return listOf(node['@type']).some(
    (type) => typeof type === 'string' && pattern.test(type.slice(type.lastIndexOf('/') + 1)),
  );
}

function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
