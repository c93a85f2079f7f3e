import { existsSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { isDynamicPattern } from 'tinyglobby';
import { CHECK_FLAGS } from '../../config/cases/assertions.js';
import type { CaseDefinition } from '../../config/cases/identity.js';
import { parseCases, readSuiteLeniently } from '../../config/cases/read.js';
import { whyUnreadable } from '../../config/files/text-file.js';
import { isTable } from '../../config/records.js';
import type { SettingsFile } from '../../config/settings/settings.js';
import { InvalidInput } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { Run } from '../../core/run.js';
import { describeAttachment } from '../../engine/attachments.js';
import { shownPath } from '../../text/words.js';
import { adviseOnCases, hasCheck } from '../advice.js';
import { type NewCase, omitEmpty, writeCaseYaml, writeTurns } from '../new-case.js';
import { appendCase } from './append.js';
import { type LogChoices, takeTurnsFromLog } from './from-log.js';
import { pinConversation } from './pin.js';

interface AddedCase {
  id: string;
  file: string;
  line: number;
  notes: string[];
}

export async function addCase(
  flags: AddFlags & { file?: string },
  settingsFile: SettingsFile,
  cwd: string,
  /** The run that `--pin` takes its conversation from. */
  recorded?: Run,
): Promise<AddedCase> {
  const suite = await readSuiteLeniently(settingsFile, cwd);
  const pinned = flags.pin === undefined ? undefined : await pinConversation(flags.pin, recorded, suite, cwd);
  const fromFlags = await readCaseFromFlags(flags, { cwd, secrets: settingsFile.secrets });
  const path = flags.file === undefined ? findUsualFile(settingsFile, suite, cwd) : resolve(cwd, flags.file);
  const attachments = flags.attach?.map((name) => placeAttachment(name, path, settingsFile.folder, cwd));
  const written = omitEmpty({
    id: flags.id,
    ...pinned?.written,
    ...fromFlags.written,
    ...(attachments && { attachments }),
  });
  const notes = [...(pinned?.notes ?? []), ...fromFlags.notes];
  const { cases, problems } = await parseCases(writeCaseYaml(written), 'new-case.yml');
  const [wanted] = cases;
  if (!wanted || problems.length > 0) throw new InvalidInput(problems.map(({ message }) => ({ message })));

  const namesake = written.id === undefined ? undefined : suite.find(({ id }) => id === wanted.id);
  if (namesake) {
    const message = `The id "${wanted.id}" is taken by this case. Give another with --id.`;
    throw new InvalidInput([{ file: namesake.file, line: namesake.line, message }]);
  }
  if (suite.length >= settingsFile.maxCases) {
    const message = `One more case would pass max_cases: ${settingsFile.maxCases}, so nothing was added. Raise it, or remove a case.`;
    throw new InvalidInput([settingsFile.problemAt(['max_cases'], message)]);
  }

  const file = shownPath(path, cwd);
  const added = await appendCase(path, file, { ...nameDuplicate(wanted, suite), ...written }, wanted);

  const inSuite = (await readSuiteLeniently(settingsFile, cwd)).findLast((testCase) => testCase.file === file);
  const duplicate = suite.find(({ fingerprint }) => fingerprint === wanted.fingerprint);
  if (duplicate) notes.push(`It repeats the case at ${duplicate.file}:${duplicate.line}.`);
  if (!inSuite && settingsFile.casePatterns)
    notes.push(`${file} is outside cases: in ${settingsFile.file}, so it will not run yet.`);
  if (!hasCheck(written) && !settingsFile.settings?.checks.length) {
    notes.push('It has no check, so it will be asked but not scored. Give it must_contain, rubric or expected_output.');
  }
  return {
    id: (inSuite ?? added).id,
    file,
    line: added.line,
    notes: [...notes, ...adviseOnCases([written], settingsFile.settings)],
  };
}

/** Its path from the case file. */
function placeAttachment(name: string, caseFile: string, folder: string, cwd: string): string {
  try {
    describeAttachment(resolve(cwd, name), folder);
    return shownPath(resolve(cwd, name), dirname(caseFile));
  } catch (error) {
    throw new InvalidInput([{ file: name, message: whyUnreadable(error) }]);
  }
}

/** Without an id of its own, a second case with the same question would change the first one's id, and cut its history. */
function nameDuplicate({ id }: CaseDefinition, suite: CaseDefinition[]): { id?: string } {
  const taken = new Set(suite.map((testCase) => testCase.id));
  if (![...taken].some((other) => other.startsWith(id))) return {};
  let copy = 2;
  while (taken.has(`${id}-${copy}`)) copy++;
  return { id: `${id}-${copy}` };
}

/** The suite's only file, unless that is a table; else the first file or folder that the settings name. */
function findUsualFile({ casePatterns, folder, problems }: SettingsFile, suite: CaseDefinition[], cwd: string): string {
  if (casePatterns === undefined) throw new InvalidInput(problems);
  const [only, ...others] = new Set(suite.map(({ file }) => file));
  if (only !== undefined && others.length === 0 && !isTable(only)) return resolve(cwd, only);
  const named = casePatterns.find((pattern) => !isDynamicPattern(pattern));
  if (named === undefined)
    throw new InvalidInput('The settings find cases by a glob. Say which file to add to, with --file.');
  const path = resolve(folder, named);
  const isFolder = existsSync(path) ? statSync(path).isDirectory() : extname(path) === '';
  return isFolder ? join(path, 'cases.yml') : path;
}

/** Beside these, each check has a flag: see `CHECK_FLAGS`. */
export interface AddFlags extends LogChoices {
  input?: string[];
  from?: string;
  pin?: string;
  id?: string;
  tag?: string[];
  attach?: string[];
  field?: string[];
  critical?: boolean;
  knownFailure?: string;
  askOnce?: boolean;
}

function parseField(flag: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(flag) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidInput(`--field takes NAME=VALUE, such as plan=pro, not "${flag}".`);
  return [name.trim(), value];
}

function refuseMisuse(flags: AddFlags): void {
  if ([flags.input, flags.from, flags.pin].filter((source) => source !== undefined).length !== 1) {
    throw new InvalidInput(
      'Give the question with either --input TEXT or --from LOG, or take it from a run with --pin CASE.',
    );
  }
  if (
    flags.from === undefined &&
    (flags.conversation || flags.exchange || flags.keepAnswer || flags.toolArgs || flags.tools === false)
  ) {
    throw new InvalidInput('--conversation, --exchange, --keep-answer, --tool-args and --no-tools go with --from LOG.');
  }
  // Usually an unset shell variable. A reader takes a blank as "not supplied", which would drop the check in silence.
  const blank = Object.entries(flags).find(([, value]) => [value].flat().some((text) => String(text).trim() === ''));
  if (blank) throw new InvalidInput(`--${toFlag(blank[0])} is blank. Give it a value, or leave it out.`);
}

function readCheckFlags(flags: AddFlags): JsonObject {
  const given = new Map(Object.entries(flags).map(([key, value]) => [toFlag(key), value]));
  return Object.fromEntries(
    CHECK_FLAGS.filter(({ flag }) => given.has(flag)).map(({ field, flag }) => [field, given.get(flag)]),
  );
}

const toFlag = (option: string): string => option.replace(/[A-Z]/g, '-$&').toLowerCase();

async function readCaseFromFlags(
  flags: AddFlags,
  place: { cwd: string; secrets: string[] },
): Promise<{ written: NewCase; notes: string[] }> {
  refuseMisuse(flags);
  const checks = readCheckFlags(flags);
  const log =
    flags.from === undefined
      ? undefined
      : await takeTurnsFromLog(flags.from, place, { ...flags, tools: flags.tools !== false && !checks.expected_tools });
  const written = omitEmpty({
    ...writeTurns(log?.turns ?? (flags.input ?? []).map((input) => ({ input }))),
    expected_output: log?.answer,
    ...checks,
    tags: flags.tag,
    fields: Object.fromEntries((flags.field ?? []).map(parseField)),
    critical: flags.critical,
    known_failure: flags.knownFailure,
    ask_once: flags.askOnce,
  });
  return { written, notes: log?.notes ?? [] };
}
