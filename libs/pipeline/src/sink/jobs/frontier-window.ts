import type { Refusal } from '@pagemill/core';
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

/** More than it takes for the frontier to give a host up. */
const PROBES = 16;

/** The URLs that may have a job now, and those that fail without one, as their host is given up. */
export interface Taken {
  urls: string[];
  refused: [url: string, refusal: Refusal][];
}

/**
 * The frontier has given a host up, knowing only the URLs in the window, and broken pages come in stretches. So it is asked for
 * some from all along its line, and only if it fails those too do the rest fail unasked.
 */
type Doubt = { stage: 'draining' | 'probing' } | { stage: 'down'; refusal: Refusal };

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
  /** By open host. */
  readonly #doubts = new Map<string, Doubt>();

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

  /** Call before the URL is released. */
  noteHostDown(url: string, refusal: Refusal): void {
    const host = this.#out.get(url);
    if (host === undefined) return;
    const { stage = 'draining' } = this.#doubts.get(host) ?? {};
    this.#doubts.set(host, stage === 'draining' ? { stage } : { stage: 'down', refusal });
  }

  /** Not many more than `limit`. */
  take(limit: number): Taken {
    for (let opened = 0; opened < limit / LEAST_SHARE && this.#canOpenHost; opened++) {
      const host = this.#unopened.at(this.#nextUnopened++) as string;
      this.#open.set(host, 0);
      this.#due.add(host);
    }
    const taken: Taken = { urls: [], refused: [] };
    for (const host of this.#due) {
      if (taken.urls.length + taken.refused.length >= limit) break;
      this.#due.delete(host);
      this.#serve(host, taken);
    }
    return taken;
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

  #serve(host: string, { urls, refused }: Taken): void {
    const doubt = this.#doubts.get(host);
    const out = this.#open.get(host) ?? 0;
    const share = this.#share;
    // A few large pushes cost less than many small ones.
    if (out > (doubt ? 0 : share / 2)) return;
    if (doubt?.stage === 'down') {
      for (const url of this.#shift(host, MOST_SHARE)) refused.push([url, doubt.refusal]);
    } else {
      const chosen = doubt?.stage === 'draining' ? this.#sample(host) : this.#shift(host, share - out);
      if (doubt?.stage === 'draining') this.#doubts.set(host, { stage: 'probing' });
      else this.#doubts.delete(host);
      for (const url of chosen) this.#out.set(url, host);
      this.#open.set(host, out + chosen.length);
      urls.push(...chosen);
    }
    if (this.#open.get(host)) return;
    const { taken, added } = this.#lines.get(host) as HostLine;
    if (taken < added) this.#due.add(host);
    else for (const each of [this.#open, this.#doubts]) each.delete(host);
  }

  get #share(): number {
    const hosts = this.#open.size + this.#unopened.length - this.#nextUnopened;
    const most = this.#out.size < WINDOW ? MOST_SHARE : SHARE_WHEN_FULL;
    return Math.max(LEAST_SHARE, Math.min(Math.floor(WINDOW / hosts), most));
  }

  /** Takes the first in line. */
  #shift(host: string, count: number): string[] {
    const urls: string[] = [];
    let { taken, added } = this.#lines.get(host) as HostLine;
    while (urls.length < count && taken < added) urls.push(...this.#unasked(host, taken++));
    this.#lines.set(host, { taken, added });
    return urls;
  }

  /** They stay in line, and are passed over in their turn. */
  #sample(host: string): string[] {
    const { taken, added } = this.#lines.get(host) as HostLine;
    const count = Math.min(PROBES, added - taken);
    return Array.from({ length: count }, (_, at) =>
      this.#unasked(host, taken + Math.floor((at * (added - taken)) / count)),
    ).flat();
  }

  #unasked(host: string, place: number): string[] {
    const url = this.#waiting.get(`${host} ${place}`) as string;
    return this.#out.has(url) || !this.isPending(url) ? [] : [url];
  }
}
