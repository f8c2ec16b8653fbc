import { Ending } from './text.js';

/** A run of text that starts on a new line: the unit that the model keeps or drops. */
export interface Block {
  /** Its nodes run from `start` up to `stop`. */
  start: number;
  stop: number;
  /** The nearest block element around it. */
  holder: number;
  /** The nearest element around all its text. */
  owner: number;
  tag: number;
  /** The `Inside` bits of its holder. */
  context: number;
  chars: number;
  linkChars: number;
  codeChars: number;
  buttonChars: number;
  isMenu: boolean;
  words: number;
  /** The words before its first colon. */
  labelWords: number;
  sentences: number;
  /** The attribute row of its first link's address, or -1. */
  firstHref: number;
  /** Of its first link's address, unless that is in this page. */
  hrefHash: number;
  ending: number;
  links: number;
  fragmentLinks: number;
  /** Links that say they lead to the next page, the one before or above, or a translation. */
  pagerLinks: number;
  /** These two include what lies between it and the block before. */
  images: number;
  controls: number;
  /** Blocks have the same text when both of these are equal. */
  textHash: number;
  hashedChars: number;
  /** Its word hashes run from the block before's `wordsStop` up to here. */
  wordsStop: number;
}

/** The kinds of element that a node may be inside. */
export enum Inside {
  Button = 1 << 0,
  Nav = 1 << 1,
  Aside = 1 << 2,
  Footer = 1 << 3,
  Header = 1 << 4,
  Main = 1 << 5,
  Article = 1 << 6,
  Form = 1 << 7,
  Item = 1 << 8,
  Table = 1 << 9,
  Figure = 1 << 10,
  Quote = 1 << 11,
  Heading = 1 << 12,
}

export function emptyBlock(start: number): Block {
  return {
    start,
    stop: 0,
    holder: 0,
    owner: 0,
    tag: 0,
    context: 0,
    chars: 0,
    linkChars: 0,
    codeChars: 0,
    buttonChars: 0,
    isMenu: false,
    words: 0,
    labelWords: 0,
    sentences: 0,
    firstHref: -1,
    hrefHash: 0,
    ending: Ending.Word,
    links: 0,
    fragmentLinks: 0,
    pagerLinks: 0,
    images: 0,
    controls: 0,
    textHash: 0,
    hashedChars: 0,
    wordsStop: 0,
  };
}
