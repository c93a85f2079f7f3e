import { expect } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const settings = {
  agent: { url: 'http://127.0.0.1:1', reply: { tools: '$.calls', cost: '$.cost', retrieved: '$.chunks' } },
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
  return { tool, cases, notes: notes.join('\n'), project };
}

/** Imports one promptfoo test for each answer, all with these assertions, and gives each case's status in a run. */
export async function verdictsOn(answers, test, { files = {}, code = 'evals/checks.mjs' } = {}) {
  const agent = await startAgent((input) => (answers[input].answer ? answers[input] : { answer: answers[input] }));
  const tests = answers.map((_, index) => ({ ...test, vars: { ...test.vars, question: `${index}` } }));
  const project = createProject({ settings: { agent: { url: agent.url } }, files: { 'p.yaml': tests, ...files } });
  const { stdout, stderr } = await project.cli('import', 'p.yaml', '--code', code);
  project.writeCases(stdout);
  const run = await project.run();
  expect(run.cases, stderr + JSON.stringify(run)).toBeDefined();
  return run.cases.map(({ status }) => status);
}
