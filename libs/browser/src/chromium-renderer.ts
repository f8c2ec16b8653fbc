import { DEFAULTS } from '@pagemill/core';
import { ABORTED, type Failure, FetchError, failure } from '@pagemill/fetch';
import pLimit, { type LimitFunction } from 'p-limit';
import { BROWSER_ENDED, Browsers } from './chromium/browsers.js';
import type { Tab } from './chromium/tab.js';
import { TabPool } from './chromium/tab-pool.js';
import { waitUntilSettled } from './content/settle.js';
import { ScriptCache } from './network/script-cache.js';
import { Traffic } from './network/traffic.js';
import type { Rendered, Renderer, RendererSettings, RenderRequest, Shell } from './renderer.js';

const IDLE_MS = 30_000;
const TOO_DEEP = failure('render-failed', 'the page nests its elements too deeply');

function failureOf(error: unknown): Failure {
  if (error instanceof FetchError) return error.failure;
  return error instanceof RangeError ? TOO_DEEP : BROWSER_ENDED;
}

export class ChromiumRenderer implements Renderer {
  readonly #browsers: Browsers;
  readonly #tabs: TabPool;
  readonly #limit: LimitFunction;
  readonly #scripts = new ScriptCache();

  constructor({ browser, tabs = DEFAULTS.tabs, idleMs = IDLE_MS }: RendererSettings) {
    this.#browsers = new Browsers(browser);
    this.#tabs = new TabPool(this.#browsers, tabs, idleMs);
    this.#limit = pLimit(tabs);
  }

  render(shell: Shell, request: RenderRequest): Promise<Rendered> {
    return new Promise((resolve) => this.#limit(() => this.#renderInTab(shell, request, resolve)));
  }

  async close(): Promise<void> {
    this.#tabs.close();
    await this.#browsers.close();
  }

  /** The result is delivered before the tab is cleaned for its next page. */
  async #renderInTab(shell: Shell, request: RenderRequest, deliver: (rendered: Rendered) => void): Promise<void> {
    const { session, userAgent = DEFAULTS.userAgent, signal } = request;
    if (signal?.aborted) return deliver(ABORTED);
    const owner = JSON.stringify([session, shell.url.origin, userAgent]);
    const traffic = new Traffic(shell, request, this.#scripts.of(owner));
    let tab: Tab | undefined;
    let rendered: Rendered;
    try {
      tab = await this.#tabs.take(owner, userAgent);
      rendered = await Promise.race([tab.open(traffic), waitUntilSettled(tab, traffic, request)]);
    } catch (error) {
      rendered = tab?.crash ?? failureOf(error);
    }
    traffic.end();
    deliver(rendered);
    if (tab) await this.#tabs.giveBack(owner, tab, !('reason' in rendered));
  }
}
