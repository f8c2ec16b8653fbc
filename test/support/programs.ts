import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { TestContext } from 'vitest';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'pagemill');
const INSTALL_TIMEOUT_MS = 110_000;

/** Where conda-forge has each program. Programs that share a folder are installed together. */
const CONDA = {
  'redis-server': { folder: 'services', packages: ['redis-server', 'minio-server'] },
  minio: { folder: 'services', packages: ['redis-server', 'minio-server'] },
  prometheus: { folder: 'prometheus', packages: ['prometheus'] },
  'docker-compose': { folder: 'compose', packages: ['docker-compose'] },
};

export type Program = keyof typeof CONDA;
export const PROGRAMS = Object.keys(CONDA) as Program[];

export function onPath(name: string, folders = (process.env.PATH ?? '').split(delimiter)): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

/** A program from PATH, else from conda-forge where micromamba is there to install it. */
export async function findProgram(name: Program): Promise<string | undefined> {
  const own = onPath(name);
  if (own) return own;

  const prefix = join(CACHE, CONDA[name].folder);
  const installed = () => onPath(name, [join(prefix, 'bin')]);
  const micromamba = onPath('micromamba');
  if (!micromamba) return installed();

  return withLock(`${prefix}.lock`, async () => {
    if (installed()) return installed();
    await rm(prefix, { recursive: true, force: true });
    const args = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...CONDA[name].packages];
    await promisify(execFile)(micromamba, args, { timeout: INSTALL_TIMEOUT_MS });
    return installed();
  });
}

export function findChromium(): string | undefined {
  const onMac = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  const named = ['chromium', 'chromium-browser', 'google-chrome'].map((name) => onPath(name));
  return [process.env.CHROMIUM, ...named, ...onMac].find((path) => path && isExecutable(path));
}

/**
 * For a tool that only rendering, the dashboard or the deployment files need. Without it the test is skipped aloud, but fails
 * under `.ci/run`, which installs every tool.
 */
export function need(path: string | undefined, advice: string, context: TestContext): string {
  if (path) return path;
  if (process.env.REQUIRE_ALL_TOOLS) throw new Error(advice);
  process.stderr.write(`\nSKIPPED "${context.task.name}"\n  ${advice}\n\n`);
  return context.skip(advice);
}

export function needChromium(context: TestContext): string {
  return need(findChromium(), 'It needs Chromium or Chrome, on PATH or in $CHROMIUM.', context);
}

export async function needProgram(name: Program, context: TestContext): Promise<string> {
  const advice = `It needs ${name}. Put it on PATH, or install micromamba, which gets it from conda-forge.`;
  return need(await findProgram(name), advice, context);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Test files run in processes of their own, and only one of them may install. */
async function withLock<T>(lock: string, work: () => Promise<T>): Promise<T> {
  await mkdir(CACHE, { recursive: true });
  for (;;) {
    try {
      await mkdir(lock);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      const held = await stat(lock).catch(() => undefined);
      if (held && Date.now() - held.mtimeMs > INSTALL_TIMEOUT_MS) await rm(lock, { recursive: true, force: true });
      await sleep(50);
    }
  }
  try {
    return await work();
  } finally {
    await rm(lock, { recursive: true, force: true });
  }
}
