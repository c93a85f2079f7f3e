import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/frameworks/langgraph/real-server.ts'], testTimeout: 60_000 } });
