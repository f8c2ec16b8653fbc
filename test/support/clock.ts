import { vi } from 'vitest';

export const DAY = 86_400_000;

const RealDate = Date;

/** A `Date` that runs `ms` ahead. It refers to nothing outside itself, so that a child process can be given its text. */
function shifted(Base: DateConstructor, ms: number): DateConstructor {
  return new Proxy(Base, {
    construct: (target, args) => Reflect.construct(target, args.length > 0 ? args : [target.now() + ms]),
    get: (target, name) => (name === 'now' ? () => target.now() + ms : Reflect.get(target, name)),
  });
}

/** Runs `work` with this process's clock ahead, or behind. Tests that use it can't be concurrent. */
export async function withClock<Value>(aheadMs: number, work: () => Promise<Value>): Promise<Value> {
  vi.stubGlobal('Date', shifted(RealDate, aheadMs));
  try {
    return await work();
  } finally {
    vi.unstubAllGlobals();
  }
}

/** The environment of a command whose clock is ahead. */
export function clockEnv(aheadMs: number): Record<string, string> {
  const script = `globalThis.Date = (${shifted})(Date, ${aheadMs})`;
  return aheadMs === 0 ? {} : { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` };
}
