import type { Setup } from '../checks/check.js';
import type { LabelledAnswer } from '../checks/labelled-answer.js';
import { readAcceptances } from '../config/acceptances.js';
import { type Suggestion, suggestFields } from '../config/cases/assertions.js';
import { resolveSuite } from '../config/cases/hooks.js';
import type { CaseDefinition } from '../config/cases/identity.js';
import { loadSchemas } from '../config/cases/json-schemas.js';
import { readCases, type Suite } from '../config/cases/read.js';
import { readCodeFiles, withFrameworkReply } from '../config/code-files.js';
import { readExamples } from '../config/labelled.js';
import type { Settings, SettingsFile, SettingsPath } from '../config/settings/settings.js';
import { HIDDEN_AS_PUBLIC } from '../config/settings/visibility.js';
import type { Acceptance } from '../core/acceptance.js';
import { type Case, isScorable } from '../core/case.js';
import { describeProblem, InvalidInput, type Problem } from '../core/errors.js';
import { findAbilities } from '../targets/connect.js';
import { refuseForProtocol } from '../targets/protocols/files.js';
import { loadAttachments } from './attachments.js';
import { lintSuite } from './lint.js';
import { findBudgetProblems } from './prices.js';
import { Redaction } from './redaction.js';
import { type Selection, selectCases } from './selection.js';

/** Valid settings, and the cases to ask. */
export interface Project {
  settingsFile: SettingsFile;
  settings: Settings;
  cases: Case[];
  /** The rows of `judge.examples`. */
  examples: LabelledAnswer[];
  acceptances: Acceptance[];
  /** By its path, a hash of each file with a check, a setup or a teardown of the whole suite. */
  codeHashes: Map<string, string>;
  /** False when a selection leaves cases out. */
  wholeSuite: boolean;
  agentHash?: string;
  judgeHash?: string;
  /** From `--repeat`. */
  repeat?: number;
  /** Of the whole suite, whatever is selected. */
  hasSimulatedUser: boolean;
  warnings: string[];
  suggestFields(testCase: Case): Suggestion[];
}

interface ProjectOptions extends Selection {
  cwd: string;
  budget?: number;
  concurrency?: number;
  /** Ask each case at least this often, unless it is `ask_once`. */
  repeat?: number;
}

export function createSetup(settings: Settings): Setup<Settings> {
  const { agent, judge } = settings;
  return {
    settings,
    abilities: findAbilities(agent),
    refuseForJudge: (file) => (judge && !judge.run ? refuseForProtocol(judge.protocol, file) : undefined),
  };
}

/** The settings with what flags or inputs give in their place. */
export const overrideSettings = (
  written: Settings,
  given: Pick<ProjectOptions, 'budget' | 'concurrency'>,
): Settings => ({
  ...written,
  concurrency: given.concurrency ?? written.concurrency,
  credits: { ...written.credits, budget: given.budget ?? written.credits.budget },
});

export async function loadProject(settingsFile: SettingsFile, options: ProjectOptions): Promise<Project> {
  const suite = await readSuite(settingsFile, options.cwd);
  const written = settingsFile.settings;
  if (written === undefined) throw new InvalidInput([...settingsFile.problems, ...suite.problems]);

  const settings = withFrameworkReply(overrideSettings(written, options), settingsFile.folder);
  const inSchemas = await loadSchemas(suite.cases, settingsFile, options.cwd);
  const inAttachments = loadAttachments(suite.cases, settingsFile.folder, options.cwd);
  const all = resolveSuite(suite.cases, createSetup(settings), settingsFile.problemAt);
  const { cases, problems: unmatched } = selectCases(all.cases, options);
  const problems = [...suite.problems, ...all.problems, ...(await findBudgetProblems(settings, settingsFile, cases))];
  const { examples, problems: inExamples } = await readExamples(settingsFile, options.cwd);
  const code = readCodeFiles(all.cases, settings, settingsFile);
  const { acceptances, problems: inAcceptances } = readAcceptances(settingsFile, options.cwd);
  problems.push(...inSchemas, ...inAttachments, ...inExamples, ...code.problems, ...inAcceptances);
  if (problems.length === 0) problems.push(...unmatched);
  if (problems.length === 0) problems.push(...findNothingToScore(cases));
  if (problems.length > 0) throw new InvalidInput(problems);
  for (const one of cases) if (!one.ask_once) one.repeat = Math.max(one.repeat, options.repeat ?? 1);
  cases.forEach(new Redaction(settingsFile).maskLabels);
  const definitions = new Map(suite.cases.map((definition) => [definition.id, definition]));
  return {
    settingsFile,
    settings,
    cases,
    examples,
    acceptances,
    codeHashes: code.hashes,
    agentHash: code.agentHash,
    judgeHash: code.judgeHash,
    repeat: options.repeat,
    hasSimulatedUser: all.cases.some(({ simulated_user }) => simulated_user),
    wholeSuite: cases.length === all.cases.length,
    warnings: [
      ...(suite.warnings ?? []).map(describeProblem),
      ...all.warnings,
      ...describeLint(cases, settings),
      ...(settingsFile.isHiddenAsPublic ? [HIDDEN_AS_PUBLIC] : []),
    ],
    suggestFields: (testCase) => suggestFields(definitions.get(testCase.id) as CaseDefinition, testCase, settings),
  };
}

/** What many cases share, as through `defaults`, is said at the first of them. */
function describeLint(cases: Case[], settings: Settings): string[] {
  const findings = lintSuite(cases, settings);
  const byId = new Map(findings.length > 0 ? cases.map((testCase) => [testCase.id, testCase]) : []);
  const firsts = new Map(findings.toReversed().map(({ text, case: id }) => [text, byId.get(id ?? '')]));
  return [...firsts]
    .reverse()
    .map(([message, first]) => describeProblem({ file: first?.file, line: first?.line, message }));
}

async function readSuite(file: SettingsFile, cwd: string): Promise<Suite> {
  const { casePatterns: patterns, folder, maxCases } = file;
  return patterns === undefined ? { cases: [], problems: [] } : readCases({ patterns, folder, cwd, maxCases });
}

function findNothingToScore(cases: Case[]): Problem[] {
  if (cases.some(isScorable)) return [];
  const { file, line } = cases[0] ?? {};
  const fix = 'Give a case something to check, such as must_contain, expected_output or rubric.';
  return [{ file, line, message: `No case can be scored, so a run would prove nothing. ${fix}` }];
}

/** Refuses unset variables at the keys that a command is going to use. */
export function requireVariables({ unset }: SettingsFile, isNeeded: (path: SettingsPath) => boolean): void {
  const problems = unset.filter(({ path }) => isNeeded(path)).map(({ problem }) => problem);
  if (problems.length > 0) throw new InvalidInput(problems);
}

/** Says so when the address that will be asked is not the one that `url` meant. `source` names where it was given. */
export function warnOfUrl(url: string, source: string, { settingsFile, settings }: Project): string[] {
  // A function or a command gets the variable itself.
  if (settings.agent.run !== undefined) return [];
  if (!settingsFile.variables.has('DEPLOYMENT_URL')) {
    return [
      `${source} changes nothing, because ${settingsFile.file} does not use \${DEPLOYMENT_URL}. Start agent.url with it.`,
    ];
  }
  const path = new URL(url).pathname.replace(/\/$/, '');
  const isDoubled = path !== '' && new URL(settings.agent.url).pathname.endsWith(path + path);
  return isDoubled
    ? [`${source} ends in the path that agent.url adds to it, so the path is there twice. Give it without the path.`]
    : [];
}
