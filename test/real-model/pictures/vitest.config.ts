import { defineConfig } from 'vitest/config';

const HOUR = 3_600_000;

export default defineConfig({
  test: { include: ['test/real-model/pictures/pictures.ts'], testTimeout: HOUR, disableConsoleIntercept: true },
});
