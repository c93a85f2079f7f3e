import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { findCaseFiles } from '../../config/cases/find-files.js';
import { readSettings } from '../../config/settings/read.js';
import { DEFAULT_CONFIG, type SettingsFile } from '../../config/settings/settings.js';
import { describeError, InvalidInput } from '../../core/errors.js';
import { shownPath } from '../../text/words.js';
import { listInstallSteps } from './install-steps.js';
import { type StarterChoices, writeSettingsText } from './settings-text.js';
import { choosePipeline } from './workflow-text.js';

export interface Starter {
  wrote: string[];
  kept: string[];
  notes: string[];
  next: string[];
}

const IGNORE_LINE = /^(\/|\*\*\/)?\.agent-gate(\/\*{0,2})?\s*$/m;

const quoteArgument = (path: string): string => (/^[\w./-]+$/.test(path) ? path : JSON.stringify(path));

export async function writeStarter(cwd: string, config: string | undefined, choices: StarterChoices): Promise<Starter> {
  const existing = readSettings({ file: config, cwd, env: {} });
  const settingsPath = resolve(cwd, existing.file);
  const root = findRepositoryRoot(dirname(settingsPath)) ?? cwd;
  const { start, run } = existing.settings?.agent ?? choices;
  const runsInJob = (start ?? run) !== undefined;
  const pipeline = choosePipeline(
    choices.platform,
    runsInJob ? listInstallSteps(dirname(settingsPath), root) : undefined,
  );
  const fromRoot = shownPath(settingsPath, root);
  const { text, notes } = writeSettingsText({ ...choices, name: choices.name ?? nameByPlace(fromRoot) });
  // The real reader judges the flags before anything is written.
  const { problems } = readSettings({ cwd, env: {}, text });
  if (problems.length > 0) throw new InvalidInput(problems.map(({ message }) => ({ message })));
  const starter: Starter = { wrote: [], kept: [], notes: [], next: [] };
  const record = (path: string, write: (path: string) => boolean): boolean => {
    const shown = shownPath(path, cwd);
    try {
      const wrote = write(path);
      starter[wrote ? 'wrote' : 'kept'].push(shown);
      return wrote;
    } catch (error) {
      throw new InvalidInput([
        { file: shown, message: `Cannot be written: ${describeError(error)}. Fix that and run init again.` },
      ]);
    }
  };

  const wroteSettings = record(settingsPath, (path) => create(path, text));
  if (wroteSettings) starter.notes.push(...notes);
  else if (choices.url ?? choices.protocol ?? choices.model ?? choices.name ?? choices.start ?? choices.run) {
    starter.notes.push('The settings were there already, so the flags changed nothing. Edit the file instead.');
  }

  const settingsFile = readSettings({ file: settingsPath, cwd, env: {} });
  const { folder, casePatterns: patterns = [] } = settingsFile;
  const { paths } = await findCaseFiles({ patterns, folder, cwd });
  starter.kept.push(...paths.map((path) => shownPath(path, cwd)));
  if (paths.length === 0 && patterns.includes('agent-tests')) {
    record(join(folder, 'agent-tests/cases.yml'), (path) => create(path, CASES_TEXT));
  }

  const secrets = listSecrets(settingsFile);
  const toPath = (name: string): string => join(root, pipeline.folder, `${name}.yml`);
  const name = gatesOnlyOthers(toPath('agent-gate'), fromRoot) ? `agent-gate-${nameByPlace(fromRoot)}` : 'agent-gate';
  const workflow = toPath(name);
  const wroteWorkflow = record(workflow, (path) => create(path, pipeline.write(name, fromRoot, secrets)));
  record(join(folder, '.gitignore'), ignoreHistory);

  const flag = config === undefined ? '' : ` --config ${quoteArgument(config)}`;
  const drafted = shownPath(join(folder, 'agent-tests/drafted.yml'), cwd);
  starter.next.push(
    ...(secrets.length > 0 ? [`Set ${secrets.join(', ')} in your shell, and in the repository's secrets for CI.`] : []),
    ...(wroteSettings && settingsFile.settings?.agent.protocol === 'http'
      ? [`Match body and reply in ${settingsFile.file} to what your agent takes and returns.`]
      : []),
    `Add a question of your own: agent-gate add${flag} --input "..." --must-contain "..."`,
    `Or draft cases from a log of real conversations: agent-gate draft${flag} LOG --out ${quoteArgument(drafted)}`,
    `${runsInJob ? 'Ask your agent' : 'Start your agent and ask it'}: agent-gate run${flag}`,
    ...(wroteWorkflow ? pipeline.steps(shownPath(workflow, root)) : []),
    ...(wroteWorkflow && name !== 'agent-gate' && choices.platform !== 'gitlab'
      ? ['Set projects or environments in each workflow, so that a deployment starts only its own gate.']
      : []),
    wroteWorkflow
      ? `Replace OWNER in ${shownPath(workflow, cwd)}, then commit these files.`
      : `See that ${shownPath(workflow, cwd)} has a step for ${fromRoot}.`,
  );
  return starter;
}

/** Two agents of one repository must not share a history or a comment. The one at its root is plainly `agent`. */
function nameByPlace(config: string): string {
  const place = config.replace(/(^|\/)agent-gate\.ya?ml$|\.ya?ml$/, '');
  const name = place
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(-60);
  return name === 'agent' ? 'agent-folder' : name || 'agent';
}

/** Whether the workflow is there, and is another agent's. */
function gatesOnlyOthers(workflow: string, config: string): boolean {
  const gated: unknown[] = [];
  try {
    parse(readFileSync(workflow, 'utf8'), (_, value) => {
      const { uses, with: inputs, AGENT_GATE_CONFIG } = Object(value);
      if (/\/agent-gate@/.test(uses)) gated.push(inputs?.config ?? DEFAULT_CONFIG);
      if (AGENT_GATE_CONFIG) gated.push(AGENT_GATE_CONFIG);
      return value;
    });
  } catch {
    return false;
  }
  return gated.length > 0 && !gated.some((other) => join(String(other)) === join(config));
}

function listSecrets({ unset }: SettingsFile): string[] {
  const variables = unset.flatMap(({ problem }) => problem.variable ?? []);
  return [...new Set(variables)].filter((name) => name !== 'DEPLOYMENT_URL' && !name.startsWith('GITHUB_'));
}

/** GitHub runs only the workflows at the root of a repository. */
function findRepositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : findRepositoryRoot(dirname(folder));
}

function create(path: string, text: string): boolean {
  if (existsSync(path)) return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: 'wx' });
  return true;
}

function ignoreHistory(path: string): boolean {
  const text = existsSync(path) ? readFileSync(path, 'utf8').replace(/^\uFEFF/, '') : '';
  if (IGNORE_LINE.test(text)) return false;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  appendFileSync(path, `${text === '' || text.endsWith('\n') ? '' : newline}.agent-gate/${newline}`);
  return true;
}

/** The one live case holds for a working agent of any subject, and fails on an empty answer or a leaked crash. */
const CASES_TEXT = `# Each case is a question for your agent and what must hold of the answer.
# Write more here, or run: agent-gate add --input "..." --must-contain "..."
#
# - id: return-window
#   input: How long do I have to return an order?
#   must_contain: 14 days
#   must_not_contain: guarantee
#   rubric: Offers to start a return. # needs a judge in the settings
#
# - id: start-a-return
#   turns:
#     - I want to send something back.
#     - It is order 1042.
#   expected_tools: [start_return] # needs an agent that reports its tool calls

- id: answers-a-greeting
  input: Hello! What can you help me with?
  must_not_contain: # an empty answer fails this too
    - "[object Object]"
    - Traceback (most recent call last)
`;
