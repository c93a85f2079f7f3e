import { expect } from 'vitest';
import { parseCases } from '../../src/config/cases/read.js';
import { readSettings } from '../../src/config/settings/read.js';
import { scratchFolder } from '../rig/folder.js';

export const withLines = (problems) => problems.map(({ line, message }) => `${line}: ${message}`);

export const settingsOf = (text, env = {}) => readSettings({ cwd: scratchFolder({ 'agent-gate.yml': text }), env });

export const caseMessages = async (text, file = 'cases.yml') => withLines((await parseCases(text, file)).problems);

export async function casesOf(text, file = 'cases.yml') {
  const { cases, problems } = await parseCases(text, file);
  expect(problems).toEqual([]);
  return cases;
}
