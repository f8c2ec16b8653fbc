import { hostOf } from '@pagemill/sources';
import type { List, Scratch, Table } from '@pagemill/tables';

/** About so many of a run's URLs have a job at a time, shared evenly among its open hosts. */
const WINDOW = 30_000;
/** A host's share. The least keeps it busy while the sink commits; the most does so on loopback. */
const LEAST_SHARE = 8;
const MOST_SHARE = 2000;
/** The most while the window is full, as it is when the first hosts of a list sorted by host have taken it. */
const SHARE_WHEN_FULL = 32;
/** As many as the frontier takes turns among are always let in, and more while there is room. */
const OPEN_HOSTS = 5000;

interface HostLine {
  taken: number;
  added: number;
}

/** Keeps a line of URLs on disk for each host, and lets a few of each into the frontier, so that none waits behind another. */
export class FrontierWindow {
  readonly #lines: Table<HostLine>;
  /** By place and host. */
  readonly #waiting: Table<string>;
  readonly #unopened: List<string>;
  #nextUnopened = 0;
  /** By host, how many of its URLs are out. */
  readonly #open = new Map<string, number>();
  /** The URLs that have a job and no answer, each with the host whose share it counts against. */
  readonly #out = new Map<string, string | undefined>();
  /** The open hosts that may have both room and URLs. */
  readonly #due = new Set<string>();

  constructor(
    scratch: Scratch,
    private readonly isPending: (url: string) => boolean,
  ) {
    this.#lines = scratch.table();
    this.#waiting = scratch.table();
    this.#unopened = scratch.list();
  }

  get out(): number {
    return this.#out.size;
  }

  get mayHaveMore(): boolean {
    return this.#due.size > 0 || this.#canOpenHost;
  }

  add(url: string): void {
    const host = hostOf(url);
    const { taken, added } = this.#lines.get(host) ?? { taken: 0, added: 0 };
    this.#waiting.set(`${host} ${added}`, url);
    this.#lines.set(host, { taken, added: added + 1 });
    if (this.#open.has(host)) this.#due.add(host);
    else if (taken === added) this.#unopened.push(host);
  }

  /** Lets a URL out ahead of its turn. Says whether it was still in line. */
  takeEarly(url: string): boolean {
    return !this.#out.has(url) && Boolean(this.#out.set(url, undefined));
  }

  /** The URLs that may have a job now, and not many more than `limit`. */
  take(limit: number): string[] {
    for (let opened = 0; opened < limit / LEAST_SHARE && this.#canOpenHost; opened++) {
      const host = this.#unopened.at(this.#nextUnopened++) as string;
      this.#open.set(host, 0);
      this.#due.add(host);
    }
    const urls: string[] = [];
    for (const host of this.#due) {
      if (urls.length >= limit) break;
      this.#due.delete(host);
      this.#fill(host, urls);
    }
    return urls;
  }

  /** A URL that waits for another's answer needs no place at its host, unless too many wait. */
  setAside(url: string): void {
    if (this.#out.size >= 2 * WINDOW) return;
    this.release(url);
    this.#out.set(url, undefined);
  }

  release(url: string): void {
    const host = this.#out.get(url);
    this.#out.delete(url);
    if (host === undefined) return;
    this.#open.set(host, (this.#open.get(host) ?? 1) - 1);
    this.#due.add(host);
  }

  get #canOpenHost(): boolean {
    const hasRoom = this.#open.size < OPEN_HOSTS || Math.max(this.#out.size, this.#open.size) < WINDOW;
    return hasRoom && this.#nextUnopened < this.#unopened.length;
  }

  #fill(host: string, urls: string[]): void {
    const hosts = this.#open.size + this.#unopened.length - this.#nextUnopened;
    const share = Math.max(
      LEAST_SHARE,
      Math.min(WINDOW / hosts, this.#out.size < WINDOW ? MOST_SHARE : SHARE_WHEN_FULL),
    );
    let out = this.#open.get(host) ?? 0;
    // A few large pushes cost less than many small ones.
    if (out > share / 2) return;
    let { taken, added } = this.#lines.get(host) as HostLine;
    while (out < share && taken < added) {
      const url = this.#waiting.get(`${host} ${taken++}`) as string;
      if (this.#out.has(url) || !this.isPending(url)) continue;
      this.#out.set(url, host);
      urls.push(url);
      out++;
    }
    this.#lines.set(host, { taken, added });
    if (out === 0) this.#open.delete(host);
    else this.#open.set(host, out);
  }
}
