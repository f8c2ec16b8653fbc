import {
  type Fetcher,
  fetchRobots,
  type OpenOptions,
  parseRobots,
  type Robots,
  type RobotsFile,
} from '@pagemill/fetch';
import type { SharedCache } from '@pagemill/queue';
import { Topic } from './messages.js';

const MAX_AGE_MS = 24 * 3600_000;
/** Long enough for the other workers to pick a file up; each then keeps its own copy. */
const SHARED_MS = 10 * 60_000;
const MAX_ORIGINS = 10_000;
const MAX_CHARACTERS = 16_000_000;

export type RobotsFailure = Extract<RobotsFile, { kind: 'unavailable' }>;

/** The run that asks. A file fetched before it began will not do, so each run sees a site's present rules. */
export interface Asker {
  run: string;
  started: string;
}

interface Copy {
  text: string;
  at: string;
  /** Vouches for the copy where the clocks of two machines disagree. */
  run: string;
}

function isCurrent({ at, run }: Copy, asker: Asker): boolean {
  return (run === asker.run || at >= asker.started) && Math.abs(Date.now() - Date.parse(at)) < MAX_AGE_MS;
}

/** robots.txt files, kept parsed in this process and shared with the fleet through the queue's cache. */
export class RobotsCache {
  readonly #kept = new Map<string, { copy: Copy; robots: Robots }>();
  #characters = 0;

  constructor(
    private readonly cache: SharedCache,
    private readonly fetcher: Fetcher,
  ) {}

  /** The rules, if any process has them. Makes no request. */
  async find(origin: string, userAgent: string, asker: Asker): Promise<Robots | undefined> {
    const kept = this.#kept.get(`${origin} ${userAgent}`);
    if (kept && isCurrent(kept.copy, asker)) return kept.robots;
    const copy = await this.cache.get<Copy>(Topic.robots, origin);
    return copy && isCurrent(copy, asker) ? this.#keep(origin, userAgent, copy) : undefined;
  }

  async fetch(
    origin: string,
    request: OpenOptions & { userAgent: string },
    asker: Asker,
  ): Promise<Robots | RobotsFailure> {
    const file = await fetchRobots(this.fetcher, origin, request);
    if (file.kind === 'unavailable') return file;
    const copy = { text: file.text, at: new Date().toISOString(), run: asker.run };
    await this.cache.put(Topic.robots, origin, copy, SHARED_MS);
    return this.#keep(origin, request.userAgent, copy);
  }

  #keep(origin: string, userAgent: string, copy: Copy): Robots {
    const key = `${origin} ${userAgent}`;
    this.#forget(key);
    for (const oldest of this.#kept.keys()) {
      if (this.#kept.size < MAX_ORIGINS && this.#characters < MAX_CHARACTERS) break;
      this.#forget(oldest);
    }
    const robots = parseRobots(origin, copy.text, userAgent);
    this.#kept.set(key, { copy, robots });
    this.#characters += copy.text.length;
    return robots;
  }

  #forget(key: string): void {
    this.#characters -= this.#kept.get(key)?.copy.text.length ?? 0;
    this.#kept.delete(key);
  }
}
