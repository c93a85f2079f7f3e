import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['scripts/act.ts'], testTimeout: 120_000, reporters: 'verbose' } });
