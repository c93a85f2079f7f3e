import type { TestCase } from '../cases/test-case.js';
import type { Problem } from '../input/problem.js';
import type { Abilities } from '../protocols/agent.js';
import type { Settings } from '../settings/schema.js';
import type { SettingsFile } from '../settings/settings-file.js';
import { bind, checksFor } from './binding.js';
import { emptyTexts, refusals, unknownSkips } from './case-problems.js';
import type { Check } from './check.js';
import { ownDemands, teamDemands, withSuiteWide } from './demands.js';
import type { PlannedCase, Suggestion } from './plan.js';
import { settingsProblems } from './settings-problems.js';
import { CHECKS } from './table.js';

export interface Plan {
  planned: PlannedCase[];
  problems: Problem[];
  /** Whole sentences about checks that will never run. */
  warnings: string[];
}

/** Decides from what each case supplies which checks it gets. Faulty settings have their own problems, and no plan. */
export function planCases(cases: TestCase[], { settings, problemAt }: SettingsFile, abilities: Abilities): Plan {
  if (!settings) return { planned: [], problems: [], warnings: [] };
  const setup = { settings, abilities };
  const problems = settingsProblems(cases, setup, problemAt);
  const askedBy = new Map<Check, Set<TestCase>>();

  const planned = cases.map((testCase): PlannedCase => {
    const own = ownDemands(testCase);
    const team = teamDemands(testCase, settings);
    const demands = [...withSuiteWide(own.demands, settings), ...team.demands];
    for (const { check } of own.demands) askedBy.set(check, (askedBy.get(check) ?? new Set()).add(testCase));
    const messages = new Set([
      ...unknownSkips(testCase, settings),
      ...own.missing.map((name) => `a check uses {{${name}}}, which this case lacks: add it under "fields"`),
      ...demands.flatMap(emptyTexts),
    ]);
    for (const message of messages) problems.push({ file: testCase.file, line: testCase.line, message });
    return { testCase, checks: demands.flatMap((demand) => bind(demand, testCase, setup)), wanting: team.wanting };
  });

  return { planned, problems: [...problems, ...refusals(askedBy, setup)], warnings: unusedChecks(planned, settings) };
}

/** A misspelt field would otherwise switch a team's check off without a word. */
function unusedChecks(planned: PlannedCase[], settings: Settings): string[] {
  return settings.checks
    .filter(({ name }) => !planned.some(({ checks }) => checks.some((check) => check.name === name)))
    .map(({ name }) => `The check "${name}" runs on no case: each skips it or lacks a field that it refers to.`);
}

/** The fields that would each add a check to a case. */
export function suggestionsFor({ testCase, checks, wanting = [] }: PlannedCase): Suggestion[] {
  const supplied = new Set([testCase, ...testCase.turns].flatMap(checksFor));
  const known = new Set([...checks.map(({ name }) => name), ...testCase.skip]);
  const absent = CHECKS.filter((check) => !supplied.has(check) && !known.has(check.name));
  return [...absent.map(({ field, name }) => ({ field, check: name })), ...wanting];
}
