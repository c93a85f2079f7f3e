import { expect } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../rig/project.js';

const settings = {
  agent: { url: 'http://127.0.0.1:1', reply: { tools: '$.calls', cost: '$.cost' } },
  judge: { url: 'http://127.0.0.1:1', model: 'judge' },
  credits: { unit: 'usd' },
};

/** Imports a file, and holds that the YAML says what the JSON says and passes `validate`. */
export async function imported(file, { files = {}, flags = [] } = {}) {
  const project = createProject({ settings, files });
  const { code, stdout, stderr } = await project.cli('import', file, ...flags);
  expect(code, stderr).toBe(0);
  project.writeCases(stdout);
  const validated = await project.cli('validate');
  expect(validated.code, validated.output).toBe(0);
  const { tool, cases, notes } = await project.json('import', file, ...flags);
  expect(parse(stdout)).toEqual(cases);
  return { tool, cases, notes: notes.join('\n') };
}
