import { type Assertion, type Case, isScorable } from '../../core/case.js';
import type { Project } from '../../engine/project.js';
import { FORMAT } from '../../history/record.js';
import { plainText, renderTable } from '../../report/plain.js';
import { counted } from '../../text/words.js';
import type { CommandDefinition } from '../command.js';
import { openProject } from '../workspace.js';

interface Coverage {
  id: string;
  file: string;
  line: number;
  scorable: boolean;
  checks: string[];
  not_applicable: string[];
  would_add: { field: string; check: string }[];
}

export const validateCommand: CommandDefinition = {
  name: 'validate',
  summary:
    'Find errors in the settings and cases, and list the checks that each case gets; needs no network or secrets',
  examples: ['agent-gate validate', 'agent-gate validate --config agents/support/agent-gate.yml'],
  async execute(terminal, options) {
    const project = await openProject(terminal, options);
    const { settingsFile, warnings: aboutChecks } = project;
    const cases = project.cases.map((testCase) => describeCoverage(testCase, project));
    const unscored = cases.filter(({ scorable }) => !scorable);
    const aboutCases = unscored.map(
      ({ file, line, id }) => `${file}:${line}: ${id} has no check that applies, so it will be unscored.`,
    );
    const warnings = [...aboutChecks, ...aboutCases];
    const unset = [...new Set(settingsFile.unset.flatMap(({ problem }) => problem.variable ?? []))];
    const text = (): string =>
      [
        renderCoverageTable(cases, terminal.stdout.columns),
        '',
        ...warnings.map((warning) => `Warning: ${plainText(warning)}`),
        ...(unset.length > 0 ? [plainText(`Not set here, and needed for a run: ${unset.join(', ')}.`)] : []),
        `Valid: ${counted(cases.length, 'case')}${unscored.length > 0 ? `, ${unscored.length} unscored` : ''}.`,
      ].join('\n');
    return { document: { format: FORMAT, valid: true, warnings, unset_variables: unset, cases }, text };
  },
};

function describeCoverage(testCase: Case, project: Project): Coverage {
  const { id, file, line, assertions } = testCase;
  const listNames = (checks: Assertion[]): string[] => [...new Set(checks.map(({ name }) => name))];
  return {
    id,
    file,
    line,
    scorable: isScorable(testCase),
    checks: listNames(assertions.filter(({ applies }) => applies)),
    not_applicable: listNames(assertions.filter(({ applies }) => !applies)),
    would_add: project.suggestFields(testCase),
  };
}

const listFields = ({ would_add }: Coverage): string[] => [...new Set(would_add.map(({ field }) => field))];

function toRow({ id, file, line, checks, not_applicable }: Coverage): string[] {
  const off = not_applicable.length > 0 ? ` (not applicable: ${not_applicable.join(', ')})` : '';
  return [id, `${file}:${line}`, `${checks.join(', ') || 'none'}${off}`];
}

/** Fields that no case has are said once. In a narrow terminal the others go under their row. */
function renderCoverageTable(cases: Coverage[], columns = Number.POSITIVE_INFINITY): string {
  const fields = cases.map(listFields);
  const common = (fields[0] ?? []).filter((field) => fields.every((own) => own.includes(field)));
  const own = fields.map((all) => all.filter((field) => !common.includes(field)).join(', '));
  const rows = [['Case', 'Where', 'Checks'], ...cases.map(toRow)];
  const lastColumn = [own.some(Boolean) ? 'Fields that would add one' : '', ...own];

  let lines = renderTable(rows.map((row, index) => [...row, lastColumn[index] ?? ''])).split('\n');
  if (lines.some((line) => line.length > columns)) {
    const under = (added = ''): string[] => (added ? [plainText(`  could add ${added}`)] : []);
    lines = renderTable(rows)
      .split('\n')
      .flatMap((line, index) => [line, ...under(own[index - 1])]);
  }
  if (common.length > 0) lines.push('', plainText(`Fields that would add a check to any case: ${common.join(', ')}.`));
  return lines.join('\n');
}
