/** The producers that have fed a run. There are several where the same request came again while it ran. */
export class Producers {
  /** By ticket, the number of its last message. */
  readonly #sent = new Map<string, number>();
  readonly #reading = new Set<string>();
  #lostSeeds = false;

  /** Some message never arrived. */
  get lostSeeds(): boolean {
    return this.#lostSeeds;
  }

  get allSealed(): boolean {
    return this.#reading.size === 0;
  }

  tickets(): string[] {
    return [...this.#sent.keys()];
  }

  /** Those that have not yet read their sources to the end. */
  reading(): string[] {
    return [...this.#reading];
  }

  /** Whether a message is news, and not a repeat. */
  expects(ticket: string, sent: number): boolean {
    return this.#reading.has(ticket) && sent > (this.#sent.get(ticket) ?? 0);
  }

  /** Notes a producer's message; number 0 is its arrival. Says whether the reading starts afresh with it. */
  hear(ticket: string, sent: number): boolean {
    const isFresh = sent === 0 && this.allSealed;
    if (sent === 0) this.#reading.add(ticket);
    this.#lostSeeds = !isFresh && (this.#lostSeeds || sent > (this.#sent.get(ticket) ?? 0) + 1);
    this.#sent.set(ticket, sent);
    return isFresh;
  }

  seal(ticket: string): void {
    this.#reading.delete(ticket);
  }
}
