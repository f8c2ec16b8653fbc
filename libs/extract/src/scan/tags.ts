import { hashOf } from './hash.js';

/** What a node is. Each key but the first three is an element's name. `H1` to `H6` are consecutive. */
export enum Tag {
  Root,
  Text,
  /** Custom elements and MathML's inner elements; `Page.nameOf` tells them apart. */
  Other,
  A,
  Abbr,
  Address,
  Area,
  Article,
  Aside,
  Audio,
  B,
  Base,
  Bdi,
  Bdo,
  Big,
  Blockquote,
  Body,
  Br,
  Button,
  Canvas,
  Caption,
  Center,
  Cite,
  Code,
  Col,
  Colgroup,
  Data,
  Datalist,
  Dd,
  Del,
  Details,
  Dfn,
  Dialog,
  Dir,
  Div,
  Dl,
  Dt,
  Em,
  Embed,
  Fieldset,
  Figcaption,
  Figure,
  Font,
  Footer,
  Form,
  Frame,
  H1,
  H2,
  H3,
  H4,
  H5,
  H6,
  Head,
  Header,
  Hgroup,
  Hr,
  Html,
  I,
  Iframe,
  Img,
  Input,
  Ins,
  Kbd,
  Label,
  Legend,
  Li,
  Link,
  Main,
  Map,
  Mark,
  Math,
  Menu,
  Meta,
  Nav,
  Nobr,
  Noembed,
  Noframes,
  Noscript,
  Object,
  Ol,
  Optgroup,
  Option,
  P,
  Param,
  Picture,
  Pre,
  Q,
  Rp,
  Rt,
  Ruby,
  S,
  Samp,
  Script,
  Search,
  Section,
  Select,
  Small,
  Source,
  Span,
  Strike,
  Strong,
  Style,
  Sub,
  Summary,
  Sup,
  Svg,
  Table,
  Tbody,
  Td,
  Template,
  Textarea,
  Tfoot,
  Th,
  Thead,
  Time,
  Title,
  Tr,
  Track,
  Tt,
  U,
  Ul,
  Var,
  Video,
  Wbr,
  Xmp,
}

export const tagNames: string[] = Object.values(Tag).flatMap((name) =>
  typeof name === 'string' ? name.toLowerCase() : [],
);

/** A look-up table that holds 1 for each of the elements named, separated by white space. */
export function tagSet(names: string): Uint8Array {
  const set = new Uint8Array(tagNames.length);
  for (const name of names.trim().split(/\s+/)) set[tagNames.indexOf(name)] = 1;
  return set;
}

/** Elements that start a new line. */
export const blockTags: Uint8Array = tagSet(`
  root address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search section summary table
  tbody td tfoot th thead tr ul xmp`);

export const voidTags: Uint8Array = tagSet(
  'area base br col embed frame hr img input link meta param source track wbr',
);

export function isHeading(tag: number): boolean {
  return tag >= Tag.H1 && tag <= Tag.H6;
}

// An open-addressed table, because a Map boxes hashes that do not fit a small integer.
const slotMask = 1023;
const slotHashes = new Int32Array(slotMask + 1);
const slotTags = new Uint8Array(slotMask + 1);
for (let tag: number = Tag.A; tag < tagNames.length; tag++) {
  const hash = hashOf(tagNames[tag]);
  let slot = hash & slotMask;
  while (slotTags[slot] !== 0) slot = (slot + 1) & slotMask;
  slotHashes[slot] = hash;
  slotTags[slot] = tag;
}

export function tagOfHash(hash: number): number {
  for (let slot = hash & slotMask; slotTags[slot] !== 0; slot = (slot + 1) & slotMask) {
    if (slotHashes[slot] === hash) return slotTags[slot];
  }
  return Tag.Other;
}
