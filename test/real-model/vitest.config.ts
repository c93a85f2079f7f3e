import { defineConfig } from 'vitest/config';

const HOUR = 3_600_000;

export default defineConfig({
  test: {
    include: ['test/real-model/model.ts'],
    testTimeout: 2 * HOUR,
    hookTimeout: HOUR,
    disableConsoleIntercept: true,
  },
});
