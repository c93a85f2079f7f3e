import { existsSync, statSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { isDynamicPattern } from 'tinyglobby';
import { InvalidInput } from '../../input/problem.js';
import { shownPath } from '../../input/shown-path.js';
import type { SettingsFile } from '../../settings/settings-file.js';
import { adviceOn, hasCheck } from '../advice.js';
import { appendCase } from '../append.js';
import { caseAsYaml } from '../new-case.js';
import { parseCases } from '../read.js';
import { casesOfSuite } from '../suite.js';
import type { TestCase } from '../test-case.js';
import { type AddFlags, caseFromFlags } from './from-flags.js';

export interface AddedCase {
  id: string;
  file: string;
  line: number;
  notes: string[];
}

export async function addCase(
  flags: AddFlags & { file?: string },
  settingsFile: SettingsFile,
  cwd: string,
): Promise<AddedCase> {
  const { written, notes } = caseFromFlags(flags, cwd);
  const { cases, problems } = await parseCases(caseAsYaml(written), 'new-case.yml');
  const [wanted] = cases;
  if (!wanted || problems.length > 0) throw new InvalidInput(problems.map(({ message }) => ({ message })));

  const suite = await casesOfSuite(settingsFile, cwd);
  const namesake = written.id === undefined ? undefined : suite.find(({ id }) => id === wanted.id);
  if (namesake) {
    const message = `The id "${wanted.id}" is taken by this case. Give another with --id.`;
    throw new InvalidInput([{ file: namesake.file, line: namesake.line, message }]);
  }
  if (suite.length >= settingsFile.maxCases) {
    const message = `One more case would pass max_cases: ${settingsFile.maxCases}, so nothing was added. Raise it, or remove a case.`;
    throw new InvalidInput([settingsFile.problemAt(['max_cases'], message)]);
  }

  const path = flags.file === undefined ? usualFile(settingsFile, suite, cwd) : resolve(cwd, flags.file);
  const file = shownPath(path, cwd);
  const added = await appendCase(path, file, { ...twinId(wanted, suite), ...written }, wanted);

  const inSuite = (await casesOfSuite(settingsFile, cwd)).findLast((testCase) => testCase.file === file);
  const twin = suite.find(({ fingerprint }) => fingerprint === wanted.fingerprint);
  if (twin) notes.push(`It repeats the case at ${twin.file}:${twin.line}.`);
  if (!inSuite && settingsFile.casePatterns)
    notes.push(`${file} is outside cases: in ${settingsFile.file}, so it will not run yet.`);
  if (!hasCheck(written) && !settingsFile.settings?.checks.length) {
    notes.push('It has no check, so it will be asked but not scored. Give it must_contain, rubric or expected_output.');
  }
  return {
    id: (inSuite ?? added).id,
    file,
    line: added.line,
    notes: [...notes, ...adviceOn([written], settingsFile.settings)],
  };
}

/** Without an id of its own, a second case with the same question would change the first one's id, and cut its history. */
function twinId({ id }: TestCase, suite: TestCase[]): { id?: string } {
  const taken = new Set(suite.map((testCase) => testCase.id));
  if (![...taken].some((other) => other.startsWith(id))) return {};
  let copy = 2;
  while (taken.has(`${id}-${copy}`)) copy++;
  return { id: `${id}-${copy}` };
}

/** The suite's only file, unless that is a table; else the first file or folder that the settings name. */
function usualFile({ casePatterns, folder, problems }: SettingsFile, suite: TestCase[], cwd: string): string {
  if (casePatterns === undefined) throw new InvalidInput(problems);
  const [only, ...others] = new Set(suite.map(({ file }) => file));
  if (only !== undefined && others.length === 0 && !/\.[ct]sv$/i.test(only)) return resolve(cwd, only);
  const named = casePatterns.find((pattern) => !isDynamicPattern(pattern));
  if (named === undefined)
    throw new InvalidInput('The settings find cases by a glob. Say which file to add to, with --file.');
  const path = resolve(folder, named);
  const isFolder = existsSync(path) ? statSync(path).isDirectory() : extname(path) === '';
  return isFolder ? join(path, 'cases.yml') : path;
}
