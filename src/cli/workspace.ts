import { readSettings } from '../config/settings/read.js';
import type { SettingsFile } from '../config/settings/settings.js';
import { parseUrlFlag } from '../config/settings/values.js';
import { InvalidInput } from '../core/errors.js';
import { loadProject, type Project, requireVariables, warnOfUrl } from '../engine/project.js';
import type { SessionContext } from '../engine/session.js';
import type { History } from '../history/history.js';
import { openHistory } from '../history/open.js';
import type { Terminal } from './command.js';
import { createProgressDisplay } from './display.js';
import type { HistoryOptions, SuiteOptions } from './options.js';

export async function openProject({ cwd, env }: Terminal, options: SuiteOptions): Promise<Project> {
  if (options.url !== undefined) parseUrlFlag(options.url);
  const settingsFile = readSettings({
    file: options.config,
    cwd,
    env: { ...env, DEPLOYMENT_URL: options.url ?? env.DEPLOYMENT_URL },
  });
  const { budget, concurrency, repeat } = options;
  const project = await loadProject(settingsFile, {
    cwd,
    budget,
    concurrency,
    repeat,
    ids: options.case,
    tags: options.tag,
  });
  if (options.url !== undefined) project.warnings.push(...warnOfUrl(options.url, '--url', project));
  return project;
}

/** For commands that read the history and need no cases. */
export function openSettings({ cwd, env }: Terminal, options: HistoryOptions): SettingsFile {
  const settingsFile = readSettings({ file: options.config, cwd, env });
  if (settingsFile.problems.length > 0) throw new InvalidInput(settingsFile.problems);
  return settingsFile;
}

export async function withHistory<Result>(
  { cwd, env, clock }: Terminal,
  settingsFile: SettingsFile,
  options: HistoryOptions,
  use: (history: History) => Promise<Result>,
): Promise<Result> {
  requireVariables(settingsFile, (path) => path.join('.') === 'agent.name');
  const history = await openHistory({
    location: options.history,
    folder: settingsFile.folder,
    cwd,
    agent: settingsFile.agentName,
    env,
    clock,
  });
  try {
    return await use(history);
  } finally {
    await history.close();
  }
}

/** For a command that may spend: the history, and a line of progress while it works. */
export function withContext<Result>(
  terminal: Terminal,
  settingsFile: SettingsFile,
  options: HistoryOptions,
  use: (context: SessionContext) => Promise<Result>,
): Promise<Result> {
  const progress = createProgressDisplay(terminal);
  return withHistory(terminal, settingsFile, options, (history) =>
    use({ ...terminal, history, onProgress: progress.show }),
  ).finally(progress.clear);
}
