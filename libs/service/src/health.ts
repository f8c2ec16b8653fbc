import type { Hono } from 'hono';
import { type Address, type Listening, listen } from './http.js';

export type Checked<Value> = { ok: true; value: Value } | { ok: false; error: string };
export type Check<Value = unknown> = () => Promise<Checked<Value>>;

const PATIENCE_MS = 2000;

/**
 * Makes a question to Redis or the store safe to ask often: callers share one attempt, its answer is kept for
 * `freshMs`, and silence counts as a failure.
 */
export function probe<Value>(ask: () => Promise<Value>, freshMs = 500): Check<Value> {
  let answer: Promise<Checked<Value>> | undefined;
  return () => {
    answer ??= new Promise((resolve) => {
      const silence = setTimeout(resolve, PATIENCE_MS, { ok: false, error: `no answer in ${PATIENCE_MS / 1000} s` });
      const settle = (checked: Checked<Value>): void => {
        clearTimeout(silence);
        resolve(checked);
        setTimeout(() => {
          answer = undefined;
        }, freshMs).unref();
      };
      ask().then(
        (value) => settle({ ok: true, value }),
        (error: Error) => settle({ ok: false, error: error.message }),
      );
    });
    return answer;
  };
}

/**
 * Both routes name what is failing. Only `/readyz` answers 503 for it: a failed `/healthz` gets a process restarted,
 * and no restart brings Redis or the store back.
 */
export function addHealth(app: Hono, checks: Record<string, Check>): Hono {
  const report = async (): Promise<{ status: string; checks: Record<string, string> }> => {
    const results = await Promise.all(
      Object.entries(checks).map(async ([name, check]) => ({ name, ...(await check()) })),
    );
    return {
      status: results.every((result) => result.ok) ? 'ok' : 'degraded',
      checks: Object.fromEntries(results.map((result) => [result.name, result.ok ? 'ok' : result.error])),
    };
  };
  return app
    .get('/healthz', async (context) => context.json(await report()))
    .get('/readyz', async (context) => {
      const health = await report();
      return context.json(health, health.status === 'ok' ? 200 : 503);
    });
}

/** Serves health alone, where there is a port for it. */
export async function serveHealth(
  { port, bind }: Partial<Address>,
  checks: Record<string, Check>,
): Promise<Listening | undefined> {
  if (port === undefined) return undefined;
  const { Hono } = await import('hono');
  return listen({ port, bind }, addHealth(new Hono(), checks));
}
