// `npm test` installs and builds if needed, then runs every project's tests through Nx, and sums them up.
// `npm test -- <args>` passes the arguments to one Vitest instead.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runNode } from './run-node.mjs';
import { ensureReady, readJson, root } from './workspace.mjs';

const vitest = (...args) => runNode(['node_modules/vitest/vitest.mjs', 'run', ...args], root);

async function testEveryProject() {
  const reports = mkdtempSync(join(tmpdir(), 'pagemill-test-reports-'));
  process.env.TEST_REPORTS = reports;
  // A developer's .env may name a real Redis or bucket.
  process.env.NX_LOAD_DOT_ENV_FILES = 'false';
  const nx = join('node_modules/nx', readJson('node_modules/nx/package.json').bin.nx);
  // The build is there already, and a result from the cache is not a test that ran.
  const flags = ['--exclude-task-dependencies', '--skip-nx-cache', '--output-style=stream'];
  const code = await runNode([nx, 'run-many', '-t', 'test', ...flags], root);
  delete process.env.TEST_REPORTS;
  const summaryCode = await vitest(`--merge-reports=${reports}`, '--reporter=dot');
  rmSync(reports, { recursive: true });
  return code || summaryCode;
}

ensureReady();
const args = process.argv.slice(2);
process.exitCode = args.length > 0 ? await vitest(...args) : await testEveryProject();
