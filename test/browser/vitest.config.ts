import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/browser/*.browser.ts', 'scripts/pictures.ts'], testTimeout: 180_000 },
});
