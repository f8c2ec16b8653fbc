import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import tsconfig from './tsconfig.base.json' with { type: 'json' };

const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(path, import.meta.url)),
}));

const { NX_TASK_TARGET_PROJECT: project, TEST_REPORTS: reports } = process.env;
// Nx forces colours on its tasks, and the commands under test would inherit that.
if (project) delete process.env.FORCE_COLOR;

export default defineConfig({
  resolve: { alias },
  test: {
    include: ['{apps,libs}/*/test/**/*.test.ts', '{test,bench}/**/*.test.ts'],
    // Under `npm test`, each project leaves a report, and they are summed up at the end.
    ...(project && reports && { reporters: ['default', ['blob', { outputFile: `${reports}/${project}.json` }]] }),
    testTimeout: 90_000,
    hookTimeout: 120_000,
    // Most of the slow tests wait on other processes, so two cores keep three workers busy.
    maxWorkers: 3,
    env: {
      PAGEMILL_CACHE: fileURLToPath(new URL('node_modules/.cache/pagemill-tests', import.meta.url)),
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    },
  },
});
