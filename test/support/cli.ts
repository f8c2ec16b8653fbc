import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const dist: string = resolve(process.env.PAGEMILL_DIST ?? join(import.meta.dirname, '../../dist'));

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  child: ChildProcess;
  /** The output so far. */
  output: { stdout: string; stderr: string };
  finished: Promise<Finished>;
  /** Resolves to the first match in stderr. */
  logged(pattern: RegExp): Promise<RegExpExecArray>;
  kill(signal?: NodeJS.Signals): Promise<Finished>;
}

export interface CommandOptions {
  env?: Record<string, string>;
  cwd?: string;
  input?: string | Uint8Array;
  openFiles?: number;
}

const children = new Set<ChildProcess>();
const folders: string[] = [];

/** The command, under `ulimit -n` if a limit is given. */
export function withOpenFiles(limit: number | undefined, command: string[]): string[] {
  return limit ? ['sh', '-c', `ulimit -n ${limit} && exec "$@"`, 'sh', ...command] : command;
}

/** Starts the built command. It sees none of the caller's own `PAGEMILL_*` settings. */
export function start(args: string[], { env, cwd, input, openFiles }: CommandOptions = {}): Started {
  const inherited = Object.entries(process.env).filter(([name]) => !/^PAGEMILL_(?!CACHE)/.test(name));
  const [program, ...rest] = withOpenFiles(openFiles, [process.execPath, join(dist, 'pagemill.js'), ...args]);
  const child = spawn(program, rest, {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  children.add(child);
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  const finished = once(child, 'close').then(([code]) => {
    children.delete(child);
    return { code, ...output };
  });
  return {
    child,
    output,
    finished,
    logged: (pattern) =>
      until(
        () => pattern.exec(output.stderr),
        () => `${pattern} in:\n${output.stderr}`,
      ),
    kill(signal = 'SIGKILL') {
      child.kill(signal);
      return finished;
    },
  };
}

/** Runs the built command to its end. */
export function pagemill(args: string[], options?: CommandOptions): Promise<Finished> {
  return start(args, options).finished;
}

/** Polls until `probe` gives something truthy. */
export async function until<Value>(
  probe: () => Value | Promise<Value>,
  describe: () => string = () => `${probe}`,
  timeoutMs = 60_000,
): Promise<NonNullable<Value>> {
  for (const began = Date.now(); Date.now() - began < timeoutMs; await sleep(25)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${describe()}`);
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'pagemill-'));
  folders.push(folder);
  return folder;
}

/** Ends the commands that are still running and deletes the scratch folders: `afterAll(cleanUp)`. */
export async function cleanUp(): Promise<void> {
  await Promise.all([...children].map((child) => child.kill('SIGKILL') && once(child, 'close')));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}
