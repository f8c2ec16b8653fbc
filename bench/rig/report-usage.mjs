// Loaded into a measured process, to report its own use on descriptor 3 as it exits.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('exit', () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    // On Linux a child's maxRSS starts at its parent's.
    const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
    const peakKb = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? maxRSS);
    const io = existsSync('/proc/self/io') ? readFileSync('/proc/self/io', 'utf8') : '';
    const writtenKb = Number(/wchar: (\d+)/.exec(io)?.[1]) / 1000;
    writeSync(3, JSON.stringify({ cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: peakKb / 1024, writtenKb }));
  });
}
