import { closest } from 'fastest-levenshtein';
import { findUnmetNeeds, resolveAssertions, type WrittenAssertion } from '../../checks/assertion.js';
import type { Check, Setup } from '../../checks/check.js';
import { CHECKS, findChecks } from '../../checks/registry.js';
import type { Case } from '../../core/case.js';
import { describeProblem, type Problem } from '../../core/errors.js';
import type { Keys } from '../../schema/collections.js';
import { foldText } from '../../text/matching.js';
import { fillTemplate, lookUp, placeholdersIn } from '../../text/template.js';
import { counted } from '../../text/words.js';
import { REQUEST_PLACEHOLDERS } from '../settings/agent.js';
import { findSimulator } from '../settings/models.js';
import type { Settings, SettingsFile } from '../settings/settings.js';
import { addSuiteWide, listOwnAssertions, listTeamAssertions, TEAM_PLACEHOLDERS } from './assertions.js';
import type { CaseDefinition } from './identity.js';
import { fillBrief, fillQuestions, findPlaceholders, isFieldName } from './placeholders.js';

export interface ResolvedSuite {
  cases: Case[];
  problems: Problem[];
  /** Whole sentences about checks that will never run, or not as they were meant. */
  warnings: string[];
}

type ProblemAt = SettingsFile['problemAt'];

/** Decides from what each case supplies which checks it gets, and finds what the settings cannot serve. */
export function resolveCases(
  definitions: CaseDefinition[],
  setup: Setup<Settings>,
  problemAt: ProblemAt,
): ResolvedSuite {
  const { settings } = setup;
  const problems = findSettingsProblems(definitions, setup, problemAt);
  const refused = new Map<Check, { refusal: string; cases: Set<CaseDefinition> }>();

  const doubts = new Map<string, Problem>();
  // What many cases share, as through `defaults`, is said at the first of them.
  const warn = (problem: Problem): unknown => doubts.has(problem.message) || doubts.set(problem.message, problem);

  const cases = definitions.map((definition): Case => {
    const { id, file, line, fingerprint, turns, fields, tags, critical, known_failure } = definition;
    const own = listOwnAssertions(definition);
    const written = [...addSuiteWide(own.written, settings), ...listTeamAssertions(definition, settings).written];
    for (const { check, expected } of own.written) {
      const refusal = findRefusal(check, expected, setup);
      if (refusal) refused.set(check, { refusal, cases: (refused.get(check)?.cases ?? new Set()).add(definition) });
    }
    const brief = definition.simulated_user && fillBrief(definition.simulated_user, fields);
    const { missing, ...questions } = fillQuestions(definition);
    const lacks = missing.map((name) => `the question uses {{${name}}}, which this case lacks: add it under "fields"`);
    // A case with no fields at all may be asking about such a placeholder.
    const isTemplate = Object.keys(fields).length > 0 || (definition.setup ?? settings.setup) !== undefined;
    const advice = written.flatMap(({ check, expected }) => check.warn?.(expected as never) ?? []);
    for (const message of isTemplate ? advice : [...advice, ...lacks]) warn({ file, line, message });
    const messages = new Set([
      ...(isTemplate ? lacks : []),
      ...(questions.inputs.some((input) => input.trim() === '') ? [EMPTY_QUESTION] : []),
      ...(brief ? findBriefProblems(brief, turns.length) : []),
      ...((definition.repeat ?? 1) > 1 && (definition.ask_once || settings.agent.ask_once)
        ? ['repeat asks a case again, and ask_once forbids that: keep one of them']
        : []),
      ...findUnknownSkips(definition, settings),
      ...own.missing.map((name) => `a check uses {{${name}}}, which this case lacks: add it under "fields"`),
      ...written.flatMap(findEmptyTexts),
      ...findFileProblems(definition, written, setup),
    ]);
    for (const message of messages) problems.push({ file, line, message });
    return {
      id,
      file,
      line,
      fingerprint,
      fields,
      tags,
      critical,
      known_failure,
      ...questions,
      attachments: definition.files,
      tool_results: definition.tool_results && {
        byName: fillTemplate(definition.tool_results, { fields }),
        rounds: settings.agent.max_tool_rounds,
      },
      simulated_user: brief?.user,
      assertions: resolveAssertions(written, brief ? undefined : turns.length, setup),
      ask_once: definition.ask_once || settings.agent.ask_once,
      repeat: definition.repeat ?? 1,
    };
  });

  // One problem for each check, at the first case that asks for it.
  for (const [{ field }, { refusal, cases: askers }] of refused) {
    const [first] = askers;
    const others = askers.size > 1 ? `, here and in ${counted(askers.size - 1, 'more case')},` : '';
    problems.push({ file: first?.file, line: first?.line, message: `"${field}"${others} ${refusal}` });
  }
  const simulated = definitions.find(({ simulated_user }) => simulated_user);
  if (simulated && !findSimulator(settings)) {
    const message = '"simulated_user" needs a model to play the user: add "simulator" or "judge" to the settings';
    problems.push({ file: simulated.file, line: simulated.line, message });
  }
  const canned = definitions.find(({ prior_messages }) => prior_messages);
  if (canned && !setup.abilities.priorMessages) {
    const fix =
      settings.agent.protocol === 'http'
        ? 'put "{{messages}}" in agent.body'
        : 'its protocol takes one message at a time, so use "turns"';
    problems.push({
      file: canned.file,
      line: canned.line,
      message: `"prior_messages" would not reach this agent: ${fix}`,
    });
  }
  const stubbed = definitions.find(({ tool_results }) => tool_results);
  if (stubbed && !setup.abilities.toolResults) {
    const message = `"tool_results" would never be used: an agent on ${settings.agent.protocol} runs its tools itself. Remove it, or give the agent its data with "setup"`;
    problems.push({ file: stubbed.file, line: stubbed.line, message });
  }
  const warnings = [...findUnusedChecks(cases, settings), ...Array.from(doubts.values(), describeProblem)];
  return { cases, problems, warnings };
}

const EMPTY_QUESTION = 'the question is empty once its fields are filled in: give the field a value';

const findRefusal = (check: Check, expected: object, setup: Setup<Settings>): string | undefined =>
  findUnmetNeeds(check, expected, setup).find(({ refusal }) => refusal)?.refusal;

function findFileProblems(
  { files = [] }: CaseDefinition,
  written: WrittenAssertion[],
  setup: Setup<Settings>,
): string[] {
  const isJudged = written.some(({ check, expected }) => check.judgeCalls?.(expected as never, setup));
  return files.flat().flatMap((attachment) => {
    const unseen = isJudged && setup.refuseForJudge(attachment);
    const refusal = setup.abilities.refuseFile(attachment) ?? (unseen && `the judge could not see it, as ${unseen}`);
    return refusal ? `the attachment ${attachment.path} cannot be used: ${refusal}` : [];
  });
}

function findBriefProblems({ user, missing }: ReturnType<typeof fillBrief>, scripted: number): string[] {
  const noRoom = `"max_turns" counts the written turns too, so it leaves the simulated user none: raise it above ${scripted}`;
  return [
    ...missing.map((name) => `"simulated_user" uses {{${name}}}, which this case lacks: add it under "fields"`),
    ...(user.max_turns > scripted ? [] : [noRoom]),
  ];
}

/** A misspelt field would otherwise switch a team's check off without a word. */
function findUnusedChecks(cases: Case[], settings: Settings): string[] {
  return settings.checks
    .filter(({ name }) => !cases.some(({ assertions }) => assertions.some((assertion) => assertion.name === name)))
    .map(({ name }) => `The check "${name}" runs on no case: each skips it or lacks a field that it refers to.`);
}

function findUnknownSkips({ skip }: CaseDefinition, settings: Settings): string[] {
  if (skip.length === 0) return [];
  const known = [...CHECKS, ...settings.checks].map(({ name }) => name);
  return skip
    .filter((name) => !known.includes(name))
    .map((name) => {
      const meant = CHECKS.find(({ field }) => field === name)?.name ?? closest(name, known);
      return `"skip" names an unknown check "${name}": did you mean "${meant}"?`;
    });
}

/** Texts that say nothing once their placeholders are filled. As a phrase, such a text would match every answer. */
function findEmptyTexts({ check, name, expected }: WrittenAssertion): string[] {
  const isEmpty = (item: unknown): boolean => {
    if (typeof item === 'string') return (check.matchesText ? foldText(item) : item.trim()) === '';
    return Array.isArray(item) && item.some(isEmpty);
  };
  if (check.holds === 'values' || !isEmpty(expected[check.field])) return [];
  const place = name === check.name ? `"${check.field}"` : `"${check.field}" of the check "${name}"`;
  return [`${place} is left with an empty text once its fields are filled in: give the field a value, or remove it`];
}

/** What the settings ask for and cannot have, each said once. */
function findSettingsProblems(cases: CaseDefinition[], setup: Setup<Settings>, problemAt: ProblemAt): Problem[] {
  const suiteWide = addSuiteWide([], setup.settings).flatMap(({ check, expected }) => {
    const refusal = findRefusal(check, expected, setup);
    return refusal ? problemAt(['gate', check.field], `"gate.${check.field}" ${refusal}`) : [];
  });
  return [...findRequestProblems(cases, setup, problemAt), ...suiteWide, ...findTeamProblems(setup, problemAt)];
}

function findRequestProblems(cases: CaseDefinition[], { settings }: Setup<Settings>, problemAt: ProblemAt): Problem[] {
  return (['url', 'baseline_url', 'api_key', 'headers', 'body'] as const).flatMap((part) =>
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

function findTeamProblems(setup: Setup<Settings>, problemAt: ProblemAt): Problem[] {
  return setup.settings.checks.flatMap((written, index) => {
    const problems: Problem[] = [];
    const report = (key: string, message: string): number => problems.push(problemAt(['checks', index, key], message));
    const owner = `the check "${written.name}"`;
    const checks = findChecks(written);
    for (const name of findPlaceholders(written)) {
      if (isFieldName(name) || TEAM_PLACEHOLDERS.includes(name)) continue;
      const holder = checks.find(({ field }) => placeholdersIn((written as Keys)[field]).includes(name));
      report(holder?.field ?? 'name', unknownPlaceholder(name, owner, TEAM_PLACEHOLDERS));
    }
    for (const check of checks) {
      const refusal = findRefusal(check, written, setup);
      if (refusal) report(check.field, `"${check.field}" in ${owner} ${refusal}`);
    }
    return problems;
  });
}

function unknownPlaceholder(name: string, place: string, known: string[]): string {
  return `unknown placeholder {{${name}}} in ${place}: use ${known.map((one) => `{{${one}}}`).join(', ')} or {{fields.NAME}}`;
}
