import type { Browsers } from './browsers.js';
import { Tab } from './tab.js';

interface Idle {
  owner: string;
  timer: NodeJS.Timeout;
}

/** Keeps tabs for their owner's next page: a new tab is a new process, which costs several pages' time. */
export class TabPool {
  /** Longest idle first. */
  readonly #idle = new Map<Tab, Idle>();
  /** Tabs that will be idle in a moment, by owner. */
  readonly #cleaning = new Map<Promise<void>, string>();
  #inUse = 0;

  constructor(
    private readonly browsers: Browsers,
    private readonly maxTabs: number,
    private readonly idleMs: number,
  ) {}

  async take(owner: string, userAgent: string): Promise<Tab> {
    const tab = await this.#takeUsed(owner);
    this.#inUse++;
    if (tab) return tab;
    const opening = Tab.create(this.browsers, userAgent);
    const [longestIdle] = this.#idle.keys();
    if (longestIdle && this.#inUse + this.#idle.size > this.maxTabs) this.#discard(longestIdle);
    opening.catch(() => this.#inUse--);
    return opening;
  }

  async giveBack(owner: string, tab: Tab, isSound: boolean): Promise<void> {
    const cleaning = this.#keepOrClose(owner, tab, isSound);
    if (isSound) this.#cleaning.set(cleaning, owner);
    await cleaning;
    this.#cleaning.delete(cleaning);
  }

  close(): void {
    for (const tab of this.#idle.keys()) this.#removeFromIdle(tab);
  }

  async #takeUsed(owner: string): Promise<Tab | undefined> {
    for (const [tab, idle] of this.#idle) {
      if (!tab.isReusable) this.#discard(tab);
      else if (idle.owner === owner) return this.#removeFromIdle(tab);
    }
    const [cleaning] = [...this.#cleaning].find(([, its]) => its === owner) ?? [];
    if (!cleaning) return undefined;
    this.#cleaning.delete(cleaning);
    await cleaning;
    return this.#takeUsed(owner);
  }

  async #keepOrClose(owner: string, tab: Tab, isSound: boolean): Promise<void> {
    const isKept = isSound && tab.isReusable && (await tab.clean());
    this.#inUse--;
    if (!isKept) return tab.close();
    this.#idle.set(tab, { owner, timer: setTimeout(() => this.#discard(tab), this.idleMs).unref() });
  }

  #removeFromIdle(tab: Tab): Tab {
    clearTimeout(this.#idle.get(tab)?.timer);
    this.#idle.delete(tab);
    return tab;
  }

  #discard(tab: Tab): void {
    void this.#removeFromIdle(tab).close();
  }
}
