import { Flag, hiddenFlags, type Page } from '../scan/page.js';
import { Tag, tagSet } from '../scan/tags.js';

const menuTags = tagSet('nav footer');
const listTags = tagSet('ul menu');
const menuName = /menu|nav/i;
const contentTags = tagSet('h1 main article pre');
const minLinks = 4;
/** A menu has few words outside its links: the titles of its columns, a copyright line. In bytes. */
const maxPlainPerLink = 24;
const maxPlainText = 400;

/**
 * Finds menus: a third of a page's blocks would be their entries, which are kept or dropped together anyway. So a menu
 * is one block, and the markup and words of its entries are not weighed.
 */
export class Menus {
  /** The last node found that no menu can hold. Remembering it spares nested lists a search each. */
  private content = 0;

  constructor(
    private readonly page: Page,
    private readonly flags: Uint8Array,
  ) {}

  /** A list counts only by its name, or in the page's frame: elsewhere a list of links may be a listing. */
  isMenu(node: number, isInFrame: boolean): boolean {
    const { page } = this;
    const tag = page.tag(node);
    if (!menuTags[tag] && !listTags[tag]) return false;
    const end = page.end(node);
    if (end - node < 2 * minLinks || (this.content > node && this.content < end)) return false;
    return (menuTags[tag] === 1 || isInFrame || menuName.test(page.classOf(node))) && this.holdsOnlyLinks(node);
  }

  private holdsOnlyLinks(root: number): boolean {
    const { flags } = this;
    const { tags, offsets, stops, ends } = this.page.columns;
    let links = 0;
    let plain = 0;
    for (let node = root + 1; node < ends[root]; node++) {
      if (flags[node] & (hiddenFlags | Flag.Blank)) continue;
      const bytes = tags[node] === Tag.Text && !(flags[node] & Flag.Link) ? stops[node] - offsets[node] : 0;
      if (contentTags[tags[node]] || bytes > maxPlainText) {
        this.content = node;
        return false;
      }
      plain += bytes;
      links += +(tags[node] === Tag.A);
    }
    return links >= minLinks && plain <= maxPlainPerLink * links;
  }
}
