import type { History } from '../history/history.js';
import { openHistory } from '../history/open.js';
import { InvalidInput } from '../input/problem.js';
import { loadProject, type Project, requireVariables } from '../run/project.js';
import { urlWarnings } from '../run/url-warnings.js';
import { readSettings } from '../settings/read.js';
import type { SettingsFile } from '../settings/settings-file.js';
import type { HistoryOptions, SuiteOptions } from './options.js';
import type { Terminal } from './terminal.js';
import { wholeUrl } from './url-option.js';

export async function projectFor({ cwd, env }: Terminal, options: SuiteOptions): Promise<Project> {
  if (options.url !== undefined) wholeUrl(options.url);
  const settingsFile = readSettings({
    file: options.config,
    cwd,
    env: { ...env, DEPLOYMENT_URL: options.url ?? env.DEPLOYMENT_URL },
  });
  const { budget, concurrency } = options;
  const project = await loadProject(settingsFile, { cwd, budget, concurrency, ids: options.case, tags: options.tag });
  if (options.url !== undefined) project.warnings.push(...urlWarnings(options.url, '--url', project));
  return project;
}

/** For commands that read the history and need no cases. */
export function settingsFor({ cwd, env }: Terminal, options: HistoryOptions): SettingsFile {
  const settingsFile = readSettings({ file: options.config, cwd, env });
  if (settingsFile.problems.length > 0) throw new InvalidInput(settingsFile.problems);
  return settingsFile;
}

export async function withHistory<Result>(
  { cwd, env }: Terminal,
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
  });
  try {
    return await use(history);
  } finally {
    await history.close();
  }
}
