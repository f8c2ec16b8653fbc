import { ABORTED, type Failure, failure, publicUrl, type Redirect, type Relayed } from '@pagemill/fetch';
import type { RenderRequest, Shell } from '../renderer.js';
import { Activity, type OpenRequest } from './activity.js';
import { HostLine } from './host-line.js';
import { isNeeded, isSameSite, isShared, type PageRequest } from './policy.js';
import { type PageResponse, responseOf, shellResponse } from './responses.js';
import type { CachedFetch, Fetch } from './script-cache.js';

const MAX_REQUESTS = 1000;
const MAX_BYTES = 128 * 2 ** 20;
const OTHER_HOSTS_AT_ONCE = 16;
const TOO_MUCH = failure(
  'input-limit',
  `the page asks for more than ${MAX_REQUESTS} files or ${MAX_BYTES / 2 ** 20} MiB`,
);
const CONDITIONS = /^if-(?:none-match|modified-since)$/i;
const VITAL_TYPES = new Set(['Script', 'XHR', 'Fetch', 'Frame']);
const DISALLOWED = failure('render-failed', 'robots.txt disallows it');

/** All that one page asks of the network. What is allowed goes through the fetcher, and so past its address guard. */
export class Traffic {
  readonly activity: Activity = new Activity();
  /** Resolves if the page is cut short. */
  readonly interruption: Promise<Redirect | Failure>;
  cutShort!: (outcome: Redirect | Failure) => void;
  /** The first failed request of the site's own, or of any server in trouble: it explains a page with little text. */
  vitalFailure?: Failure;
  /** The first failed request of any kind: it explains a page with no text. */
  anyFailure?: Failure;
  readonly #ended = new AbortController();
  readonly #ownLine: HostLine;
  readonly #otherLine: HostLine;
  #isShellServed = false;
  #requests = 0;
  #bytes = 0;

  constructor(
    private readonly shell: Shell,
    private readonly request: RenderRequest,
    private readonly cached: CachedFetch,
  ) {
    this.interruption = new Promise((resolve) => {
      this.cutShort = resolve;
    });
    this.#ownLine = new HostLine(request.turns, this.#ended.signal);
    this.#otherLine = new HostLine({ atOnce: OTHER_HOSTS_AT_ONCE }, this.#ended.signal);
    request.signal?.addEventListener('abort', () => this.cutShort(ABORTED), { signal: this.#ended.signal });
  }

  /** The page's URL as the browser knows it. */
  get address(): string {
    return publicUrl(this.shell.url) + this.shell.url.hash;
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  /** Gives nothing for a request that is blocked, or that gets no answer. */
  async answer(asked: PageRequest): Promise<PageResponse | undefined> {
    const url = new URL(asked.url);
    if (asked.type === 'Document') return this.#navigate(url, asked.method);
    if (this.hasEnded || !isNeeded(asked, url, this.shell.url)) return undefined;
    const open = this.activity.open(asked);
    const fetch: Fetch = () => this.#fetch(url, asked, open);
    // It may wait for another page's request, which waits for its turn.
    open.isQueued = true;
    const answer = await (isShared(asked) ? this.cached(asked.url, fetch) : fetch()).finally(open.close);
    const refusal = answer.kind === 'relayed' ? answer.refusal : answer;
    if (refusal) this.#note(refusal, url, asked);
    return answer.kind !== 'relayed' || (refusal && asked.type === 'Frame') ? undefined : responseOf(answer);
  }

  end(): void {
    this.#ended.abort();
    this.cutShort(ABORTED);
  }

  /** A page that leaves for another is a redirect, and the next hop meets robots.txt and its host's limits as any does. */
  #navigate(url: URL, method: string): PageResponse | undefined {
    if (this.request.signal?.aborted) this.cutShort(ABORTED);
    if (!this.#isShellServed) {
      this.#isShellServed = true;
      return shellResponse(this.shell);
    }
    const location = publicUrl(url);
    if (method === 'GET' && /^https?:$/.test(url.protocol) && location !== publicUrl(this.shell.url)) {
      this.cutShort({ kind: 'redirect', location, permanent: false, cookies: this.shell.cookies });
    }
    return undefined;
  }

  async #fetch(url: URL, { method, headers: sent, body }: PageRequest, open: OpenRequest): Promise<Relayed | Failure> {
    const { fetcher, timeoutMs, maxBytes, userAgent, headers, allows } = this.request;
    const { origin, host, username, password } = this.shell.url;
    const isHome = url.origin === origin;
    if (isHome && allows && !allows(publicUrl(url))) return DISALLOWED;
    const target = isHome && (username || password) ? Object.assign(new URL(url), { username, password }) : url;
    // A 304 would mean nothing to the other tabs that share the answer.
    const pageHeaders = Object.fromEntries(Object.entries(sent).filter(([name]) => !CONDITIONS.test(name)));
    const send = async (): Promise<Relayed | Failure> => {
      open.isQueued = false;
      const options = { timeoutMs, maxBytes, userAgent, headers: isHome ? headers : undefined };
      const answer = await fetcher.relay(
        target,
        { method, headers: pageHeaders, body },
        { ...options, signal: this.#ended.signal },
      );
      if (answer.kind === 'relayed') this.#bytes += answer.body.length;
      return answer;
    };
    if (++this.#requests > MAX_REQUESTS || this.#bytes > MAX_BYTES) {
      this.cutShort(TOO_MUCH);
      return TOO_MUCH;
    }
    return (url.host === host ? this.#ownLine : this.#otherLine).inTurn(url.href, send).catch(() => ABORTED);
  }

  #note(refusal: Failure, url: URL, { type }: PageRequest): void {
    const message = `the page needs ${url.origin}${url.pathname}: ${refusal.message}`;
    const isOwnHost = url.host === this.shell.url.host;
    // A file that is missing or refused says nothing of the page's own URL, and only a 429 speaks for its whole host.
    const cause: Failure =
      refusal.kind === 'retry' ? { ...refusal, message, host: undefined } : failure('render-failed', message);
    if (isOwnHost && refusal.reason === 'rate-limited') this.cutShort({ ...refusal, message });
    this.anyFailure ??= cause;
    const isOwnSite = isSameSite(url, this.shell.url);
    const mayPass = refusal.kind === 'retry' && (isOwnSite || refusal.status !== undefined);
    // Sites ask who is logged in, and take a 401 or a 403 for an answer.
    const isLost = isOwnSite && VITAL_TYPES.has(type) && !['unauthorized', 'forbidden'].includes(refusal.reason);
    if (mayPass || isLost) this.vitalFailure ??= cause;
  }
}
