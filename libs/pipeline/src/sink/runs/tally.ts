import type { Outcome, OutcomeRecord, RunSummary } from '@pagemill/corpus';

const MAX_EXAMPLES = 3;
const MAX_PROBLEMS = 100;

type Counts = Pick<RunSummary, Outcome | 'bytes' | 'failures' | 'skips' | 'problems' | 'malformed'>;

/** A run's counts, as its log gives them. */
export class Tally {
  readonly #counts: Counts = {
    added: 0,
    changed: 0,
    unchanged: 0,
    removed: 0,
    skipped: 0,
    failed: 0,
    bytes: 0,
    failures: {},
    skips: {},
    problems: [],
    malformed: 0,
  };

  counts(): Counts {
    return structuredClone(this.#counts);
  }

  count({ outcome, reason = 'unexpected', url, message = '', bytes = 0 }: OutcomeRecord): void {
    const { skips, failures } = this.#counts;
    this.#counts[outcome]++;
    this.#counts.bytes += bytes;
    if (outcome === 'skipped') skips[reason] = (skips[reason] ?? 0) + 1;
    if (outcome !== 'failed') return;
    failures[reason] ??= { count: 0, examples: [] };
    const group = failures[reason];
    if (++group.count <= MAX_EXAMPLES) group.examples.push({ url, message });
  }

  countProblem(message: string, isMalformedLine: boolean): void {
    if (isMalformedLine) this.#counts.malformed++;
    if (this.#counts.problems.length < MAX_PROBLEMS) this.#counts.problems.push(message);
  }

  /** A new producer reads the sources afresh, and meets what is still wrong with them. */
  forgetProblems(): void {
    this.#counts.problems = [];
    this.#counts.malformed = 0;
  }
}
