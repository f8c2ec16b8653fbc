import { hashOf } from '../../scan/hash.js';
import type { Page } from '../../scan/page.js';
import { Tag } from '../../scan/tags.js';
import { shortText } from './characters.js';

const roleHash = hashOf('role');
const PANEL_CLASS = /(?:^|\s)(?:tab-pane|tabbed-block)(?:\s|$)/;
const ROW_CLASS = /(?:^|\s)(?:nav-tabs|tabbed-labels)(?:\s|$)/;

/** A page shows its tabs in a row and then their panels. Read in that order, no panel would say which tab it is. */
export class Tabs {
  /** By panel, its tab. Few pages have any, so they are looked for when the first part of one is met. */
  private tabs: Map<number, number> | undefined;
  private readonly moved = new Set<number>();

  constructor(
    private readonly page: Page,
    private readonly kept: Uint8Array,
  ) {}

  /** Whether this is a tab whose text is written at its panel instead. */
  isMoved(node: number): boolean {
    return this.moved.has(node);
  }

  /** The text of the tab that opens this element, if it is a panel. Call it for each block element, in page order. */
  labelOf(node: number, classes: string): string | undefined {
    const role = this.roleOf(node);
    if (!role.startsWith('tab') && !classes.includes('tab')) return undefined;
    if (role === 'tablist' || ROW_CLASS.test(classes) || this.isPanel(node)) this.tabs ??= this.pair();
    const tab = this.tabs?.get(node);
    return tab === undefined ? undefined : shortText(this.page, tab);
  }

  private pair(): Map<number, number> {
    const { page } = this;
    const pairs = new Map<number, number>();
    const byName = new Map<string, number>();
    /** The rows whose panels are still to come, innermost last, each with the tabs that no panel has taken. */
    const rows: number[][] = [];
    let rowEnd = 0;
    for (let node = 1; node < page.size; node++) {
      if (page.tag(node) === Tag.Text) continue;
      const role = this.roleOf(node);
      if (role === 'tablist' || ROW_CLASS.test(page.classOf(node))) {
        rows.push([]);
        rowEnd = page.end(node);
      } else if (this.isPanel(node)) {
        while (rows.at(-1)?.length === 0) rows.pop();
        const next = rows.at(-1)?.shift();
        const [id, namedTab] = [page.attribute(node, 'id'), page.attribute(node, 'aria-labelledby')];
        const tab = byName.get(`for ${id}`) ?? byName.get(`id ${namedTab}`) ?? (namedTab ? undefined : next);
        // A carousel's tabs are numbers or dots. An accordion's stand at their panels already.
        if (tab === undefined || !this.kept[node] || node < rowEnd) continue;
        if (!/[^\d\s•]/.test(shortText(page, tab) ?? '')) continue;
        pairs.set(node, tab);
        this.moved.add(tab);
      } else if (node < rowEnd && (role === 'tab' || page.tag(node) === Tag.A || page.tag(node) === Tag.Label)) {
        rows.at(-1)?.push(node);
        const panel = page.attribute(node, 'aria-controls') ?? page.attribute(node, 'href')?.split('#')[1];
        if (panel) byName.set(`for ${panel}`, node);
        if (page.hasAttribute(node, 'id')) byName.set(`id ${page.attribute(node, 'id')}`, node);
        node = page.end(node) - 1;
      }
    }
    return pairs;
  }

  private isPanel(node: number): boolean {
    return this.roleOf(node) === 'tabpanel' || PANEL_CLASS.test(this.page.classOf(node));
  }

  private roleOf(node: number): string {
    return this.page.findAttribute(node, roleHash) < 0 ? '' : (this.page.attribute(node, 'role') ?? '');
  }
}
