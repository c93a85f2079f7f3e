import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InvalidInput, type Problem } from '../../core/errors.js';
import { valueAt } from '../../schema/collections.js';
import { listCredentials } from '../../text/credentials.js';
import { shownPath } from '../../text/words.js';
import { parseDocuments } from '../files/parse.js';
import { readTextFile } from '../files/text-file.js';
import { locate, type Tree } from '../files/tree.js';
import { ProblemList, validate } from '../files/validate.js';
import { resolveSettings } from './resolve.js';
import { outline, settingsSchema } from './schema.js';
import type { Environment, SettingsFile } from './settings.js';
import { DEFAULT_CONFIG } from './settings.js';
import { agentName } from './values.js';
import { readVariants } from './variants.js';
import { isInPublicRepository } from './visibility.js';

const DEFAULT_FILES = [DEFAULT_CONFIG, 'agent-gate.yaml'] as const;

interface SettingsSource {
  file?: string;
  cwd: string;
  env: Environment;
  /** Read in place of the file, for settings that are not saved yet. */
  text?: string;
}

const findDefaultFile = (cwd: string): string | undefined =>
  DEFAULT_FILES.find((name) => existsSync(resolve(cwd, name)));

export const hasSettingsFile = (cwd: string): boolean => findDefaultFile(cwd) !== undefined;

export function readSettings({ file: named, cwd, env, text }: SettingsSource): SettingsFile {
  const path = resolve(cwd, named ?? findDefaultFile(cwd) ?? DEFAULT_FILES[0]);
  const file = shownPath(path, cwd);
  const parsed = parseFile(path, file, text);
  const tree = parsed.tree ?? { kind: 'mapping', line: 1, entries: new Map() };
  const { value, unset, secrets, variables, problems: unresolved } = resolveSettings(tree, file, env);
  const read = validate(settingsSchema, { file, tree, subject: 'The settings' }, value);
  const overlaid = read.data && readVariants(value, tree, file);

  // No command can do without the cases, so a variable there is needed at once.
  const unsetInCases = unset.filter((variable) => variable.path[0] === 'cases').map(({ problem }) => problem);
  const problems = new ProblemList([
    ...parsed.problems,
    ...unresolved,
    ...unsetInCases,
    ...(parsed.tree ? read.problems : []),
    ...(overlaid?.problems ?? []),
  ]).inLineOrder();
  const canFindCases = parsed.tree?.kind === 'mapping' && unsetInCases.length === 0;
  const isHiddenAsPublic = (valueAt(value, 'hide_answers') ?? null) === null && isInPublicRepository(env);
  const settings = isHiddenAsPublic && read.data ? { ...read.data, hide_answers: true } : read.data;
  return {
    file,
    folder: dirname(path),
    settings: problems.length === 0 ? settings : undefined,
    variants: overlaid?.variants ?? new Map(),
    isHiddenAsPublic,
    problems,
    agentName: agentName.safeParse(valueAt(valueAt(value, 'agent'), 'name')).data ?? 'agent',
    casePatterns: canFindCases ? outline.cases.safeParse(valueAt(value, 'cases')).data : undefined,
    maxCases: outline.max_cases.safeParse(valueAt(value, 'max_cases')).data ?? outline.max_cases.parse(undefined),
    unset: unset.filter((variable) => variable.path[0] !== 'cases'),
    secrets: [...new Set([...secrets, ...listCredentials(env)])],
    variables,
    deploymentUrl: env.DEPLOYMENT_URL || undefined,
    problemAt: (at, message) => ({ file, line: locate(tree, at).line, message }),
  };
}

function parseFile(path: string, file: string, text?: string): { tree?: Tree; problems: Problem[] } {
  if (text === undefined && !existsSync(path)) {
    const message =
      "There is no such settings file. Write one with `agent-gate init`, or name yours with --config or the Action's config input.";
    return { problems: [{ file, message }] };
  }
  try {
    const { documents, problems } = parseDocuments(text ?? readTextFile(path, file), { file, syntax: 'YAML' });
    const [tree, second] = documents;
    if (second) problems.push({ file, line: second.line, message: 'Settings are one document. Remove the --- above.' });
    if (!tree && problems.length === 0) problems.push({ file, line: 1, message: 'This file is empty. Add agent.url.' });
    return { tree, problems };
  } catch (error) {
    if (error instanceof InvalidInput) return { problems: error.problems };
    throw error;
  }
}
