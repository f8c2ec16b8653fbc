import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { dist, withOpenFiles } from '../../test/support/cli.js';

export interface Usage {
  /** User and system time of all threads. */
  cpuMs: number;
  wallMs: number;
  peakMb: number;
  /** The peak without mapped files, which the system can take back. Sampled, on Linux. */
  anonymousMb: number;
  /** To files, pipes and sockets, on Linux. */
  writtenKb: number;
  stdout: string;
}

export interface Measuring {
  /** Sends SIGTERM. */
  stop(): Promise<Usage>;
  finished: Promise<Usage>;
}

export const pagemillPath: string = join(dist, 'pagemill.js');

const REPORTER = new URL('./report-usage.mjs', import.meta.url).href;

const SAMPLE_MS = 100;

export function anonymousMbOf(pid: number | undefined): number {
  try {
    return Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** Starts Node with `args`. Exit codes 3, for failed pages, and 130, for a run that was stopped, are no errors. */
export function measure(args: string[], env: Record<string, string> = {}, { openFiles = 0 } = {}): Measuring {
  const began = performance.now();
  const [program, ...rest] = withOpenFiles(openFiles, [process.execPath, '--import', REPORTER, ...args]);
  const child = spawn(program, rest, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const outputs = child.stdio.slice(1).map((stream) => text(stream as NodeJS.ReadableStream));
  let anonymousMb = 0;
  const sampler = setInterval(() => {
    anonymousMb = Math.max(anonymousMb, anonymousMbOf(child.pid));
  }, SAMPLE_MS);
  const finished = once(child, 'close').then(async ([code]): Promise<Usage> => {
    const wallMs = performance.now() - began;
    clearInterval(sampler);
    const [stdout, stderr, report] = await Promise.all(outputs);
    if (![0, 3, 130].includes(code)) throw new Error(`${args.join(' ')} exited with ${code}:\n${stderr.slice(-2000)}`);
    return { ...JSON.parse(report), wallMs, anonymousMb, stdout };
  });
  return {
    finished,
    stop(): Promise<Usage> {
      child.kill('SIGTERM');
      return finished;
    },
  };
}

export function runPagemill(args: string[], env?: Record<string, string>): Promise<Usage> {
  return measure([pagemillPath, ...args], env).finished;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
