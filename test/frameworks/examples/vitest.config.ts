import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/frameworks/examples/*.real.ts'], maxWorkers: 1, testTimeout: 300_000, hookTimeout: 300_000 },
});
