import type { Cookies, Failure, Fetcher, FetchOptions, Redirect } from '@pagemill/fetch';

/** A page's HTML as its server sent it. */
export interface Shell {
  /** It may have a password, which the browser never sees. */
  url: URL;
  body: Uint8Array;
  /** With the charset. */
  contentType: string;
  cookies?: Cookies;
}

/** How what a page asks of its own host is kept within that host's limits. */
export interface HostTurns {
  atOnce: number;
  waitForTurn?(url: string, signal: AbortSignal): Promise<void>;
}

export interface RenderRequest
  extends Pick<FetchOptions, 'timeoutMs' | 'maxBytes' | 'userAgent' | 'headers' | 'signal'> {
  /** The browser's only way to the network. */
  fetcher: Fetcher;
  /** Pages of one origin and one session, such as a run, share tabs and cached scripts. No others share anything. */
  session: string;
  waitFor?: string;
  turns: HostTurns;
  /** Whether robots.txt allows a URL of the page's own origin. */
  allows?(url: string): boolean;
}

/** `url` is where the page's scripts have moved its address, by the History API. */
export type Rendered = { kind: 'rendered'; html: string; url: string } | Redirect | Failure;

export interface RendererSettings {
  /** The program to run, where it is not the one on `PATH`. */
  browser?: string;
  /** The most pages at once. */
  tabs?: number;
  /** How long an unused tab is kept. The browser ends with its last tab, and until then holds this process open. */
  idleMs?: number;
}

export interface Renderer {
  /** Runs a page's scripts, and gives the HTML of what it then shows. It never throws. */
  render(shell: Shell, request: RenderRequest): Promise<Rendered>;
  close(): Promise<void>;
}
