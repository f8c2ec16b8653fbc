import type { RunSummary } from '@pagemill/corpus';
import { formatCount, formatDuration } from './figures.js';
import { say } from './say.js';
import { doneOf } from './summary.js';

const BAR_WIDTH = 24;
const RATE_WINDOW_MS = 10_000;
/** Where stderr is a file, a line now and then shows that the run is alive. */
const LOG_EVERY_MS = 30_000;

/** A run's progress on stderr: a bar on a terminal, and an occasional line elsewhere. */
export class Progress {
  readonly #samples: { at: number; done: number }[] = [];
  #lastLine = Date.now();

  show(summary: RunSummary): void {
    const at = Date.now();
    const done = doneOf(summary);
    this.#samples.push({ at, done });
    while (at - this.#samples[0].at > RATE_WINDOW_MS) this.#samples.shift();
    const [oldest] = this.#samples;
    const rate = at > oldest.at ? ((done - oldest.done) * 1000) / (at - oldest.at) : 0;
    const { total, failed, sealed } = summary;
    const line = [
      `${formatCount(done)}/${formatCount(total)}${sealed ? '' : '+'}`,
      `${rate.toFixed(rate < 10 ? 1 : 0)} pages/s`,
      ...(rate > 0 ? [`${formatDuration(((total - done) / rate) * 1000)} left`] : []),
      ...(failed > 0 ? [`${formatCount(failed)} failed`] : []),
    ].join('  ');

    if (process.stderr.isTTY) {
      const filled = Math.round((BAR_WIDTH * done) / Math.max(total, 1));
      const bar = `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${line}`;
      process.stderr.write(`\r${bar.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    } else if (at - this.#lastLine >= LOG_EVERY_MS) {
      this.#lastLine = at;
      say(line);
    }
  }
}
