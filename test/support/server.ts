import { join } from 'node:path';
import { type Started, scratchFolder, start } from './cli.js';

export const TOKEN = 'a-token-for-tests';

type Json = ReturnType<typeof JSON.parse>;

export interface Server {
  url: string;
  to: string;
  process: Started;
  /** A request with the token. With a body it is a POST of JSON. */
  call(path: string, body?: unknown, init?: RequestInit): Promise<{ status: number; body: Json }>;
  /** Starts a run, and gives its summary when it has ended. */
  finish(path: string, body: object): Promise<Json>;
}

export async function startServer(
  args: string[],
  env: Record<string, string> = {},
  to = join(scratchFolder(), 'corpus'),
): Promise<Server> {
  const process = start(['serve', '--to', to, '--port', '0', ...args], { env: { PAGEMILL_TOKEN: TOKEN, ...env } });
  const [, url] = await process.logged(/Dashboard: (http:[^?]+)\/\?/);
  const call: Server['call'] = async (path, body, init) => {
    const response = await fetch(url + path, {
      method: body === undefined ? 'GET' : 'POST',
      body: JSON.stringify(body),
      ...init,
      headers: { authorization: `Bearer ${TOKEN}`, ...init?.headers },
    });
    return { status: response.status, body: await response.json() };
  };
  const finish: Server['finish'] = async (path, body) => {
    const started = await call(path, body);
    if (started.status !== 202) throw new Error(JSON.stringify(started));
    return (await call(`/api/runs/${started.body.run}/wait?seconds=60`)).body;
  };
  return { url, to, process, call, finish };
}
