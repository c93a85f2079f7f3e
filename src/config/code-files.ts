import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Case, listFunctions } from '../core/case.js';
import type { Problem } from '../core/errors.js';
import { isFunctionReference, parseReference } from '../schema/code.js';
import { hashText } from '../text/hash.js';
import { escapePattern } from '../text/matching.js';
import { shownPath } from '../text/words.js';
import { withUnixLineEnds } from './files/text-file.js';
import { findPythonModule, isFile, listLoadedFiles } from './imports.js';
import type { Settings, SettingsFile, SettingsPath } from './settings/settings.js';

interface CodeFiles {
  /** By its path, a hash of each file with a check, a setup or a teardown, and of what those import. The agent's own code is not here. */
  hashes: Map<string, string>;
  /** Of the code that an agent in the job loads. */
  agentHash?: string;
  /** The same for `judge.run`. */
  judgeHash?: string;
  /** One for each function whose file cannot be read, at the first place that names it. */
  problems: Problem[];
}

/** Reads the files of the team's functions, and runs none. It gives each case that has a check of its own its `code`. */
export function readCodeFiles(cases: Case[], settings: Settings, settingsFile: SettingsFile): CodeFiles {
  const hashes = new Map<string, string>();
  const problems: Problem[] = [];
  const seen = new Set<string>();
  const read = (reference: string, place: (message: string) => Problem): string | undefined => {
    seen.add(reference);
    const { file } = parseReference(reference);
    const hash = hashFile(resolve(settingsFile.folder, file));
    const message = `${reference} needs the file ${file}, which cannot be read. Give its path from the folder of ${settingsFile.file}.`;
    if (hash === undefined) problems.push(place(message));
    return hash;
  };

  const { folder } = settingsFile;
  const ofAgent = new Set(listAgentFiles(settings, folder));
  const ofFunction = new Map<string, (string | undefined)[]>();
  /** A check may use the agent's modules, and a change of those is a change of the agent. */
  const readImports = (reference: string): void => {
    const paths = listLoadedFiles(resolve(folder, parseReference(reference).file), folder).filter(
      (path) => !ofAgent.has(path),
    );
    const found = paths.map((path) => [shownPath(path, folder), hashFile(path) ?? ''] as const);
    for (const [file, hash] of found.slice(1)) hashes.set(file, hash);
    ofFunction.set(
      reference,
      found.map(([, hash]) => hash),
    );
  };

  const inSettings = listSettingsFunctions(settings);
  const isUnset = (path: SettingsPath): boolean => settingsFile.unset.some((one) => one.path.join() === path.join());
  for (const testCase of cases) {
    const { file, line } = testCase;
    for (const reference of listFunctions(testCase)) {
      if (seen.has(reference)) continue;
      const path = inSettings.get(reference);
      if (path && isUnset(path)) continue;
      const hash = read(reference, (message) =>
        path ? settingsFile.problemAt(path, message) : { file, line, message },
      );
      if (hash) hashes.set(parseReference(reference).file, hash);
      readImports(reference);
    }
    const checkedBy = testCase.assertions.flatMap(({ calls }) => ofFunction.get(calls ?? '') ?? []);
    if (checkedBy.length > 0) testCase.code = hashText(checkedBy.join());
  }
  const { run } = settings.agent;
  if (run && isFunctionReference(run)) read(run, (message) => settingsFile.problemAt(['agent', 'run'], message));
  const agentHash = ofAgent.size > 0 ? hashText([...ofAgent].map(hashFile).join()) : undefined;
  const judge = isUnset(['judge', 'run']) ? undefined : settings.judge?.run;
  const judgeHash = judge && read(judge, (message) => settingsFile.problemAt(['judge', 'run'], message));
  return { hashes, agentHash, judgeHash, problems };
}

function listSettingsFunctions({ setup, teardown, checks }: Settings): Map<string | undefined, SettingsPath> {
  const paths = new Map<string | undefined, SettingsPath>([
    [setup, ['setup']],
    [teardown, ['teardown']],
  ]);
  for (const [index, { passes_if = [] }] of checks.entries()) {
    for (const reference of passes_if) paths.set(reference, ['checks', index, 'passes_if']);
  }
  return paths;
}

/** The function's file, or the files and Python modules that a command names, with all that they import. */
function listAgentFiles({ agent: { run, start } }: Settings, folder: string): string[] {
  const words =
    run && isFunctionReference(run) ? [parseReference(run).file] : ((run ?? start)?.split(/[\s:'"=]+/) ?? []);
  const entries = words.flatMap((word) =>
    isFile(resolve(folder, word)) ? resolve(folder, word) : findPythonModule(word, [folder]),
  );
  return entries.filter((path) => /\.(py|sh|[cm]?[jt]s)$/.test(path)).flatMap((path) => listLoadedFiles(path, folder));
}

const FRAMEWORK =
  /^\s*(from|import)\s.*\b(langgraph|langchain|deepagents|pydantic_ai|agents)\b|['"](@langchain\/|langchain['"])/m;

/** Where `agent.run` names a framework's graph or agent, the worker reports its calls and tokens at these paths. */
export function withFrameworkReply(settings: Settings, folder: string): Settings {
  const { run = '', reply } = settings.agent;
  if (!isFunctionReference(run)) return settings;
  const { file, name } = parseReference(run);
  const texts = listLoadedFiles(resolve(folder, file), folder).map((path) => readFileSync(path, 'utf8'));
  const asFunction = new RegExp(
    `(def|function)\\s+${escapePattern(name)}\\b|\\b${escapePattern(name)}\\s*=\\s*(async|function|lambda|\\()`,
  );
  if (!texts.some((text) => FRAMEWORK.test(text)) || texts.some((text) => asFunction.test(text))) return settings;
  const paths = { tools: '$.tools', input_tokens: '$.usage.input_tokens', output_tokens: '$.usage.output_tokens' };
  return { ...settings, agent: { ...settings.agent, reply: { ...paths, ...reply } } };
}

function hashFile(path: string): string | undefined {
  try {
    return hashText(withUnixLineEnds(new TextDecoder().decode(readFileSync(path))));
  } catch {
    return undefined;
  }
}
