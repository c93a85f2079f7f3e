import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/rig/setup.ts'],
    maxWorkers: '100%',
    // No test mocks a module, so a worker loads the source once for all its files.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
