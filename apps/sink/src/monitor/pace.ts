/** A second in which a run had outcomes, and how long it came after the one before. */
export interface Step {
  pages: number;
  seconds: number;
}

/** Enough for a steady time left, few enough to follow a change. */
const STEPS = 30;
/** A step this many times the usual is an outage, or the catching up after one. */
const UNUSUAL = 4;
const STANDSTILL_SECONDS = 10;

const sorted = (amounts: number[]): number[] => amounts.toSorted((a, b) => a - b);

/** The pages a second that a run makes while nothing is down; 0 while it stands still. */
export function steadyPace(all: Step[], secondsSinceLast: number): number {
  const steps = all.slice(-STEPS);
  if (steps.length === 0) return 0;
  const longest = UNUSUAL * sorted(steps.map(({ seconds }) => seconds))[(steps.length - 1) >> 1];
  const largest = UNUSUAL * sorted(steps.map(({ pages }) => pages))[steps.length >> 1];
  if (secondsSinceLast > Math.max(longest, STANDSTILL_SECONDS)) return 0;
  const usual = steps.filter(({ pages, seconds }) => seconds <= longest && pages <= largest);
  const sum = (name: keyof Step): number => usual.reduce((total, step) => total + step[name], 0);
  return sum('pages') / sum('seconds');
}
