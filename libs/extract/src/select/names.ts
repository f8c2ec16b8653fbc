import { hashOf } from '../scan/hash.js';
import type { Arena } from './arena.js';
import type { TokenRuns } from './markup.js';

/** The kinds of word in an element's names that the rules of structure go by. */
export enum Name {
  /** This never drops a block. It only stops the rules from restoring one that the model dropped. */
  Clutter = 1 << 0,
  Callout = 1 << 1,
  Caption = 1 << 2,
  Title = 1 << 3,
  Cookie = 1 << 4,
  Banner = 1 << 5,
  Navigation = 1 << 6,
}
const looked = 1 << 7;

/** Hashes are shifted to fit small integers, which a Map holds without boxing. */
const namesOfWords = new Map<number, number>();
for (const [name, words] of [
  [
    Name.Clutter,
    `ad ads advert advertisement author bio breadcrumb breadcrumbs byline comments cta feedback footer menu nav navbar
    navfooter navheader navigation newsletter pager pagination popular printfooter promo recommended related share sharing sidebar
    signup social sponsored subscribe tags teaser toolbar trending widget`,
  ],
  [Name.Callout, 'admonition attention callout caution danger hint important note notecard tip warning'],
  [Name.Navigation, 'breadcrumb breadcrumbs menu nav navbar navfooter navheader navigation'],
  [Name.Caption, 'caption figcaption figure'],
  [Name.Title, 'title headline'],
  [Name.Cookie, 'cookie cookies consent gdpr onetrust cookiebot cookiebar cookieconsent cookiebanner cookienotice'],
  [Name.Banner, 'banner bar notice popup modal dialog overlay cookiebar cookiebanner cookienotice'],
] as const) {
  for (const key of words.split(/\s+/).map((word) => hashOf(word) >> 2))
    namesOfWords.set(key, (namesOfWords.get(key) ?? 0) | name);
}

/** The kinds of name in each run of tokens, found when first asked for. */
export class Names {
  private readonly byRun: Int32Array;

  constructor(
    private readonly runs: TokenRuns,
    arena: Arena,
  ) {
    this.byRun = arena.integers(runs.count);
  }

  of(run: number): number {
    if (this.byRun[run] !== 0) return this.byRun[run];
    const { tokens, bounds } = this.runs;
    let names = looked;
    for (let at = bounds.values[run]; at < bounds.values[run + 1]; at++)
      names |= namesOfWords.get(tokens.values[at] >> 2) ?? 0;
    this.byRun[run] = names;
    return names;
  }
}
