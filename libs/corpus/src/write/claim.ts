import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { collect, inParallel } from '../concurrency.js';
import { CorpusError, Damage, orDamage } from '../errors.js';
import { readJson, toJson } from '../json.js';
import { CLAIMS, numberOf, padded } from '../layout.js';
import type { Store } from '../port.js';
import { livenessOf, type ProcessIdentity, thisProcess } from './process-identity.js';

/** A claim that stands still for this long is taken over. Its holder renews it five times as often. */
const LEASE_MS = 20_000;
/** A claim this old by our clock is dead, however far two clocks may be apart. */
const LONG_DEAD_MS = 24 * 3_600_000;

interface Holder extends ProcessIdentity {
  token: string;
  renewed: string;
}

/** Claims are numbered, and the highest counts. One that was given up has no holder. */
interface LatestClaim {
  generation: number;
  holder?: Holder;
}

const claimKey = (generation: number): string => `${CLAIMS}${padded(generation)}.json`;
const ageOf = (holder: Holder): number => Date.now() - Date.parse(holder.renewed);

/** The right to write to a corpus. */
export class Claim {
  readonly #store: Store;
  readonly #generation: number;
  readonly #leaseMs: number;
  readonly #identity = { ...thisProcess(), token: randomUUID() };
  #timer: NodeJS.Timeout | undefined;
  #renewal: Promise<void> | undefined;
  #renewedAt = 0;
  #loss: CorpusError | undefined;

  private constructor(store: Store, generation: number, leaseMs: number) {
    this.#store = store;
    this.#generation = generation;
    this.#leaseMs = leaseMs;
  }

  static async take(store: Store, signal?: AbortSignal, leaseMs = LEASE_MS): Promise<Claim> {
    for (;;) {
      const before = await readLatestClaim(store);
      if (before.holder && !(await outlast(store, before.generation, before.holder, leaseMs, signal))) continue;
      const claim = new Claim(store, before.generation + 1, leaseMs);
      if (await claim.#tryToClaim(before)) return claim;
    }
  }

  /** Call before each write. It asks the store only when the process may have been paused for long enough to lose. */
  async ensureHeld(): Promise<void> {
    while (this.#loss || Math.abs(Date.now() - this.#renewedAt) > this.#leaseMs / 2) {
      const joined = this.#renewal !== undefined;
      await this.#renew();
      // A renewal that was already under way may have had its answer before the pause.
      if (!joined) return;
    }
  }

  /** Asks the store whether a later claim exists. */
  async confirm(): Promise<void> {
    const latest = (await generations(this.#store)).at(-1);
    if (latest === this.#generation) return;
    clearInterval(this.#timer);
    const what = latest === undefined ? 'the corpus was deleted' : 'another writer took it over';
    this.#loss = new CorpusError('fenced', `stopped writing to ${this.#store.location}: ${what}`);
    throw this.#loss;
  }

  /** A claim that can't be given up runs out by itself. */
  async release(): Promise<void> {
    clearInterval(this.#timer);
    const isHeld = !this.#loss;
    this.#loss ??= new CorpusError('fenced', `the writer of ${this.#store.location} is closed`);
    await this.#renewal?.catch(() => {});
    if (isHeld) await this.#store.put(claimKey(this.#generation), toJson({})).catch(() => {});
  }

  async #tryToClaim(before: LatestClaim): Promise<boolean> {
    const store = this.#store;
    const key = claimKey(this.#generation);
    this.#renewedAt = Date.now();
    // A create whose answer was lost is sent again, and then finds its own file.
    const created = await store.create(key, this.#record());
    if (!created && (await readHolder(store, this.#generation))?.token !== this.#identity.token) return false;
    // The old holder renews and then looks for us; we claim and then look at its claim. One of us sees the other.
    const old = before.holder && (await readHolder(store, before.generation));
    const all = await generations(store);
    if ((old && old.renewed !== before.holder?.renewed) || all.at(-1) !== this.#generation) {
      await store.delete(key);
      return false;
    }
    await inParallel(all.slice(0, -1), (generation) => store.delete(claimKey(generation)));
    this.#timer = setInterval(() => this.#renew().catch(() => {}), this.#leaseMs / 5).unref();
    return true;
  }

  #renew(): Promise<void> {
    if (this.#loss) return Promise.reject(this.#loss);
    this.#renewal ??= (async () => {
      const began = Date.now();
      await this.#store.put(claimKey(this.#generation), this.#record());
      await this.confirm();
      this.#renewedAt = began;
    })().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  #record(): Buffer {
    return toJson({ ...this.#identity, renewed: new Date().toISOString() } satisfies Holder);
  }
}

/** Answers at once, so for a writer on another machine it trusts the clocks. */
export async function hasLiveWriter(store: Store): Promise<boolean> {
  const { holder } = await readLatestClaim(store);
  if (!holder) return false;
  const liveness = livenessOf(holder);
  return liveness === 'unknown' ? ageOf(holder) < LEASE_MS : liveness === 'alive';
}

/** Waits until the holder is known to be gone, and throws if it lives. False when the claim changed hands meanwhile. */
async function outlast(
  store: Store,
  generation: number,
  holder: Holder,
  leaseMs: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const locked = new CorpusError(
    'locked',
    `another writer is using ${store.location} (process ${holder.pid} on ${holder.hostname}); wait for it to end, or stop it`,
  );
  const deadline = performance.now() + leaseMs;
  while (performance.now() < deadline) {
    const liveness = livenessOf(holder);
    if (liveness === 'dead' || ageOf(holder) > LONG_DEAD_MS) return true;
    if (signal?.aborted) throw locked;
    await sleep(leaseMs / 40, undefined, { signal }).catch(() => {});
    const now = await readLatestClaim(store);
    if (now.generation !== generation || !now.holder) return false;
    // The pause before this lets a writer that was just killed finish dying.
    const isFresh = livenessOf(holder) === 'alive' && ageOf(holder) < leaseMs / 2;
    if (isFresh || now.holder.renewed !== holder.renewed) throw locked;
  }
  return true;
}

async function generations(store: Store): Promise<number[]> {
  return (await collect(store.list(CLAIMS))).map(numberOf).filter(Number.isInteger);
}

async function readLatestClaim(store: Store): Promise<LatestClaim> {
  const generation = (await generations(store)).at(-1);
  return generation === undefined ? { generation: 0 } : { generation, holder: await readHolder(store, generation) };
}

async function readHolder(store: Store, generation: number): Promise<Holder | undefined> {
  const holder = await orDamage(readJson<Holder | null>(store, claimKey(generation)));
  return holder instanceof Damage || !holder?.token ? undefined : holder;
}
