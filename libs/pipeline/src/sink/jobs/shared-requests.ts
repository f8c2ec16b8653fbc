import { MAX_REDIRECTS } from '@pagemill/fetch';
import type { OrderedTable, Scratch } from '@pagemill/tables';
import type { Job } from '../../messages.js';
import type { RunState } from '../runs/run-state.js';

/** URLs that redirect to one place share a request. The first to get there leads, and the others follow it. */
export class SharedRequests {
  /** By where a redirect led, the URL that got there first. */
  readonly #claims: OrderedTable<string>;
  /** By leader. The frontier's window bounds them. */
  readonly #followers = new Map<string, Job[]>();
  /** By follower. */
  readonly #leaders = new Map<string, string>();

  constructor(
    private readonly state: Pick<RunState, 'arrivalAt' | 'isPending'>,
    scratch: Scratch,
  ) {
    this.#claims = scratch.orderedTable();
  }

  /** The URL whose redirects have led to `target`, if any have. */
  claimant(target: string): string | undefined {
    return this.state.arrivalAt(target) ?? this.#claims.get(target);
  }

  claim(target: string, url: string): void {
    this.#claims.set(target, url);
  }

  isFollower(url: string): boolean {
    return this.#leaders.has(url);
  }

  /** Refuses where the leader already waits, however indirectly, for this very job, or at the end of too long a line. */
  follow(job: Job, leader: string): boolean {
    let hops = 0;
    for (let ahead: string | undefined = leader; ahead !== undefined; ahead = this.#leaders.get(ahead)) {
      if (ahead === job.url || ++hops > MAX_REDIRECTS) return false;
    }
    this.#leaders.set(job.url, leader);
    if (!this.#followers.get(leader)?.push(job)) this.#followers.set(leader, [job]);
    return true;
  }

  releaseFollowers(leader: string): Job[] {
    const jobs = this.#followers.get(leader) ?? [];
    this.#followers.delete(leader);
    for (const { url } of jobs) this.#leaders.delete(url);
    return jobs;
  }

  /** The pending URLs start again from their beginning. */
  forgetPending(): void {
    for (const [target, url] of this.#claims) if (this.state.isPending(url)) this.#claims.delete(target);
    this.#followers.clear();
    this.#leaders.clear();
  }
}
