import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Case, listFunctions } from '../core/case.js';
import type { Problem } from '../core/errors.js';
import { isFunctionReference, parseReference } from '../schema/code.js';
import { withUnixLineEnds } from './files/text-file.js';
import type { Settings, SettingsFile, SettingsPath } from './settings/settings.js';

interface CodeFiles {
  /** By its path, a hash of each file with a check, a setup or a teardown. The agent's own code is not here. */
  hashes: Map<string, string>;
  /** Of the file that holds `agent.run`, where that is a function. */
  agentHash?: string;
  /** The same for `judge.run`. */
  judgeHash?: string;
  /** One for each function whose file cannot be read, at the first place that names it. */
  problems: Problem[];
}

/** Reads the files of the team's functions, and runs none. */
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

  const inSettings = listSettingsFunctions(settings);
  const isUnset = (path: SettingsPath): boolean => settingsFile.unset.some((one) => one.path.join() === path.join());
  for (const { file, line, ...testCase } of cases) {
    for (const reference of listFunctions(testCase)) {
      if (seen.has(reference)) continue;
      const path = inSettings.get(reference);
      if (path && isUnset(path)) continue;
      const hash = read(reference, (message) =>
        path ? settingsFile.problemAt(path, message) : { file, line, message },
      );
      if (hash) hashes.set(parseReference(reference).file, hash);
    }
  }
  const { run } = settings.agent;
  const agentHash =
    run && isFunctionReference(run)
      ? read(run, (message) => settingsFile.problemAt(['agent', 'run'], message))
      : undefined;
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

function hashFile(path: string): string | undefined {
  try {
    const text = withUnixLineEnds(new TextDecoder().decode(readFileSync(path)));
    return createHash('sha256').update(text).digest('hex').slice(0, 16);
  } catch {
    return undefined;
  }
}
