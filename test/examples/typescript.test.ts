import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';

const { resolve } = createRequire(import.meta.url);
const runsTypeScript = Boolean(process.features.typescript);

function copyExample() {
  const project = createProject();
  cpSync('examples/typescript', project.folder, { recursive: true, filter: (path) => !path.includes('.agent-gate') });
  return project;
}

test('the TypeScript example passes, and blocks an answer that differs from its tool', async () => {
  const project = copyExample();
  const code = runsTypeScript ? '' : `code: { node: [node, --import, "${pathToFileURL(resolve('tsx'))}"] }\n`;
  project.write({ 'agent-gate.yml': `${project.read('agent-gate.yml')}${code}gate: { patience: 0 }\n` });
  expect(await project.run()).toMatchObject({ code: 0, score: { passed: 2, total: 2 } });
  project.write({ 'agent.ts': project.read('agent.ts').replace('${euros.toFixed(2)}', '9.99') });
  expect(await project.run()).toMatchObject({ verdict: 'blocked', score: { passed: 0 } });
});

test.skipIf(runsTypeScript)('a Node that cannot run TypeScript says what to do', async () => {
  expect(await copyExample().cli('run')).toMatchObject({ code: 4, output: expect.stringMatching(/22\.18.*tsx/) });
});

test('the example agrees with the shipped types', () => {
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--lib', 'es2023', '--module', 'nodenext'];
  const files = ['agent.ts', 'checks.ts'].map((name) => `examples/typescript/${name}`);
  expect(`${execFileSync(process.execPath, [resolve('typescript/bin/tsc'), ...flags, ...files])}`).toBe('');
});
