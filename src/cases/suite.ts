import type { SettingsFile } from '../settings/settings-file.js';
import { readCases } from './read.js';
import type { TestCase } from './test-case.js';

/** The cases that can be read now, however many, and whatever is wrong with others. */
export async function casesOfSuite({ casePatterns, folder }: SettingsFile, cwd: string): Promise<TestCase[]> {
  if (casePatterns === undefined) return [];
  return (await readCases({ patterns: casePatterns, folder, cwd, maxCases: Number.POSITIVE_INFINITY })).cases;
}
