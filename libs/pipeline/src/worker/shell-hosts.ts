const SHELLS_TO_LEARN = 2;
/** One page in this many is still tried without a browser, in case the rest of the host needs none. */
const TRIAL_EVERY = 20;
const MAX_HOSTS = 10_000;

/**
 * Learns which hosts serve shells, so that their pages go to a browser with no request spent on finding out.
 * It only routes: whoever loads a page renders it only if it is a shell.
 */
export class ShellHosts {
  /** By host, how many pages in a row were shells, or were taken for them. */
  readonly #streaks = new Map<string, number>();

  learn(host: string, isShell: boolean): void {
    if (!isShell) {
      this.#streaks.delete(host);
      return;
    }
    if (this.#streaks.size >= MAX_HOSTS) this.#streaks.clear();
    this.#streaks.set(host, (this.#streaks.get(host) ?? 0) + 1);
  }

  /** To be asked once for each page. */
  expectsShell(host: string): boolean {
    const streak = this.#streaks.get(host) ?? 0;
    if (streak < SHELLS_TO_LEARN) return false;
    this.#streaks.set(host, streak + 1);
    return streak % TRIAL_EVERY !== 0;
  }
}
