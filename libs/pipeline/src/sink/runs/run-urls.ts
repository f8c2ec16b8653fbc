import type { List, Scratch, Table } from '@pagemill/tables';

/** The sources that have led to a URL, each with its crawl depth. The first one's job fetches it. */
type Findings = [source: number, depth: number][];

/** Every URL of a run, and whether it has its answer. One that was removed by hand, say, has no source. */
export class RunUrls {
  total = 0;
  pending = 0;
  /** Those that need a job, in the order they came. */
  readonly admitted: List<string>;
  readonly #states: Table<[isSettled: boolean, findings: Findings]>;

  constructor(scratch: Scratch) {
    this.admitted = scratch.list();
    this.#states = scratch.table();
  }

  has(url: string): boolean {
    return this.#states.has(url);
  }

  pendingSource(url: string): number | undefined {
    const state = this.#states.get(url);
    return state && !state[0] ? state[1][0][0] : undefined;
  }

  sourcesOf(url: string): number[] {
    return this.#states.get(url)?.[1].map(([source]) => source) ?? [];
  }

  depthIn(source: number, url: string): number | undefined {
    return this.#states.get(url)?.[1].find(([each]) => each === source)?.[1];
  }

  /** Says whether the URL is new to the run. */
  add(url: string, source: number, depth: number): boolean {
    const state = this.#states.get(url);
    this.#states.set(url, [state?.[0] ?? false, [...(state?.[1] ?? []), [source, depth]]]);
    if (state) return false;
    this.total++;
    this.pending++;
    this.admitted.push(url);
    return true;
  }

  /** Returns its source, if it was pending. */
  settle(url: string): number | undefined {
    const [isSettled, findings] = this.#states.get(url) ?? [false, []];
    if (isSettled) return undefined;
    this.#states.set(url, [true, findings]);
    if (findings.length === 0) this.total++;
    else this.pending--;
    return findings[0]?.[0];
  }

  /** Each may be settled as it is met. */
  *pendingUrls(): Generator<string> {
    for (const url of this.admitted) {
      if (this.pending === 0) return;
      if (this.pendingSource(url) !== undefined) yield url;
    }
  }
}
