import { type Failure, FetchError, failure, type Redirect } from '@pagemill/fetch';
import type { Browser, CDPSession, Page, Request } from 'playwright-core';
import { END_CALL, PROBE, type Probe, probeCall } from '../content/probe.js';
import { type DomSnapshot, SNAPSHOT_STYLES } from '../content/snapshot.js';
import type { PageRequest } from '../network/policy.js';
import type { Traffic } from '../network/traffic.js';
import { within } from '../within.js';
import { BROWSER_ENDED, type BrowserProcess, type Browsers } from './browsers.js';

const PAGES_PER_TAB = 200;
/** Tall, so that what appears only when it is scrolled into view is in view. */
const VIEWPORT = { width: 1280, height: 4000 };
const OPEN_MS = 60_000;
const CLEAN_MS = 5000;
const CLOSE_MS = 15_000;
const STORAGE = 'local_storage,indexeddb,cache_storage,file_systems';
const CRASHED = failure('render-failed', 'the page crashed its tab');

/** A page in a browser context of its own, which no other tab's cookies, storage or cache reach. */
export class Tab {
  crash?: Failure;
  #traffic?: Traffic;
  #pages = 0;
  #navigation?: Promise<unknown>;
  /** As the page sees it: a response that has been handed to the browser may not have reached it yet. */
  readonly #unfinished = new Set<Request>();
  readonly #origins = new Set<string>();

  private constructor(
    private readonly browser: BrowserProcess,
    private readonly page: Page,
    private readonly session: CDPSession,
    private readonly mainFrame: string,
  ) {
    page.on('crash', () => {
      this.crash = CRASHED;
      this.#traffic?.cutShort(CRASHED);
    });
    page.on('request', (request) => this.#unfinished.add(request));
    page.on('requestfinished', (request) => this.#unfinished.delete(request));
    page.on('requestfailed', (request) => this.#unfinished.delete(request));
    session.on('Fetch.requestPaused', ({ requestId, frameId, resourceType, request }) => {
      const { url, method, headers, postDataEntries } = request;
      const body =
        postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
      const type = resourceType === 'Document' && frameId !== this.mainFrame ? 'Frame' : resourceType;
      void this.#answer(requestId, { url, method, headers, body, type });
    });
  }

  static async create(browsers: Browsers, userAgent: string): Promise<Tab> {
    const browser = browsers.current();
    browser.addTab();
    const started = await browser.started;
    const opening = browser.whileAlive(Tab.#openIn(browser, started, userAgent));
    const tab = await within(OPEN_MS, opening).catch(() => undefined);
    if (tab) return tab;
    void browser.end();
    throw new FetchError(BROWSER_ENDED);
  }

  static async #openIn(browser: BrowserProcess, started: Browser, userAgent: string): Promise<Tab> {
    const context = await started.newContext({
      userAgent,
      viewport: VIEWPORT,
      reducedMotion: 'reduce',
      acceptDownloads: false,
      serviceWorkers: 'block',
    });
    await context.addInitScript(PROBE);
    const page = await context.newPage();
    const session = await context.newCDPSession(page);
    await session.send('Fetch.enable');
    // Even a headless Chrome paints its toolbar and its spinner, which costs as much as the page.
    const { windowId } = await session.send('Browser.getWindowForTarget');
    await session.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'fullscreen' } });
    return new Tab(browser, page, session, (await session.send('Page.getFrameTree')).frameTree.frame.id);
  }

  get isReusable(): boolean {
    return this.#pages < PAGES_PER_TAB && this.browser.takesPages && !this.crash;
  }

  get unfinishedRequests(): number {
    return this.#unfinished.size;
  }

  /** Opens the page of `traffic`. Resolves only if the page is cut short: it leaves, is cancelled, or crashes. */
  open(traffic: Traffic): Promise<Redirect | Failure> {
    this.#traffic = traffic;
    this.#pages++;
    this.browser.countPage();
    this.#unfinished.clear();
    this.#navigation = this.#navigate(traffic.address);
    this.#navigation.catch(() => {});
    return this.browser.whileAlive(traffic.interruption);
  }

  /** Gives nothing where the page has replaced or broken the probe. */
  async probe(selector?: string): Promise<Probe | undefined> {
    await this.#navigation;
    const call = { expression: probeCall(selector), returnByValue: true, awaitPromise: true };
    return (await this.session.send('Runtime.evaluate', call)).result.value;
  }

  snapshot(): Promise<DomSnapshot> {
    return this.session.send('DOMSnapshot.captureSnapshot', { computedStyles: SNAPSHOT_STYLES });
  }

  /**
   * Ends the page and forgets what it stored, so that no document depends on which pages came before it. Going to a
   * blank page would do too, at a third of the next page's cost.
   */
  async clean(): Promise<boolean> {
    this.#traffic = undefined;
    const forget = async (): Promise<boolean> => {
      const { result } = await this.session.send('Runtime.evaluate', { expression: END_CALL });
      await this.session.send('Emulation.setScriptExecutionDisabled', { value: true });
      const stores = [...this.#origins].map((origin) => ({ origin, storageTypes: STORAGE }));
      this.#origins.clear();
      await Promise.all([
        ...stores.map((store) => this.session.send('Storage.clearDataForOrigin', store)),
        this.session.send('Network.clearBrowserCookies'),
      ]);
      return result.value === true;
    };
    return (await within(CLEAN_MS, forget()).catch(() => false)) ?? false;
  }

  async close(): Promise<void> {
    this.#traffic = undefined;
    const closing = this.page.context().close();
    const isClosed = await within(
      CLOSE_MS,
      closing.then(() => true),
    ).catch(() => false);
    if (isClosed) this.browser.removeTab();
    else await this.browser.end();
  }

  async #navigate(url: string): Promise<void> {
    await this.session.send('Emulation.setScriptExecutionDisabled', { value: false });
    const { errorText } = await this.session.send('Page.navigate', { url });
    if (errorText) throw new FetchError(failure('render-failed', `the browser refused the page (${errorText})`));
  }

  /** No request is ever continued: the browser has no network to continue it on. */
  async #answer(requestId: string, request: PageRequest): Promise<void> {
    try {
      const response = await this.#traffic?.answer(request);
      if (!response) throw new Error('blocked');
      if (request.type === 'Document' || request.type === 'Frame') this.#origins.add(new URL(request.url).origin);
      await this.session.send('Fetch.fulfillRequest', { requestId, ...response });
    } catch {
      // An aborted navigation leaves its frame as it was, with no error page. The tab may be gone by now.
      await this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
    }
  }
}
