import type { TestCase } from '../cases/test-case.js';
import type { Problem } from '../input/problem.js';
import { REQUEST_PLACEHOLDERS } from '../settings/rules.js';
import type { SettingsFile } from '../settings/settings-file.js';
import { lookUp, placeholdersIn } from '../text/template.js';
import { checksFor } from './binding.js';
import type { Setup } from './check.js';
import { TEAM_PLACEHOLDERS } from './demands.js';
import { isFieldName, placeholdersOf } from './filling.js';
import { forbiddenTools } from './forbidden-tools.js';

type ProblemAt = SettingsFile['problemAt'];

/** What the settings ask for and cannot have, each said once. */
export function settingsProblems(cases: TestCase[], setup: Setup, problemAt: ProblemAt): Problem[] {
  const refusal = setup.settings.gate.forbidden_tools.length > 0 && forbiddenTools.refusal?.(setup);
  return [
    ...requestProblems(cases, setup, problemAt),
    ...(refusal ? [problemAt(['gate', 'forbidden_tools'], `"gate.forbidden_tools" ${refusal}`)] : []),
    ...teamProblems(setup, problemAt),
  ];
}

function requestProblems(cases: TestCase[], { settings }: Setup, problemAt: ProblemAt): Problem[] {
  return (['body', 'headers'] as const).flatMap((part) =>
    placeholdersIn(settings.agent[part]).flatMap((name) => {
      const atKey = (message: string): Problem[] => [problemAt(['agent', part], message)];
      if (REQUEST_PLACEHOLDERS.includes(name) || name === 'fields') return [];
      if (!isFieldName(name)) return atKey(unknownPlaceholder(name, `"agent.${part}"`, REQUEST_PLACEHOLDERS));
      const uses = `"agent.${part}" uses {{${name}}}`;
      const lacking = cases.filter(({ fields }) => lookUp(name, { fields }) === undefined);
      if (lacking.length > 1 && lacking.length === cases.length) {
        return atKey(`${uses}, which no case has: add it under "fields" in each case, or correct the name`);
      }
      const message = `${uses}, which this case lacks: add it under "fields"`;
      return lacking.map(({ file, line }) => ({ file, line, message }));
    }),
  );
}

function teamProblems(setup: Setup, problemAt: ProblemAt): Problem[] {
  return setup.settings.checks.flatMap((written, index) => {
    const problems: Problem[] = [];
    const report = (key: string, message: string): number => problems.push(problemAt(['checks', index, key], message));
    const owner = `the check "${written.name}"`;
    const checks = checksFor(written);
    for (const name of placeholdersOf(written)) {
      if (isFieldName(name) || TEAM_PLACEHOLDERS.includes(name)) continue;
      const holder = checks.find(({ field }) => placeholdersIn(written[field]).includes(name));
      report(holder?.field ?? 'name', unknownPlaceholder(name, owner, TEAM_PLACEHOLDERS));
    }
    for (const check of checks) {
      const refusal = check.refusal?.(setup);
      if (refusal) report(check.field, `"${check.field}" in ${owner} ${refusal}`);
    }
    return problems;
  });
}

function unknownPlaceholder(name: string, place: string, known: string[]): string {
  return `unknown placeholder {{${name}}} in ${place}: use ${known.map((one) => `{{${one}}}`).join(', ')} or {{fields.NAME}}`;
}
