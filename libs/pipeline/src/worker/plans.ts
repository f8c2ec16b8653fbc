import type { SharedCache } from '@pagemill/queue';
import { type Plan, Topic } from '../messages.js';

const MAX_RUNS = 200;

/** The plans of the runs that a worker has served lately. */
export class Plans {
  readonly #kept = new Map<string, Plan>();

  constructor(private readonly cache: SharedCache) {}

  async get(run: string, revision = 0): Promise<Plan | undefined> {
    const kept = this.#kept.get(run);
    if (kept && kept.revision >= revision) return kept;
    const plan = await this.cache.get<Plan>(Topic.plans, run);
    if (!plan || plan.revision < revision) return undefined;
    if (this.#kept.size >= MAX_RUNS) this.#kept.clear();
    this.#kept.set(run, plan);
    return plan;
  }
}
