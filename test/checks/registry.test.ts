import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHECKS } from '../../src/checks/registry.js';
import { createProject } from '../rig/project.js';

test('`validate`, `add` and the JSON Schema know the field of every check in the registry', async () => {
  const project = createProject({
    settings: { agent: { url: 'http://127.0.0.1' } },
    cases: [{ input: 'Hello', must_contain: 'Hi' }],
  });
  const [{ checks, would_add }] = (await project.json('validate')).cases;
  const help = (await project.cli('add', '--help')).stdout;
  const schema = readFileSync('schemas/cases.schema.json', 'utf8');
  for (const { name, field, flag } of CHECKS) {
    expect([...checks, ...would_add.map(({ check }) => check)]).toContain(name);
    expect(help).toContain(`--${flag ?? field.replaceAll('_', '-')} `);
    expect(schema).toContain(`"${field}"`);
  }
});
