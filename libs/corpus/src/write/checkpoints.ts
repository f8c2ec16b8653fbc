import { inParallel } from '../concurrency.js';
import { intentKey, listBatches } from '../journal.js';
import { digestOfHead } from '../local-index/checkpoint.js';
import { COST_OF_A_BATCH, type OpenedIndex } from '../local-index/open-index.js';
import type { Store } from '../port.js';
import type { Position } from '../replay.js';
import { writeSnapshot } from '../snapshot.js';
import type { Claim } from './claim.js';
import { guardedStore, once, type Persist } from './guarded-store.js';

/** In a run, a snapshot is due once replaying the journal would cost as much as reading one, and at least this. */
const LEAST_BACKLOG = 20_000;
const SAVE_MS = 10_000;

/** Decides when a writer's progress is worth keeping: as a snapshot in the corpus, and as a checkpoint of its index. */
export class Checkpoints {
  readonly #state: OpenedIndex;
  #savedAt = performance.now();

  constructor(
    private readonly store: Store,
    private readonly claim: Claim,
    opened: OpenedIndex,
  ) {
    this.#state = { ...opened };
  }

  /** Of the last commit. */
  get position(): Position {
    return this.#state.position;
  }

  advance(position: Position, entries: number): void {
    this.#state.position = position;
    this.#state.backlog += entries + COST_OF_A_BATCH;
  }

  /** The batch is safe without either, which the next commit tries again. */
  async afterCommit(persist: Persist): Promise<void> {
    const { backlog, head, index } = this.#state;
    if (backlog > Math.max(LEAST_BACKLOG, head.documents)) await this.snapshot(once).catch(() => {});
    if (index.isWorthSaving || performance.now() - this.#savedAt > SAVE_MS) await this.#saveIndex().catch(() => {});
    if (index.isOverfull) await persist(() => this.#saveIndex());
  }

  async snapshot(persist: Persist): Promise<void> {
    const state = this.#state;
    if (state.backlog === 0 && !state.isSnapshotDamaged) return;
    const store = guardedStore(this.store, this.claim, persist);
    const { seq, batch, unfinishedRuns } = state.position;
    const { manifest } = state.index;
    function* lines(): Generator<string> {
      yield* manifest.lines();
      state.index.requireUnaltered();
    }
    await persist(() => this.claim.confirm());
    state.head = await writeSnapshot(store, { seq, batch, unfinishedRuns, documents: manifest.size }, lines());
    state.backlog = 0;
    state.isSnapshotDamaged = false;
    await this.#saveIndex().catch(() => {});
    const covered = (await listBatches(store, 0)).filter((each) => each <= batch);
    await inParallel(covered, (each) => store.delete(intentKey(each)));
  }

  /** Unless `isCommitted`, the index is ahead of the corpus, and stays as it was last saved. */
  async close(isCommitted: boolean): Promise<void> {
    const { backlog, head, index } = this.#state;
    if (isCommitted) {
      if (backlog > head.documents / 2) await this.snapshot(once).catch(() => {});
      await this.#saveIndex().catch(() => {});
    }
    index.close();
  }

  async #saveIndex(): Promise<void> {
    const { index, position, head, backlog, outcomesSince } = this.#state;
    this.#savedAt = performance.now();
    index.save({ ...position, head: digestOfHead(head), backlog, outcomesSince });
  }
}
