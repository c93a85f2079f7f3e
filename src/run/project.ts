import { readCases } from '../cases/read.js';
import type { TestCase } from '../cases/test-case.js';
import type { PlannedCase } from '../checks/plan.js';
import { planCases } from '../checks/planner.js';
import { InvalidInput, type Problem } from '../input/problem.js';
import { abilitiesOf } from '../protocols/connect.js';
import type { Settings } from '../settings/schema.js';
import type { SettingsFile, SettingsPath } from '../settings/settings-file.js';
import { budgetProblems } from './prices.js';
import { type Selection, selectCases } from './selection.js';

/** Valid settings, and the cases to ask with the checks that each of them gets. */
export interface Project {
  settingsFile: SettingsFile;
  settings: Settings;
  planned: PlannedCase[];
  /** False when a selection leaves cases out. */
  wholeSuite: boolean;
  warnings: string[];
}

export interface ProjectOptions extends Selection {
  cwd: string;
  budget?: number;
  concurrency?: number;
}

export const isScorable = ({ checks }: PlannedCase): boolean => checks.some((check) => check.applies && check.scores);

export const needsJudge = (planned: PlannedCase[]): boolean =>
  planned.some(({ checks }) => checks.some((check) => check.ratings > 0));

export async function loadProject(settingsFile: SettingsFile, options: ProjectOptions): Promise<Project> {
  const suite = await readSuite(settingsFile, options.cwd);
  const written = settingsFile.settings;
  if (written === undefined) throw new InvalidInput([...settingsFile.problems, ...suite.problems]);

  const settings: Settings = {
    ...written,
    concurrency: options.concurrency ?? written.concurrency,
    credits: { ...written.credits, budget: options.budget ?? written.credits.budget },
  };
  const all = planCases(suite.cases, settingsFile, abilitiesOf(settings.agent));
  const planned = selectCases(all.planned, options);
  const project = {
    settingsFile,
    settings,
    planned: planned.selected,
    wholeSuite: planned.selected.length === all.planned.length,
    warnings: all.warnings,
  };
  const problems = [...suite.problems, ...all.problems, ...(await budgetProblems(project))];
  if (problems.length === 0) problems.push(...planned.problems);
  if (problems.length === 0) problems.push(...nothingToScore(project.planned));
  if (problems.length > 0) throw new InvalidInput(problems);
  return project;
}

async function readSuite(file: SettingsFile, cwd: string): Promise<{ cases: TestCase[]; problems: Problem[] }> {
  const { casePatterns: patterns, folder, maxCases } = file;
  return patterns === undefined ? { cases: [], problems: [] } : readCases({ patterns, folder, cwd, maxCases });
}

function nothingToScore(planned: PlannedCase[]): Problem[] {
  if (planned.some(isScorable)) return [];
  const { file, line } = planned[0]?.testCase ?? {};
  const fix = 'Give a case something to check, such as must_contain, expected_output or rubric.';
  return [{ file, line, message: `No case can be scored, so a run would prove nothing. ${fix}` }];
}

/** Refuses unset variables at the keys that a command is going to use. */
export function requireVariables({ unset }: SettingsFile, isNeeded: (path: SettingsPath) => boolean): void {
  const problems = unset.filter(({ path }) => isNeeded(path)).map(({ problem }) => problem);
  if (problems.length > 0) throw new InvalidInput(problems);
}
